"""Unit vectors of texts, each distinct text encoded once."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from crossfoot.modeling.graph import Floats, Ints
from crossfoot.retriever.texts import normal, token_ids


class Vectors:
    def __init__(
        self,
        tokenizer: Tokenizer,
        encode: Callable[[Ints], list[Floats]],
        capacity: int = 20_000,
        threads: int = 1,
    ) -> None:
        """Each thread encodes whole batches, which are too small to be worth dividing."""
        self._threads = threads
        self._tokenizer, self._encode, self._capacity = tokenizer, encode, capacity
        self._kept: OrderedDict[str, NDArray[np.float16]] = OrderedDict()
        self._lock = Lock()

    def __call__(self, texts: Sequence[str]) -> Floats:
        keys = [normal(text) for text in texts]
        with self._lock:
            found = {key: self._kept[key] for key in keys if key in self._kept}
        found |= self._encoded([key for key in dict.fromkeys(keys) if key not in found])
        with self._lock:
            for key, vector in found.items():
                self._kept[key] = vector
                self._kept.move_to_end(key)
            while len(self._kept) > self._capacity:
                self._kept.popitem(last=False)
        return np.array([found[key] for key in keys], np.float32)

    def _encoded(self, keys: Sequence[str]) -> dict[str, NDArray[np.float16]]:
        # Batches of one length need no padding, so no vector depends on its neighbours.
        by_length: dict[int, dict[str, list[int]]] = defaultdict(dict)
        for key in keys:
            ids = token_ids(self._tokenizer, key)
            by_length[len(ids)][key] = ids
        batches = [by_length[length] for length in sorted(by_length, reverse=True)]
        tokens = [np.array(list(batch.values()), np.int64) for batch in batches]
        vectors: dict[str, NDArray[np.float16]] = {}
        with ThreadPoolExecutor(self._threads) as pool:
            each = pool.map if self._threads > 1 else map
            for batch, (encoded, *_) in zip(batches, each(self._encode, tokens), strict=True):
                vectors.update(zip(batch, encoded.astype(np.float16), strict=True))
        return vectors
