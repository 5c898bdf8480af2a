"""Beam search under the grammar's mask. Whatever the model says, only programs come out."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crossfoot.generator.choices import DECLINE, END, START, Choices
from crossfoot.generator.symbols import MAX_LENGTH
from crossfoot.grammar.next import Prefix
from crossfoot.grammar.syntax import Program
from crossfoot.modeling.graph import Floats, Ints

WIDTH = 6
NEGLIGIBLE = math.log(100)
"""A beam this far below the best program found, in log probability, is abandoned."""

Decode = Callable[[Ints, Ints], Floats]
"""From choices so far (beams, length) and links (beams, 1, choices) to logits (beams, choices)."""


@dataclass(frozen=True)
class Reading:
    program: Program | None
    """None where the model declines."""
    probability: float


@dataclass(frozen=True)
class _Beam:
    chosen: tuple[int, ...]
    prefix: Prefix
    score: float


def search(choices: Choices, decode: Decode, width: int = WIDTH) -> list[Reading]:
    """The likeliest first."""
    beams, readings = [_Beam((START,), Prefix(), 0.0)], []
    floor = -math.inf
    while beams and len(beams[0].chosen) <= MAX_LENGTH:
        links = np.stack([choices.links(beam.chosen) for beam in beams])[:, None]
        logits = decode(np.array([beam.chosen for beam in beams], np.int64), links)
        masks = np.stack([choices.mask(beam.prefix) for beam in beams])
        masked = np.where(masks, logits.astype(np.float64), -1e9)
        scores = masked - np.logaddexp.reduce(masked, axis=1, keepdims=True)
        scores = np.where(masks, scores + [[beam.score] for beam in beams], -math.inf)
        longer: list[_Beam] = []
        if masks[0, DECLINE]:
            readings.append(Reading(None, math.exp(scores[0, DECLINE])))
            scores[0, DECLINE] = -math.inf
        for flat in np.argsort(-scores, axis=None, kind="stable")[:width].tolist():
            row, choice = divmod(flat, choices.size)
            beam, score = beams[row], float(scores[row, choice])
            if score <= floor:
                break
            if choice == END:
                readings.append(Reading(beam.prefix.program(), math.exp(score)))
                floor = max(floor, score - NEGLIGIBLE)
            else:
                prefix = choices.after(beam.prefix, choice)
                longer.append(_Beam((*beam.chosen, choice), prefix, score))
        beams = longer
    return sorted(readings, key=lambda reading: -reading.probability)
