"""Retrieval for the generator's examples, each by a scorer that never saw it.

A scorer is surer of its own training questions than of new ones, and a generator that learned from
those scores would trust them too far.
"""

import zlib
from collections.abc import Callable
from dataclasses import replace

from crossfoot.datasets.example import Example, Examples
from crossfoot.modeling.graph import Graph
from crossfoot.retriever.model import Scorer
from crossfoot.retriever.ranking import Retriever
from crossfoot.retriever.vectors import Vectors
from crossfoot.training.corpus import Corpus
from crossfoot.training.loop import Stage
from crossfoot.training.networks import Networks
from crossfoot.training.prepared import Marked, Prepared
from crossfoot.training.recipe import Recipe
from crossfoot.training.stages import scorer_stage

FOLDS = 2


def fold_of(example: Example) -> int:
    return zlib.crc32(example.question.encode()) % FOLDS


def out_of_fold(
    networks: Networks,
    vectors: Vectors,
    prepared: Prepared,
    corpus: Corpus,
    recipe: Recipe,
    learn: Callable[[Stage[list[Marked]]], object],
) -> Callable[[Example], Retriever]:
    retrievers = []
    for fold in range(FOLDS):
        sources = {
            name: Examples(name, [each for each in own.kept if fold_of(each) != fold])
            for name, own in corpus.sources.items()
        }
        own = replace(networks, scorer=Scorer(networks.headers.encoder.shape.width))
        stage = scorer_stage(own, prepared, Corpus(sources, recipe.shares, recipe.seed), recipe)
        learn(replace(stage, name=f"scorer without fold {fold}"))
        retrievers.append(Retriever(vectors, Graph(own.scorer_graph(), 1)))
    return lambda example: retrievers[fold_of(example)]
