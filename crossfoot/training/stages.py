"""What each network learns from: the retriever's encoder, the frame, the scorer, the generator."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import TypeVar

from torch import Tensor

from crossfoot.datasets.example import Example, Labelled
from crossfoot.generator import objective as generation
from crossfoot.generator.choices import Choices
from crossfoot.generator.inputs import model_input
from crossfoot.generator.objective import Lesson
from crossfoot.generator.selection import PRICE, select
from crossfoot.generator.target import UnreachableError, target
from crossfoot.modeling import contrast
from crossfoot.modeling.contrast import Contrast, Term
from crossfoot.question import network as framing
from crossfoot.question.frame import plain_frame
from crossfoot.question.reading import tokens_of
from crossfoot.retriever import objective as retrieval
from crossfoot.retriever.ranking import Retriever, index_of
from crossfoot.training.corpus import Corpus
from crossfoot.training.loop import Round, Stage
from crossfoot.training.networks import Networks
from crossfoot.training.prepared import Marked, Prepared, operands_of
from crossfoot.training.recipe import TERMS, Recipe

ROUND = 512
BATCH_TOKENS = 1100
FRAME_TOKENS = 420
FRAME_HEADS = 15
AVERAGED = 0.15
"""The generator's weights are their mean over this last share of its run."""
NEW_LAYERS = 4
"""With `FRAME_HEADS`: layers without pretrained weights learn this many times faster."""

Each = TypeVar("Each")
_Questions = tuple[list[str], list[Term]]


def encoder_stage(networks: Networks, corpus: Corpus, recipe: Recipe) -> Stage[_Questions]:
    # No mapping: the cosine that is trained is the one that serving uses.
    objective = Contrast(0, "identity", "identity", temperature=0.07)

    def batch(examples: Sequence[Example], random: Random) -> _Questions:
        terms: list[Term] = []
        for number, example in enumerate(examples):
            operands = list(operands_of(example))
            document, frame = example.document, example.frame or plain_frame(example.question)
            shortlist = index_of(document).shortlist(frame, document.facts)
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


def frame_stage(
    networks: Networks, questions: Sequence[Labelled], recipe: Recipe
) -> Stage[dict[str, Tensor]]:
    network = networks.frame or networks.start_frame()
    senses = {None: 0} | {name: number for number, name in enumerate(networks.senses, 1)}
    blank = networks.tokenizer.get_vocab()["[MASK]"]

    def lesson(question: Labelled) -> framing.Lesson:
        tokens = tokens_of(networks.tokenizer, question.text)
        inked = [(n, start) for n, (start, end) in enumerate(tokens.offsets) if end > start]
        roles = {n: question.roles[start] for n, start in inked}
        spans = [
            ([n for n, at in inked if start <= at < end], senses.get(sense, 0))
            for start, end, sense in question.senses
        ]
        labels = list(map(roles.get, range(len(tokens.ids))))
        return framing.Lesson(tokens, labels, [s for s in spans if s[0]], question.choices)

    def round(number: int) -> Round[dict[str, Tensor]]:
        random, size = Random(f"{recipe.seed} {number}"), min(4 * ROUND, recipe.frame_examples)
        drawn = [questions[n % len(questions)] for n in range(number * size, (number + 1) * size)]
        lessons = sorted(map(lesson, drawn), key=lambda each: -len(each.tokens.ids))
        groups = list(_by_length(lessons, [len(each.tokens.ids) for each in lessons], FRAME_TOKENS))
        random.shuffle(groups)
        batches = [(framing.collate(g, blank, random.getrandbits(32)), len(g)) for g in groups]
        return Round(batches, size)

    def rate(name: str) -> float:
        own = name.startswith(("roles", "senses", "choices", "shapes"))
        return recipe.frame_rate * (FRAME_HEADS if own else 1)

    loss = partial(framing.frame_loss, network, networks.headers.encoder.words)
    return Stage("frame", network, rate, round, loss, recipe.frame_examples, device=recipe.device)


def scorer_stage(
    networks: Networks, prepared: Prepared, corpus: Corpus, recipe: Recipe
) -> Stage[list[Marked]]:
    def round(number: int) -> Round[list[Marked]]:
        random, drawn = _draw(corpus, recipe, number, recipe.scorer_examples)
        ready = [each for _, example, _ in drawn for each in prepared.marked(example)]
        random.shuffle(ready)
        batches = [ready[n : n + 8] for n in range(0, len(ready), 8)]
        return Round([(each, len(each)) for each in batches], len(drawn))

    loss = partial(retrieval.scorer_loss, networks.scorer)
    rate, examples = 3e-3 if recipe.data or not recipe.start else 3e-4, recipe.scorer_examples
    return Stage(
        "scorer", networks.scorer, lambda _: rate, round, loss, examples, half_precision=False
    )


def generator_stage(
    networks: Networks,
    retriever_for: Callable[[Example], Retriever],
    prepared: Prepared,
    corpus: Corpus,
    recipe: Recipe,
) -> Stage[generation.Batch]:
    mgcc = Contrast(networks.encoder.encoder.shape.width, recipe.f1, recipe.f2, recipe.temperature)
    objective = generation.Objective(
        networks.encoder, networks.decoder, mgcc, recipe.program_weight
    )
    blank = networks.tokenizer.get_vocab()["[MASK]"]

    def lesson(example: Example, price: float) -> Lesson | str:
        """Or why there is none. The label never changes what was retrieved."""
        frame, found = prepared.frame(example), prepared.candidates(example)
        retrieved, reason = retriever_for(example).ranked(found) if found else (), ""
        # Reading less than serving does is quicker, and differs from one epoch to the next.
        for each in (price, PRICE):
            evidence = select(retrieved, each)
            given = model_input(networks.tokenizer, example.document, frame, evidence)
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
        lessons = [each for each in outcomes if not isinstance(each, str)]
        lessons.sort(key=lambda each: -len(each[0].tokens))
        groups = list(_by_length(lessons, [len(each[0].tokens) for each in lessons], BATCH_TOKENS))
        random.shuffle(groups)
        batches = [(generation.collate(g, recipe.terms, blank, random), len(g)) for g in groups]
        return Round(batches, len(drawn), dropped)

    def rate(name: str) -> float:
        return recipe.learning_rate * (1 if name.startswith("encoder.encoder.") else NEW_LAYERS)

    budget = recipe.generator_examples, recipe.minutes
    return Stage(
        "generator", objective, rate, round, objective, *budget, recipe.device, averaged=AVERAGED
    )


def _draw(
    corpus: Corpus, recipe: Recipe, number: int, budget: int
) -> tuple[Random, list[tuple[str, Example, bool]]]:
    random, drawn = Random(f"{recipe.seed} {number}"), corpus.draw(number, min(ROUND, budget))
    random.shuffle(drawn)
    return random, drawn


def _by_length(lessons: list[Each], lengths: list[int], tokens: int) -> Iterator[list[Each]]:
    """Batches of about equal cost, with little padding. The longest must come first."""
    start = 0
    while start < len(lessons):
        count = max(1, tokens // generation.padded_length(lengths[start]))
        yield lessons[start : start + count]
        start += count
