"""How much of the evidence the generator reads.

Each token costs time, so a cell or sentence is taken only if its probability pays for the tokens
that it adds. A cell whose row and column are already there adds one. A confident retriever thus
makes a short input, and a doubtful one a long input.
"""

from collections.abc import Hashable

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Cell, Sentence

BUDGET = 260
"""Estimated tokens of evidence, at most."""
PRICE = 0.0005
"""The probability that one token must buy."""
ALWAYS = 4

LONGEST_HEADER = 24
LONGEST_SENTENCE = 64


def select(evidence: Evidence, price: float = PRICE) -> Evidence:
    written: set[Hashable] = set()
    chosen, spent = [], 0
    for rank, ranked in enumerate(evidence):
        if isinstance(ranked.item, Sentence) and ranked.item.text in written:
            continue  # Filings repeat whole sentences, and a second print is not a second figure.
        parts = {key: size for key, size in _parts(ranked.item).items() if key not in written}
        cost = sum(parts.values())
        if spent + cost <= BUDGET and (rank < ALWAYS or ranked.probability >= price * cost):
            chosen.append(ranked)
            written |= parts.keys()
            spent += cost
    return tuple(chosen)


def _parts(item: Cell | Sentence) -> dict[Hashable, int]:
    if isinstance(item, Sentence):
        return {item.text: _tokens(item.text, LONGEST_SENTENCE)}
    parts: dict[Hashable, int] = {
        ("table", item.table): 8,
        (item.table, item.row, item.column): 1 if item.value is not None else _tokens(item.raw),
    }
    for axis, index, path in (
        ("row", item.row, item.row_path),
        ("column", item.column, item.column_path),
    ):
        for depth, name in enumerate(path, 1):
            parts[axis, item.table, index if depth == len(path) else path[:depth]] = _tokens(name)
    return parts


def _tokens(text: str, longest: int = LONGEST_HEADER) -> int:
    return min(1 + len(text) // 5, longest)
