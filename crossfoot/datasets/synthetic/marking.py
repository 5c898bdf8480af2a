"""Text in which each character knows its role, and wordings that are filled with such text.

In a wording, ``[a|b|]`` is a choice, ``<high|low>`` follows the question's lean, and ``{x}`` is a
slot.
"""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby
from random import Random
from typing import Any

from crossfoot.question.roles import Role, Span

UNKNOWN_SENSE = "?"
HOLD_EVERY = 10

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_LEAN = re.compile(r"<([^<>|]*)\|([^<>|]*)>")
_SLOT = re.compile(r"\{(\w+)\}")
_UNTIDY = re.compile(
    r"^[\s,:;–—-]+|[\s,:;-]+$|\s(?=\s)|\s(?=[,?.:;)](?:\s|$))|(?<=\()\s|[,:](?=\s*[,?.:](?:\s|$))"
    r"|\(\s*\)|(?<=\bthe )the |(?<='s )the |(?<=\btotal )total ",
    re.IGNORECASE,
)

Mark = tuple[Role, str | None]
"""A role, and the sense: None for none of those known, or `UNKNOWN_SENSE`."""


@dataclass(frozen=True)
class Marked:
    text: str = ""
    marks: tuple[Mark, ...] = ()

    def __add__(self, other: "Marked") -> "Marked":
        return Marked(self.text + other.text, self.marks + other.marks)

    def __getitem__(self, part: slice) -> "Marked":
        return Marked(self.text[part], self.marks[part])

    def recased(self, change: Callable[[str], str]) -> "Marked":
        text = change(self.text)
        return Marked(text, self.marks) if len(text) == len(self.text) else self

    def tidied(self) -> "Marked":
        """Without what an empty slot leaves behind."""
        tidy = self
        while found := _UNTIDY.search(tidy.text):
            tidy = tidy[: found.start()] + tidy[found.end() :]
        return tidy

    def spans(self) -> list[Span]:
        spans: list[Span] = []
        for (role, sense), run in groupby(enumerate(self.marks), key=lambda pair: pair[1]):
            if inked := [offset for offset, _ in run if not self.text[offset].isspace()]:
                text = self.text[inked[0] : inked[-1] + 1]
                senses = {sense: 1.0} if sense and sense != UNKNOWN_SENSE else {}
                spans.append(Span(role, text, inked[0], senses))
        return spans


def marked(text: str, role: Role = Role.ASKING, sense: str | None = UNKNOWN_SENSE) -> Marked:
    return Marked(text, ((role, sense),) * len(text))


def joined(parts: Iterable[Marked], rng: Random, last: str = "and") -> Marked:
    """ "a, b and c"."""
    *others, final = parts
    listed = Marked()
    for number, part in enumerate(others, 1):
        listed += part + marked(", " if number < len(others) else " ")
    comma = len(others) > 1 and rng.random() < 0.25
    return (
        (listed[:-1] + marked(", ") if comma else listed)
        + marked(f"{last} " * bool(others))
        + final
    )


def choose(wording: str, rng: Random, high: bool = True) -> str:
    """Settles every choice, the innermost first."""
    settled = 1
    while settled:
        wording, settled = _CHOICE.subn(lambda match: rng.choice(match[1].split("|")), wording)
        wording, leaning = _LEAN.subn(lambda match: match[1 if high else 2], wording)
        settled += leaning
    return wording


def slots_of(wording: str) -> set[str]:
    return set(_SLOT.findall(wording))


def fill(wording: str, slot: Callable[[str], Marked], role: Role = Role.ASKING) -> Marked:
    """`wording` has no choices left. Its own words take `role`."""
    filled = Marked()
    for number, part in enumerate(_SLOT.split(wording)):
        filled += slot(part) if number % 2 else marked(part, role)
    return filled


@cache
def book(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def wordings(name: str, held_out: bool) -> tuple[str, ...]:
    """Those kept from the frame's network are the ones on which the judge is fitted."""
    block = book("wordings").get(name) or book("records")["wordings"][name]
    numbered = enumerate(block.strip().splitlines())
    kept = tuple(line for n, line in numbered if (n % HOLD_EVERY == HOLD_EVERY // 2) == held_out)
    return kept or wordings(name, False)
