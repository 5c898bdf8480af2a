"""A memo's sentence, cut into clauses of one figure each, which is what a frame can hold.

Sales rose 15% | to $4.7 billion in 2024 | , and profit was $552 million | , due to prices.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from crossfoot.checking.wording import MOVE, names_nothing
from crossfoot.document.model import Sentence
from crossfoot.document.periods import without_periods

_CUTS = (
    re.compile(r"[,;()—]|\b(?:while|but|whereas|as|on)\b(?! *(?:of|at|a)\b| {3})"),
    re.compile(r"\b(?:compared|versus|vs)\b(?! \w+ +(?:to|from) )"),
    re.compile(r"\band\b"),
    re.compile(rf"\b(?:{MOVE.pattern})\b(?= (?:by |from |to )?$)"),
    re.compile(r"\b\w+ {1,30}(?:about |approximately )?$"),
)
"""Between two figures, the first of these to be found starts the second one's clause."""
_OPENING = re.compile(
    r"[ ,;()—·•]*(?:(?:while|but|whereas|as(?! of| at)|and) )?"
    r"(?P<against>compared \w+ |versus |vs\.? )?"
)
CAUSE = re.compile(r"\b(?:due|driven|primarily|mainly|thanks|because|reflecting|as a result)\b")
_END = re.compile(f"[,;()—]|{CAUSE.pattern}")
_HARMLESS = re.compile(
    r"\W*(?:$|due|driven|led|primarily|mainly|thanks|because|reflecting|as\b|which|while|but|and\b"
    r"|an?\b|up\b|down\b|compared|respectively)"
)


@dataclass(frozen=True, slots=True)
class Clause:
    before: str
    figure: str
    after: str
    start: int
    """Of its figure, in the sentence."""
    is_whole: bool
    """False if the words that were cut off its end may narrow it: ", excluding Europe"."""
    is_comparison: bool
    """Whether it opened with "compared with", which `before` leaves out."""


def clauses_of(sentence: Sentence) -> Iterator[Clause]:
    text, masked, figures = sentence.text, without_periods(sentence.text), sentence.figures
    cuts = [0, *(_cut(masked, one.end, two.start) for one, two in pairwise(figures)), len(text)]
    for figure, (start, stop) in zip(figures, pairwise(cuts), strict=False):
        opening, found = (
            _OPENING.match(text, start, figure.start),
            _END.search(masked, figure.end, stop),
        )
        assert opening
        end = found.start() if found else stop
        is_whole = bool(_HARMLESS.match(masked[end:stop])) or names_nothing(masked[end:stop])
        before, after = text[opening.end() : figure.start], text[figure.end : end].rstrip(" .")
        yield Clause(before, figure.raw, after, figure.start, is_whole, bool(opening["against"]))


def _cut(masked: str, start: int, end: int) -> int:
    found = (cut.search(masked, start, end) for cut in _CUTS)
    return next((each.start() for each in found if each), start)
