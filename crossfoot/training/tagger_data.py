"""Labelled filings as flat arrays, and batches drawn from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossfoot.facts.features import Features
from crossfoot.facts.model import Quantity
from crossfoot.training.tagger_labels import Label, Labelled

Ints = NDArray[np.int64]
UNSAID = -1
TARGETS = (
    "concept",
    "second",
    "kind",
    "quantity",
    "wide",
    "balance",
    "flipped",
    "forecast",
    "primary",
)
"""A concept is 0 if it is not a known one. A figure with two tags has a `second`."""


def common_concepts(reports: Sequence[Labelled], most: int, fewest: int) -> list[str]:
    """Those in at least `fewest` reports. A filer's own concept means nothing in another's."""
    counts = Counter(name for report in reports for name in sorted(_concepts(report)))
    shared = (name for name, count in counts.most_common() if count >= fewest)
    return [name for name in shared if ":" not in name or name.startswith("dei:")][:most]


def _concepts(report: Labelled) -> set[str]:
    labels = (*report.line_labels, *report.figure_labels)
    return {name for label in labels if label.meaning for name in label.meaning.concepts}


def common_hashes(reports: Sequence[Labelled], most: int) -> NDArray[np.uint32]:
    """Sorted. Prose has far more words than tables and matters less, so it counts for less."""
    seen, weights = [], []
    for report in reports:
        for features, weight in ((report.lines, 1.0), (report.figures, 0.3)):
            seen.append(np.unique(np.fromiter(chain.from_iterable(features.texts), np.uint32)))
            weights.append(np.full(len(seen[-1]), weight))
    hashes, positions = np.unique(np.concatenate(seen), return_inverse=True)
    counts = np.bincount(positions, np.concatenate(weights))
    return np.sort(hashes[np.argsort(-counts, kind="stable")[:most]])


class Bags:
    """Lists of numbers, end to end."""

    def __init__(self, members: Iterable[NDArray[np.integer[Any]]], sizes: Iterable[Ints]) -> None:
        self.members = np.concatenate([each.astype(np.int32) for each in members])
        self.sizes = np.concatenate(list(sizes))
        self.starts = np.cumsum(self.sizes) - self.sizes

    def take(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The members of the chosen bags, and how many each has."""
        sizes = self.sizes[chosen]
        shifts = np.repeat(self.starts[chosen] - (np.cumsum(sizes) - sizes), sizes)
        return self.members[np.arange(len(shifts)) + shifts].astype(np.int64), sizes


@dataclass(frozen=True)
class Items:
    """The lines of many reports, or their figures in prose."""

    texts: Bags
    """Rows of the vocabulary. One past its end stands for a hash that it lacks."""
    groups: Bags
    slots: Ints
    targets: dict[str, Ints]
    ratio: NDArray[np.bool_]
    report: Ints
    stated: NDArray[np.bool_]
    """By report and concept: whether a company-wide line is tagged with it."""


def gather(
    parts: Sequence[tuple[Features, list[Label]]], hashes: NDArray[np.uint32], known: Sequence[str]
) -> Items:
    numbers = {name: number for number, name in enumerate(known, 1)}
    rows, members, slots = [], [], []
    stated = np.zeros((len(parts), len(known) + 1), bool)
    texts = groups = 0
    for report, (features, labels) in enumerate(parts):
        own = np.fromiter(chain.from_iterable(features.texts), np.uint32)
        found = np.searchsorted(hashes[:-1], own)
        rows.append(np.where(hashes[found] == own, found, len(hashes)).astype(np.int32))
        members.append(np.fromiter(chain.from_iterable(features.groups), np.int64) + texts)
        if features.items:
            slots.append(np.array(features.items) + groups)
        texts, groups = texts + len(features.texts), groups + len(features.groups)
        wide = (each.meaning for each in labels if each.meaning and each.meaning.company_wide)
        stated[report, [numbers[c] for each in wide for c in each.concepts if c in numbers]] = True
    labels = [label for _, own_labels in parts for label in own_labels]
    targets = np.array([_targets(label, numbers) for label in labels]).reshape(-1, len(TARGETS))
    return Items(
        Bags(rows, (_sizes(features.texts) for features, _ in parts)),
        Bags(members, (_sizes(features.groups) for features, _ in parts)),
        np.concatenate(slots) if slots else np.zeros((0, 0), np.int64),
        dict(zip(TARGETS, targets.T, strict=True)),
        np.array([label.ratio for label in labels], bool),
        np.repeat(np.arange(len(parts)), [len(own_labels) for _, own_labels in parts]),
        stated,
    )


def _sizes(bags: Sequence[Sequence[Any]]) -> Ints:
    return np.fromiter(map(len, bags), np.int64)


_QUANTITIES = {quantity: number for number, quantity in enumerate(Quantity)}


def _targets(label: Label, numbers: dict[str, int]) -> tuple[int, ...]:
    kind = UNSAID if label.kind is None else label.kind.order
    last = [UNSAID if flag is None else int(flag) for flag in (label.forecast, label.primary)]
    if (meaning := label.meaning) is None or meaning.quantity is None:
        quantity = _QUANTITIES[Quantity.RATIO] if label.ratio else UNSAID
        return UNSAID, UNSAID, kind, quantity, UNSAID, UNSAID, UNSAID, *last
    concepts = [numbers[name] for name in meaning.concepts if name in numbers] or [0]
    flags = int(meaning.company_wide), int(meaning.balance), int(meaning.sign < 0)
    return concepts[0], concepts[-1], kind, _QUANTITIES[meaning.quantity], *flags, *last
