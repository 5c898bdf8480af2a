"""What the filings say of each concept: its labels, its usual table, and its alternatives."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from crossfoot.facts.concepts import Concepts
from crossfoot.facts.model import TableKind
from crossfoot.training import tagger_sheets
from crossfoot.training.tagger_labels import Label, Labelled

CONFUSED = 0.1
"""The mean probability that the tagger gives one concept on the other's lines."""
APART = 1 / 3
"""The share of the rarer one's filings in which both are tagged, with different figures."""


def describe(
    known: Sequence[str], filings: Sequence[Labelled], guesses: NDArray[np.float64]
) -> Concepts:
    stated = [_stated(filing) for filing in filings]
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    kinds: dict[str, Counter[TableKind]] = defaultdict(Counter)
    for concepts in stated:
        for name, own in concepts.items():
            labels[name].update(sorted({each.printed.lower().replace("’", "'") for each in own}))
            for kind in sorted({each.kind for each in own if each.kind}):
                kinds[name][kind] += 2 if kind.is_statement else 1
    homes = {name: kinds[name].most_common(1)[0][0].value for name in known if kinds[name]}
    # Only labels that several filers print, so that none is one company's own.
    common = {name: [text for text, n in labels[name].most_common(12) if n > 1] for name in known}
    for name, kind, written in tagger_sheets.written():
        homes.setdefault(name, kind.value)
        common[name] = list(dict.fromkeys([*common[name], *map(str.lower, written)]))
    alternatives = defaultdict(list)
    for one, other in _confused(known, guesses):
        if one in homes and homes[one] == homes.get(other) and _interchangeable(one, other, stated):
            alternatives[one].append(other)
    return Concepts(known, common, dict(alternatives), homes)


def _stated(filing: Labelled) -> dict[str, list[Label]]:
    """The company-wide tagged lines of each concept."""
    stated = defaultdict(list)
    for label in filing.line_labels:
        if label.printed and label.meaning and label.meaning.company_wide:
            for name in label.meaning.concepts:
                stated[name].append(label)
    return dict(stated)


def _confused(known: Sequence[str], guesses: NDArray[np.float64]) -> Iterator[tuple[str, str]]:
    for one, other in zip(*np.nonzero(np.maximum(guesses, guesses.T) > CONFUSED), strict=True):
        if one != other:
            yield known[one], known[other]


def _interchangeable(one: str, other: str, stated: list[dict[str, list[Label]]]) -> bool:
    """Filers print the two under the same labels, and seldom need both."""
    own = [[each[name] for each in stated if name in each] for name in (one, other)]
    rarer, commoner = sorted(own, key=len)
    usual = {label.printed.lower() for labels in commoner for label in labels}
    alike = sum(any(label.printed.lower() in usual for label in labels) for labels in rarer)
    apart = sum(
        not {label.size for label in each[one]} & {label.size for label in each[other]}
        for each in stated
        if one in each and other in each
    )
    return 3 * alike > len(rarer) and apart < APART * len(rarer)
