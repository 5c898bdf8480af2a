"""The decoder's steps for one question, with nothing worked out twice."""

import numpy as np

from crossfoot.modeling.graph import Floats, Graph, Ints

CACHED = 4
"""Vectors kept for each position: a key and a value for each of the decoder's layers."""
_UNCACHED_INPUTS = 4
"""The decoder of an earlier model folder takes no cache."""


class Decoding:
    def __init__(self, decoder: Graph, memory: Floats, pointers: Floats) -> None:
        self._decoder, self._memory, self._pointers = decoder, memory, pointers
        self._read = np.zeros((1, 0, CACHED, memory.shape[2]), np.float32)
        self._written: dict[tuple[int, ...], Floats] = {(): self._read[0]}

    def __call__(self, chosen: Ints, links: Ints) -> Floats:
        """Logits (beams, choices). Each beam is one of the last call's, with one more choice."""
        if self._decoder.inputs == _UNCACHED_INPUTS:
            return self._decoder(self._memory, self._pointers, chosen, links)[0][:, 0]
        beams = list(map(tuple, chosen.tolist()))
        written = np.stack([self._written[beam[:-1]] for beam in beams])
        logits, read, written = self._decoder(
            self._memory, self._pointers, chosen, links, self._read, written
        )
        if self._memory.shape[1] > 1:  # The graph needs one position to work on, so one is left.
            self._memory, self._read = self._memory[:, -1:], read[:, :-1]
        self._written = dict(zip(beams, written, strict=True))
        return logits[:, 0]
