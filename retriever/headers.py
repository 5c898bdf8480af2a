"""The served dual encoder: texts of any lengths go through its graph in one pass."""

from collections.abc import Sequence
from itertools import chain, groupby

import numpy as np

from crossfoot.modeling.graph import Floats, Graph, Ints

_NONE = np.zeros(0, np.int64)


class Headers:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._is_packed = graph.inputs > 1
        """That of an earlier model folder takes texts of one length at a time."""

    def __call__(self, texts: Sequence[Sequence[int]]) -> Floats:
        """Unit vectors. It is quickest with texts of one length next to each other."""
        batches = [list(batch) for _, batch in groupby(texts, len)]
        if not self._is_packed:
            return np.concatenate([self._graph(np.array(b, np.int64))[0] for b in batches])
        tokens, positions, extents = packed(batches)
        states, _ = self._graph(tokens, positions, extents, _NONE)
        # onnxruntime adds up a batch of one in another order than a larger one.
        sums = np.add.reduceat(states, np.flatnonzero(positions == 0), dtype=np.float64)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)

    def word_vectors(self, tokens: Ints) -> Floats:
        """(tokens, width), from before the first layer."""
        if not self._is_packed:
            return np.asarray(self._graph(tokens[None])[1][0])
        return self._graph(*packed([]), tokens)[1]


def packed(batches: Sequence[Sequence[Sequence[int]]]) -> tuple[Ints, Ints, Ints]:
    """All the tokens, each one's position in its text, and each batch's start, end and length."""
    texts = list(chain.from_iterable(batches))
    edges = np.cumsum([0, *(len(batch) * len(batch[0]) for batch in batches)])
    extents = [(edges[n], edges[n + 1], len(batch[0])) for n, batch in enumerate(batches)]
    return (
        np.array([token for text in texts for token in text], np.int64),
        np.array([position for text in texts for position in range(len(text))], np.int64),
        np.array(extents, np.int64).reshape(-1, 3),
    )
