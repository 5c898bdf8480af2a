"""A memo's sentence, cut into clauses of one figure each, which is what a frame can hold.

Sales rose 15% | to $4.7 billion in 2024 | , and profit was $552 million | , due to prices.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from crossfoot.document.model import Sentence
from crossfoot.document.periods import without_periods

_PAUSE = re.compile(r"[,;()—]|\b(?:while|but|whereas|as|on)\b(?! *(?:of|at|a)\b| {3})")
_OPENING = re.compile(r"[ ,;()—]*(?:(?:while|but|whereas|as(?! of| at)|and) )?")
_AND = re.compile(r"\band\b")
_LEAD = re.compile(r"(?:\b(?:compared|up|down) )?\S+ +(?:about |approximately )?$")
_END = re.compile(
    r"[,;()—]|\b(?:due|driven|primarily|mainly|thanks|because|reflecting|as a result)\b"
)
_HARMLESS = re.compile(
    r"\W*(?:$|due|driven|led|primarily|mainly|thanks|because|reflecting|as\b|which|while|but|and\b"
    r"|an?\b|up\b|down\b|compared|respectively)"
)


@dataclass(frozen=True, slots=True)
class Clause:
    before: str
    figure: str
    after: str
    is_whole: bool = True
    """False if the words that were cut off its end may narrow it: ", excluding Europe"."""


def clauses_of(sentence: Sentence) -> Iterator[Clause]:
    text, masked, figures = sentence.text, without_periods(sentence.text), sentence.figures
    cuts = [0, *(_cut(masked, one.end, two.start) for one, two in pairwise(figures)), len(text)]
    for figure, (start, stop) in zip(figures, pairwise(cuts), strict=False):
        found = _END.search(masked, figure.end, stop)
        end = found.start() if found else stop
        before = _OPENING.sub("", text[start : figure.start], 1)
        is_whole = bool(_HARMLESS.match(masked[end:stop]))
        yield Clause(before, figure.raw, text[figure.end : end].rstrip(" ."), is_whole)


def _cut(masked: str, start: int, end: int) -> int:
    """Where the words about one figure end, and those about the next begin."""
    found = _PAUSE.search(masked, start, end) or _AND.search(masked, start, end)
    found = found or _LEAD.search(masked, start, end)
    return found.start() if found else start
