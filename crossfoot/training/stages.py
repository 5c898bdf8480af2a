"""What each network learns from: the retriever's encoder, its scorer, then the generator."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from random import Random

import numpy as np
from torch import Tensor

from crossfoot.datasets.example import Example
from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Cell, Sentence
from crossfoot.generator import objective as generation
from crossfoot.generator.choices import Choices
from crossfoot.generator.inputs import model_input
from crossfoot.generator.objective import Lesson
from crossfoot.generator.selection import PRICE, select
from crossfoot.generator.target import UnreachableError, target
from crossfoot.grammar.syntax import CellRef, Reference
from crossfoot.modeling import contrast
from crossfoot.modeling.contrast import Contrast, Term
from crossfoot.question.analysis import analyse
from crossfoot.retriever import objective as retrieval
from crossfoot.retriever.candidates import Candidates, candidates
from crossfoot.retriever.ranking import Retriever, index_of
from crossfoot.retriever.vectors import Vectors
from crossfoot.training.corpus import Corpus
from crossfoot.training.loop import Round, Stage
from crossfoot.training.networks import Networks
from crossfoot.training.recipe import TERMS, Recipe

ROUND = 512
BATCH_TOKENS = 1100
NEW_LAYERS = 4
"""Layers without pretrained weights learn this many times faster."""

_Questions = tuple[list[str], list[Term]]
_Labelled = tuple[Candidates, list[list[int]]]


def encoder_stage(networks: Networks, corpus: Corpus, recipe: Recipe) -> Stage[_Questions]:
    # No mapping: the cosine that is trained is the one that serving uses.
    objective = Contrast(0, "identity", "identity", temperature=0.07)

    def batch(examples: Sequence[Example], random: Random) -> _Questions:
        terms: list[Term] = []
        for number, example in enumerate(examples):
            operands = list(operands_of(example))
            shortlist = index_of(example.document).shortlist(analyse(example.question))
            held = [item for holders in operands for item in holders]
            wrong = retrieval.hard_negatives(shortlist, held, random)
            right = random.sample(operands, min(len(operands), 4))
            supporting = [retrieval.describe(holders[0]) for holders in right]
            distracting = [retrieval.describe(item) for item in wrong]
            terms += contrast.sample(number, supporting, distracting, TERMS, random)
        return [example.question for example in examples], terms

    def round(number: int) -> Round[_Questions]:
        random, drawn = _draw(corpus, recipe, number, recipe.encoder_examples)
        examples = [example for _, example, _ in drawn if example.program]
        batches = [batch(examples[n : n + 12], random) for n in range(0, len(examples), 12)]
        return Round([(each, len(each[0])) for each in batches if each[1]], len(drawn))

    def loss(given: _Questions) -> Tensor:
        return retrieval.encoder_loss(networks.headers, objective, networks.tokenizer, *given)

    examples = recipe.encoder_examples
    return Stage(
        "encoder", networks.headers, lambda _: 6e-5, round, loss, examples, device=recipe.device
    )


def scorer_stage(
    networks: Networks, vectors: Vectors, corpus: Corpus, recipe: Recipe, pool: Executor
) -> Stage[list[_Labelled]]:
    known: dict[int, _Labelled | None] = {}

    def labelled(example: Example) -> _Labelled | None:
        if id(example) not in known:
            known[id(example)] = _labelled(example, vectors)
        return known[id(example)]

    def round(number: int) -> Round[list[_Labelled]]:
        _, drawn = _draw(corpus, recipe, number, recipe.scorer_examples)
        ready = [each for each in pool.map(labelled, [e for _, e, _ in drawn]) if each]
        batches = [ready[n : n + 8] for n in range(0, len(ready), 8)]
        return Round([(each, len(each)) for each in batches], len(drawn))

    def loss(batch: list[_Labelled]) -> Tensor:
        return retrieval.scorer_loss(networks.scorer, batch)

    examples = recipe.scorer_examples
    return Stage(
        "scorer", networks.scorer, lambda _: 3e-3, round, loss, examples, half_precision=False
    )


def generator_stage(
    networks: Networks, retriever: Retriever, corpus: Corpus, recipe: Recipe
) -> Stage[generation.Batch]:
    mgcc = Contrast(networks.encoder.encoder.shape.width, recipe.f1, recipe.f2, recipe.temperature)
    objective = generation.Objective(
        networks.encoder, networks.decoder, mgcc, recipe.program_weight
    )
    blank = networks.tokenizer.get_vocab()["[MASK]"]
    retrieved: dict[int, Evidence] = {}

    def lesson(example: Example, price: float) -> Lesson | str:
        """Or why there is none. The label never changes what was retrieved."""
        question = analyse(example.question)
        if id(example) not in retrieved:
            retrieved[id(example)] = retriever.rank(example.document, question)
        reason = ""
        # Reading less than serving does is quicker, and differs from one epoch to the next.
        for each in (price, PRICE):
            evidence = select(retrieved[id(example)], each)
            given = model_input(networks.tokenizer, example.document, question, evidence)
            try:
                return given, target(Choices(given.pointers), example.program, example.twins)
            except UnreachableError as error:
                reason = str(error)
        return reason

    def round(number: int) -> Round[generation.Batch]:
        random, drawn = _draw(corpus, recipe, number, recipe.generator_examples)
        prices = [PRICE * 10 ** random.random() for _ in drawn]
        outcomes = list(map(lesson, [example for _, example, _ in drawn], prices))
        dropped = Counter(
            f"{source}: {outcome}"
            for (source, _, first), outcome in zip(drawn, outcomes, strict=True)
            if first and isinstance(outcome, str)
        )
        groups = list(_by_length([each for each in outcomes if not isinstance(each, str)]))
        random.shuffle(groups)
        batches = [(generation.collate(g, recipe.terms, blank, random), len(g)) for g in groups]
        return Round(batches, len(drawn), dropped)

    def rate(name: str) -> float:
        return recipe.learning_rate * (1 if name.startswith("encoder.encoder.") else NEW_LAYERS)

    budget = recipe.generator_examples, recipe.minutes
    return Stage("generator", objective, rate, round, objective, *budget, device=recipe.device)


def _draw(
    corpus: Corpus, recipe: Recipe, number: int, budget: int
) -> tuple[Random, list[tuple[str, Example, bool]]]:
    random, drawn = Random(f"{recipe.seed} {number}"), corpus.draw(number, min(ROUND, budget))
    random.shuffle(drawn)
    return random, drawn


def operands_of(example: Example) -> Iterator[list[Cell | Sentence]]:
    """For each place that the program uses, it and its twins."""

    def item(place: Reference) -> Cell | Sentence | None:
        if isinstance(place, CellRef):
            return example.document.tables[place.table - 1].at(place.row, place.column)
        return example.document.sentences[place.sentence - 1]

    steps = example.program.steps if example.program else ()
    for place in dict.fromkeys(operand for step in steps for operand in step.operands):
        if isinstance(place, Reference):
            yield [found for found in map(item, (place, *example.twins.get(place, ()))) if found]


def _labelled(example: Example, vectors: Vectors) -> _Labelled | None:
    question, operands = analyse(example.question), list(operands_of(example))
    if not operands:
        return None
    shortlist = index_of(example.document).shortlist(question)
    found = candidates(example.document, shortlist, question, vectors)
    numbers = {id(item): number for number, item in enumerate(found.items)}
    places = [[numbers[id(i)] for i in holders if id(i) in numbers] for holders in operands]
    compact = replace(found, signals=found.signals.astype(np.float16))  # kept for later epochs
    return (compact, [each for each in places if each]) if any(places) else None


def _by_length(lessons: list[Lesson]) -> Iterator[list[Lesson]]:
    """Batches of about equal cost, with little padding."""
    lessons = sorted(lessons, key=lambda lesson: -len(lesson[0].tokens))
    while lessons:
        count = max(1, BATCH_TOKENS // generation.padded_length(len(lessons[0][0].tokens)))
        yield lessons[:count]
        lessons = lessons[count:]
