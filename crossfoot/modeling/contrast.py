"""Multi-granularity cell semantic contrast (MGCC; Ju et al., Journal of Software 36(5), 2025).

The question is drawn towards the cells that its program uses (supporting) and away from the
others that were retrieved (distracting), at four grains: the whole cell, and its row name,
column name and value. Each model turns the sampled items into vectors in its own way; the
sampling and the loss are the same for both.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from crossfoot.modeling.encoder import MASKED, Dense, perceptron

MOST_POSITIVES = 20
MOST_NEGATIVES = 10


@dataclass(frozen=True)
class Part:
    """One level of a header, or a value. Parts with the same text are the same name."""

    text: str
    tokens: Sequence[int] = field(default=(), compare=False)
    """Where it stands in the model's input, if it is encoded in context."""


Name = tuple[Part, ...]
Item = tuple[Name, ...]
"""What gets one vector: a single name, or the several names of a whole cell."""


@dataclass(frozen=True)
class Description:
    """A cell. Headers are outermost first."""

    row: Name
    column: Name = ()
    value: Name = ()

    def items(self, term: str) -> list[Item]:
        if term == "coarse":
            whole = tuple(name[::-1] for name in (self.row, self.column, self.value) if name)
            return [whole] if whole else []
        path: Name = getattr(self, term)
        levels: list[Name] = [(part,) for part in reversed(path)]
        combined = [path[::-1]] if len(path) > 1 else []
        return [(name,) for name in levels + combined]


@dataclass(frozen=True)
class Term:
    question: int
    """Which question of the batch is the anchor."""
    positives: Sequence[Item]
    negatives: Sequence[Item]


def sample(
    question: int,
    supporting: Sequence[Description],
    distracting: Sequence[Description],
    terms: Iterable[str],
    random: Random,
) -> list[Term]:
    """The terms of one question. A name that both sides share is no negative."""
    sampled = []
    for term in terms:
        positives = dict.fromkeys(item for cell in supporting for item in cell.items(term))
        others = dict.fromkeys(item for cell in distracting for item in cell.items(term))
        negatives = [item for item in others if item not in positives]
        if positives and negatives:
            sampled.append(
                Term(
                    question,
                    random.sample(list(positives), min(len(positives), MOST_POSITIVES)),
                    random.sample(negatives, min(len(negatives), MOST_NEGATIVES)),
                )
            )
    return sampled


def items_of(terms: Sequence[Term]) -> list[tuple[int, Item]]:
    """Each item with its question, in the order in which `Contrast` takes their vectors."""
    return [(term.question, item) for term in terms for item in (*term.positives, *term.negatives)]


def against_negatives(positives: Tensor, negatives: Tensor) -> Tensor:
    """-log(e^p / (e^p + sum of e^n)) for each positive score, given that sum's logarithm."""
    return functional.softplus(negatives - positives)


class Contrast(nn.Module):
    """The sum of the terms: cosine similarity of f1(item) and f2(question), over a temperature."""

    def __init__(
        self, width: int, f1: str = "linear", f2: str = "linear", temperature: float = 0.1
    ) -> None:
        super().__init__()
        self.f1, self.f2 = _mapping(f1, width), _mapping(f2, width)
        self.temperature = temperature

    def forward(self, questions: Tensor, items: Tensor, terms: Sequence[Term]) -> Tensor:
        # questions: (batch, width); items: (n, width), ordered as items_of(terms)
        sizes = [len(side) for term in terms for side in (term.positives, term.negatives)]
        side = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes)).to(items.device)
        term, negative = side // 2, side % 2 == 1  # (n,)
        anchors = self.f2(questions)[[term.question for term in terms]][term]
        scores = functional.cosine_similarity(self.f1(items).float(), anchors.float())
        scores = scores / self.temperature
        member = term == torch.arange(len(terms), device=items.device)[:, None]  # (terms, n)
        negatives = scores.masked_fill(~(member & negative), MASKED).logsumexp(1)  # (terms,)
        return against_negatives(scores, negatives[term])[~negative].sum()


def _mapping(kind: str, width: int) -> nn.Module:
    if kind == "identity":
        return nn.Identity()
    return Dense(width, width) if kind == "linear" else perceptron(width, width, width)
