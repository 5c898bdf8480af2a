"""What people put around a question, and how carelessly they type it."""

import re
from collections.abc import Callable
from random import Random

from crossfoot.datasets.synthetic.marking import Marked, choose, fill, marked, wordings
from crossfoot.question.roles import Role

_WORD = re.compile(r"[A-Za-z][a-z]{4,}")
_SLIPS = (Role.ASKING, Role.ASIDE, Role.MEASURE, Role.BASE, Role.SCOPE, Role.MEMBER)


class Dresser:
    def __init__(self, rng: Random, held_out: bool, slot: Callable[[str], Marked]) -> None:
        self._rng, self._held_out, self._slot = rng, held_out, slot

    def wrapped(self, question: Marked, wrapper: str = "", tail: str = "") -> Marked:
        """In one of the sections named: around the question, or before its closing mark."""
        rng = self._rng
        if tail and (not wrapper or rng.random() < 0.55):
            closing = len(question.text.rstrip("?.!"))
            wording = choose("[ | |, ]", rng) + self._wording(tail)
            role = Role.ASIDE if tail in ("tail_courtesy", "tail_defined") else Role.ASKING
            return question[:closing] + fill(wording, self._slot, role) + question[closing:]
        wording = self._wording(wrapper)
        starts = re.search(r"(?:^|[.!?] )\{q\}", wording) and rng.random() < 0.8
        inner = _capitalised(question) if starts else question
        return fill(wording, lambda name: inner if name == "q" else self._slot(name), Role.ASIDE)

    def _wording(self, section: str) -> str:
        return choose(self._rng.choice(wordings(section, self._held_out)), self._rng)


def typed(question: Marked, rng: Random) -> Marked:
    roll = rng.random()
    if roll < 0.2:
        question = question.recased(str.lower)
    elif roll < 0.22:
        question = question.recased(rng.choice((str.upper, str.title)))
    elif question.text.endswith(("?", ".")):
        question = _capitalised(question)
    if question.text.endswith(("?", ".")) and rng.random() < 0.15:
        question = question[:-1]
    found = [m for m in _WORD.finditer(question.text) if question.marks[m.start()][0] in _SLIPS]
    if found and rng.random() < 0.08:
        at = rng.randrange((word := rng.choice(found)).start() + 2, word.end() - 1)
        before, this, after = question[:at], question[at : at + 1], question[at + 1 :]
        slips = (
            before + after,
            before + this + this + after,
            before + after[:1] + this + after[1:],
        )
        return rng.choice(slips)
    return question if question.text else marked("?")


def _capitalised(question: Marked) -> Marked:
    return question.recased(lambda text: text[:1].upper() + text[1:])
