"""Reads a question into a frame, with a network that has learned the role of each word."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from crossfoot.document.figures import find_figures
from crossfoot.errors import CrossfootError
from crossfoot.facts.model import TableKind
from crossfoot.modeling.graph import Floats, Graph, Ints
from crossfoot.question.frame import SURE, Frame, frame_of
from crossfoot.question.glossary import Glossary
from crossfoot.question.periods import asked_periods
from crossfoot.question.roles import NAMING, Role, Span
from crossfoot.question.task import CHOICES, Task
from crossfoot.question.words import resembles, stems

MOST_TOKENS = 512
SHAPES = 24
"""The combinations of what `tokens_of` says about a token."""
MOST_TASKS = 3
_FAINT = 0.02


@dataclass(frozen=True)
class Tokens:
    ids: Ints
    shapes: Ints
    """What an uncased vocabulary loses: capitals, spacing, and being in a date or an amount."""
    words: list[range]
    """The positions of each word's tokens."""
    offsets: list[tuple[int, int]]


def tokens_of(tokenizer: Tokenizer, text: str) -> Tokens:
    encoding = tokenizer.encode(text)
    if len(encoding.ids) > MOST_TOKENS:
        raise CrossfootError(
            "The question has too many words and signs to be read at once. Pass background as "
            "text, and ask one thing at a time."
        )
    within = np.zeros(len(text) + 1, np.int64)
    for mark, parts in ((2, find_figures(text)), (1, asked_periods(text))):
        for part in parts:
            within[part.start : part.end] = mark
    shapes = []
    for start, end in encoding.offsets:
        piece = text[start:end]
        case = 0 if piece.islower() else 1 if piece.istitle() else 2 if piece.isupper() else 3
        shapes.append(case + 4 * text[start - 1 : start].isspace() + 8 * within[start])
    runs = groupby(enumerate(encoding.word_ids), key=lambda pair: pair[1])
    places = ([position for position, _ in run] for word, run in runs if word is not None)
    words = [range(own[0], own[-1] + 1) for own in places]
    return Tokens(np.array(encoding.ids), np.array(shapes), words, encoding.offsets)


class Reader:
    def __init__(
        self,
        tokenizer: Tokenizer,
        word_vectors: Callable[[Ints], Floats],
        network: Graph,
        knows: Mapping[str, Any],
    ) -> None:
        """The network takes its word vectors from the retriever's encoder."""
        self._tokenizer, self._word_vectors, self._network = tokenizer, word_vectors, network
        self._senses, self.asking = knows["senses"], frozenset(knows["asking"])
        self._naming: Mapping[str, str] = knows.get("naming", {})

    def read(self, text: str, glossary: Glossary) -> Frame:
        tokens = tokens_of(self._tokenizer, text)
        vectors = self._word_vectors(tokens.ids)[None]
        roles, senses, choices = (each[0] for each in self._network(vectors, tokens.shapes[None]))
        chances = [_softmax(roles[word].mean(0)) for word in tokens.words]
        spans = []
        by_role = groupby(zip(tokens.words, chances, strict=True), lambda pair: pair[1].argmax())
        for role, run in by_role:
            own = [position for word, _ in run for position in word]
            start, end = tokens.offsets[own[0]][0], tokens.offsets[own[-1]][1]
            meant = _softmax(senses[own].mean(0))[1:]  # the first is "none of these"
            likely = {self._senses[int(n)]: float(meant[n]) for n in np.flatnonzero(meant > _FAINT)}
            if role in NAMING and sum(likely.get(kind, 0) for kind in TableKind) > SURE:
                role = Role.STATEMENT
            is_empty = role in NAMING and not stems(text[start:end])
            spans.append(
                Span(Role.ASKING if is_empty else Role(role), text[start:end], start, likely)
            )
        edges = np.cumsum([len(choice) for choice in CHOICES])[:-1]
        each = [_softmax(part) for part in np.split(choices, edges)]
        has_base = any(span.role in (Role.BASE, Role.BASE_MEMBER) for span in spans)
        (task, certainty), *rivals = _tasks(each, has_base)
        # Asking and asides constrain nothing, so doubt between those two is no doubt.
        clear = (max(own.max(), own[Role.ASKING] + own[Role.ASIDE]) for own in chances)
        frame = frame_of(text, spans, task, glossary)
        # An aside of a word or two, in the thick of a question, may have been meant to narrow it.
        brief = [s.text for s in spans[1:-1] if s.role is Role.ASIDE and len(s.text.split()) < 3]
        asking = stems(" ".join((*frame.texts(Role.ASKING), *brief)))
        unheard = {stem for span in spans if span.role in NAMING for stem in self._unheard(span)}
        return replace(
            frame,
            strange=frozenset(s for s in (asking | unheard) - self.asking if s.isalpha()),
            certainty=certainty,
            rivals=tuple(rivals),
            clarity=float(min(clear, default=1.0)),
        )

    def _unheard(self, span: Span) -> Iterator[str]:
        """The network may find revenue in "Keytruda sales", and pass over what narrows it."""
        for sense, chance in span.senses.items():
            if chance > SURE and sense in self._naming:
                known = f"{self._naming[sense]} {self._naming['']}".split()
                yield from (stem for stem in stems(span.text) if not resembles(stem, known))


def _tasks(chances: Sequence[Floats], has_base: bool) -> list[tuple[Task, float]]:
    """The likeliest whose choices go together, each with the probability of its least sure."""
    options = (
        [(kind(n), float(own[n])) for n in np.argsort(-own)[:2].tolist() if own[n] > _FAINT]
        for kind, own in zip(CHOICES, chances, strict=True)
    )
    ranked = sorted(product(*options), key=lambda each: -math.prod(p for _, p in each))
    tasks = [(Task._make(c for c, _ in each), min(p for _, p in each)) for each in ranked]
    return ([each for each in tasks if each[0].is_coherent(has_base=has_base)] or tasks)[
        :MOST_TASKS
    ]


def _softmax(logits: Floats) -> Floats:
    return np.asarray(np.exp(logits - np.logaddexp.reduce(logits)), np.float32)
