"""The fitted model that says which move a follow-up makes. It is linear, and sees no figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from crossfoot.modeling.folder import SHIPPED
from crossfoot.modeling.graph import Floats, Ints
from crossfoot.pipeline.completing import FollowUp
from crossfoot.pipeline.cues import cues, manners, traits
from crossfoot.pipeline.moves import Move

FILE = "chooser.npz"


@dataclass(frozen=True)
class Choice:
    """A follow-up and its moves, as positions in a chooser's lists. 0 stands for the unknown."""

    cues: Ints
    manners: Ints
    """(moves, most)"""
    traits: Ints
    """(moves, most)"""


class Chooser:
    def __init__(self, names: Sequence[Sequence[str]], crossed: Floats, plain: Floats) -> None:
        """`names` are the cues, manners and traits. `crossed` is (cues + 1, manners + 1)."""
        self.names, self.crossed, self.plain = names, crossed, plain
        self._positions = [{name: n for n, name in enumerate(own, 1)} for own in names]

    def probabilities(self, follow_up: FollowUp, moves: Sequence[Move]) -> list[float]:
        described = [manners(m) for m in moves], [traits(follow_up, m) for m in moves]
        return list(map(float, self.scored(self.encoded(cues(follow_up), *described))))

    def encoded(
        self, said: Sequence[str], sorts: Sequence[Sequence[str]], fits: Sequence[Sequence[str]]
    ) -> Choice:
        def table(rows: Sequence[Sequence[str]], positions: dict[str, int]) -> Ints:
            found = np.zeros((len(rows), max(map(len, rows))), np.int64)
            for number, row in enumerate(rows):
                found[number, : len(row)] = [positions.get(name, 0) for name in row]
            return found

        first, *others = map(table, ([said], sorts, fits), self._positions)
        return Choice(np.unique(first), *others)

    def scored(self, choice: Choice) -> Floats:
        scores = self.crossed[choice.cues].sum(0)[choice.manners].sum(1)
        scores += self.plain[choice.traits].sum(1)
        return np.asarray(np.exp(scores - np.logaddexp.reduce(scores)), np.float32)

    def save(self, path: Path) -> None:
        said, sorts, fits = (np.array(own, np.str_) for own in self.names)
        crossed, plain = self.crossed.astype(np.float16), self.plain.astype(np.float16)
        np.savez_compressed(
            path, cues=said, manners=sorts, traits=fits, crossed=crossed, plain=plain
        )


@cache
def load_chooser() -> Chooser:
    with np.load(SHIPPED / FILE) as file:
        names = [file[name].tolist() for name in ("cues", "manners", "traits")]
        return Chooser(names, *(file[name].astype(np.float32) for name in ("crossed", "plain")))
