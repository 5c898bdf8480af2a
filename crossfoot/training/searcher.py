"""Fits the ranker of the search over records, on people's questions and generated ones.

    python -m crossfoot.training.searcher data/wtq/data/training.tsv crossfoot/weights/searcher.npz

No program is given. Every candidate with the right answer is right, and if none has it, "none of
them" is.
"""

import argparse
import gc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from crossfoot.datasets import wtq
from crossfoot.datasets.example import Example
from crossfoot.datasets.synthetic import queries
from crossfoot.evaluation.wtq import agrees
from crossfoot.modeling.graph import Floats
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.records.search.asked import Asked
from crossfoot.pipeline.records.search.candidates import candidates
from crossfoot.pipeline.records.search.ranker import Bags, Codes, Ranker, Slate, encoded, softmax
from crossfoot.pipeline.records.search.searching import sheets_of
from crossfoot.pipeline.records.search.sheet import Outcome, outcome_of
from crossfoot.pipeline.records.search.traits import Describer

GENERATED = 2500
EPOCHS = 4
PAIRS = 1 << 21
FEWEST = 4
"""A name gets weights if this many lessons have it."""
RATES = (0.15, 0.02)
"""For the weights of traits, and for those of pairs, which are many and rare."""
BY_CHANCE = 0.03
"""How often a wrong program has the right answer. A far-fetched match then teaches little."""
DROPPED = 0.3
"""The share of the cues that each step goes without."""


@dataclass(frozen=True)
class Lesson:
    slate: Slate
    right: NDArray[np.bool_]


def lessons(examples: Iterable[Example]) -> Iterator[Lesson]:
    for example in examples:
        for sheet in sheets_of(example.document)[:1]:
            describer = Describer(Asked(example.question, sheet))
            found = list(candidates(describer))
            is_right = cache(partial(_is_right, example.answers, _gold(example)))
            right = [is_right(candidate.result.outcome) for candidate in found]
            yield Lesson(encoded(describer, found), np.array([not any(right), *right]))


def fit(taught: Sequence[Lesson], seed: int = 0) -> Ranker:
    """Maximises the probability of the right candidates together, by Adagrad."""
    rng = np.random.default_rng(seed)
    each = (np.concatenate([e.slate.cues, e.slate.traits.members]) for e in taught)
    hashes, counts = np.unique(np.concatenate([np.unique(own) for own in each]), return_counts=True)
    names = np.union1d(hashes[counts >= FEWEST], np.zeros(1, np.uint32))
    ranker = Ranker(names, np.zeros(len(names), np.float32), np.zeros(PAIRS, np.float32))
    weights = ranker.plain, ranker.crossed
    squares = [np.full_like(own, 0.1) for own in weights]
    known = [(ranker.known(lesson.slate), lesson.right) for lesson in taught]
    for epoch in range(EPOCHS):
        # Until something is learnt, every right answer looks like chance.
        chance = np.log(BY_CHANCE) if epoch else -np.inf
        for number in rng.permutation(len(known)):
            slate, right = known[number]
            slate = replace(slate, cues=slate.cues[rng.random(len(slate.cues)) > DROPPED])
            scores = ranker.scores(slate)
            wanted = np.where(right, scores, -np.inf)
            wanted[0] = scores[0] + (0 if right[0] else chance)
            slopes = _slopes(ranker, slate, softmax(scores) - softmax(wanted))
            for n, (rows, slope) in enumerate(slopes):
                squares[n][rows] = own = squares[n][rows] + slope * slope
                weights[n][rows] -= RATES[n] * slope / np.sqrt(own)
                weights[n][0] = 0
    return ranker


def _slopes(ranker: Ranker, slate: Slate, error: Floats) -> Iterator[tuple[Codes, Floats]]:
    """For the traits and then the pairs: some positions, and the loss's gradient there."""
    size, of_choices = len(slate.traits.starts), np.bincount(slate.chosen, error)
    parts = np.zeros(size, np.float32)
    for bags, own in ((slate.candidates, error), (slate.choices, of_choices)):
        parts += np.bincount(bags.members, bags.spread(own.astype(np.float32)), size)

    def of(bags: Bags) -> tuple[Codes, Floats]:
        slopes = bags.spread(parts)
        live = np.abs(slopes) > 1e-4  # Most parts are too unlikely to teach anything.
        names, places = np.unique(bags.members[live], return_inverse=True)
        return names, np.bincount(places, slopes[live]).astype(np.float32)

    yield of(slate.traits)
    manners, slopes = of(slate.manners)
    yield ranker.pairs(slate.cues, manners).ravel(), np.tile(slopes, len(slate.cues))


def _gold(example: Example) -> Outcome | None:
    if example.program is None or example.frame is None:
        return None
    return outcome_of(executed(example.program, example.document, example.frame).value)


def _is_right(answers: Sequence[str], gold: Outcome | None, outcome: Outcome) -> bool:
    return agrees(answers, outcome) if answers else outcome == gold


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the ranker of the search over records.")
    parser.add_argument("questions", type=Path, help="WikiTableQuestions' data/training.tsv")
    parser.add_argument("out", type=Path, help="the .npz file to write")
    args = parser.parse_args()
    gc.set_threshold(100_000)  # Millions of small objects are made, and few are in cycles.
    taught = list(lessons(wtq.for_searcher(args.questions)))
    taught += lessons(queries.examples("records", GENERATED, seed=101).kept)
    fit(taught).save(args.out)


if __name__ == "__main__":
    main()
