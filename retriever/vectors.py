"""Unit vectors of texts, each distinct text encoded once."""

import math
from collections import OrderedDict
from collections.abc import Callable, Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from crossfoot.modeling.graph import Floats
from crossfoot.modeling.threads import started
from crossfoot.retriever.texts import normal, token_ids

FEWEST_TOKENS = 32
"""A pass reads all the weights, so a thread is not worth starting for fewer."""
MOST_TOKENS = 512
"""In one pass. More would no longer fit the processor's cache."""


class Vectors:
    def __init__(
        self,
        tokenizer: Tokenizer,
        encode: Callable[[Sequence[Sequence[int]]], Floats],
        capacity: int = 20_000,
        threads: int = 1,
    ) -> None:
        """Each thread makes passes of its own, which are too small to be worth dividing."""
        self._threads = threads
        self._tokenizer, self._encode, self._capacity = tokenizer, encode, capacity
        self._kept: OrderedDict[str, NDArray[np.float16]] = OrderedDict()
        self._lock = Lock()

    def __call__(self, texts: Sequence[str]) -> Floats:
        return self.start(texts)()

    def start(self, texts: Sequence[str]) -> Callable[[], Floats]:
        """The caller may work on while they are encoded. The function returned waits for them."""
        keys = [normal(text) for text in texts]
        with self._lock:
            found = {key: self._kept[key] for key in keys if key in self._kept}
        new = {
            key: token_ids(self._tokenizer, key) for key in dict.fromkeys(keys) if key not in found
        }
        passes = self._passes(new)
        jobs = [[new[key] for key in own] for own in passes]
        encoded = started(self._encode, jobs, self._threads)

        def vectors() -> Floats:
            for own, each in zip(passes, encoded(), strict=True):
                found.update(zip(own, each.astype(np.float16), strict=True))
            self._keep(found)
            return np.array([found[key] for key in keys], np.float32)

        return vectors

    def _passes(self, texts: dict[str, list[int]]) -> list[list[str]]:
        """Of about as many tokens each, the longest texts first."""
        total = sum(map(len, texts.values()))
        count = max(min(self._threads, total // FEWEST_TOKENS), math.ceil(total / MOST_TOKENS))
        passes: list[list[str]] = [[] for _ in range(count)]
        done = 0
        for key in sorted(texts, key=lambda key: -len(texts[key])):
            passes[(done + len(texts[key]) // 2) * count // total].append(key)
            done += len(texts[key])
        return list(filter(None, passes))

    def _keep(self, vectors: dict[str, NDArray[np.float16]]) -> None:
        with self._lock:
            for key, vector in vectors.items():
                self._kept[key] = vector
                self._kept.move_to_end(key)
            while len(self._kept) > self._capacity:
                self._kept.popitem(last=False)
