"""The part that each figure plays in a plain statement of an amount or of its change.

In "Net sales rose $528 million, or 13%, to $4,680 million from $4,152 million", the subject is
"net sales", and the figures are two changes, a level, and the level before. A sentence is followed
only as far as its words are all of this kind: any other word may make a figure something else.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from crossfoot.checking.printed import Printed
from crossfoot.document.memo import memo
from crossfoot.document.model import Sentence
from crossfoot.document.periods import without_periods

_WORDS = re.compile(r"[^\W\d]+")
MOVE = re.compile(
    r"(?:in|de)crease[ds]?|decline[ds]?|rose|rise|fell|fall|grew|drop(?:ped)?|up|down"
    r"|climbed|jumped|slipped|shrank"
)
_LINK = re.compile(
    r"an?|the|our|its|company|s|total|consolidated|for|in|at|as|of|on|during|over|to|from|by|or|and"
    r"|was|were|is|are|had|we|which|it|they|that|this|reported|totall?ed|amounted|reached|representing|respectively"
    r"|approximately|about|compared|with|versus|vs|same|prior|previous|last|earlier|ago"
    r"|periods?|years?|quarter|fiscal|ended|ending|comparable|corresponding"
)
_CLAUSE_END = re.compile(r"[,;]|\b(?:due|primarily|mainly|driven|as a result)\b")
_HEDGES = frozenset({"approximately", "about"})


class Role(Enum):
    LEVEL = auto()
    EARLIER = auto()
    CHANGE = auto()


@dataclass(frozen=True, slots=True)
class Statement:
    subject: tuple[str, ...]
    roles: tuple[tuple[Role, Printed], ...]
    is_whole: bool
    """False if words after the last of these figures may narrow it."""

    def playing(self, role: Role) -> list[Printed]:
        return [figure for own, figure in self.roles if own is role]


@memo
def name_of(label: str) -> tuple[str, ...]:
    """The words that say what is measured, whether in a row's label or in a sentence."""
    words = _WORDS.findall(re.sub(r"\([^()]*\)", "", label.lower()))
    return tuple(word.removesuffix("s") for word in words if not _LINK.fullmatch(word))


def statement_in(sentence: Sentence, figures: Sequence[Printed]) -> Statement:
    text = without_periods(sentence.text)
    edges = [0, *(edge for f in sentence.figures for edge in (f.start, f.end)), len(text)]
    gaps = [text[start:end].lower() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    words = [[word for word in _WORDS.findall(gap) if word not in _HEDGES] for gap in gaps]
    subject = name_of(" ".join(word for word in words[0] if not MOVE.fullmatch(word)))
    roles: list[tuple[Role, Printed]] = []
    for before, figure in zip(words, figures, strict=False):
        role = _role(before, roles[-1][0] if roles else None)
        if role is None or (roles and not _are_links(before)):
            break
        roles.append((role, figure))
    clause = _CLAUSE_END.split(gaps[len(roles)])[0]
    return Statement(subject, tuple(roles), _are_links(_WORDS.findall(clause)))


def names_nothing(words: str) -> bool:
    """Whether they only link, and say when: "it was up", "compared with last year"."""
    return _are_links(_WORDS.findall(without_periods(words).lower()))


def move_in(words: str) -> str:
    """The last of them that says that something went up or down, if any does."""
    moves = [word for word in _WORDS.findall(words.lower()) if MOVE.fullmatch(word)]
    return moves[-1] if moves else ""


def role_after(words: str, before: Role | None) -> Role | None:
    """That of the figure which follows the words. `before` is that of the one before them."""
    found = _WORDS.findall(without_periods(words).lower())
    return _role([word for word in found if word not in _HEDGES], before)


def _are_links(words: list[str]) -> bool:
    return all(_LINK.fullmatch(word) or MOVE.fullmatch(word) for word in words)


def _role(words: list[str], before: Role | None) -> Role | None:
    last = words[-1] if words else ""
    if last in ("from", "versus", "vs") or "compared" in words[-2:]:
        return Role.EARLIER
    if last == "to":
        return Role.LEVEL
    if any(map(MOVE.fullmatch, words)) or last == "by":
        return Role.CHANGE
    if last in ("", "or", "and"):
        return before
    return Role.LEVEL if before is None else None
