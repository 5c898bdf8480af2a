"""How far a header or a sentence says the same words as the question: a signal to both models."""

from itertools import pairwise
from typing import NamedTuple

from crossfoot.question.analysis import Question
from crossfoot.question.words import stems, words

NAMED = 0.6
"""A header is named by a question that has this share of its words."""
LOOSE = 4
"""Stems that begin with this many like letters match loosely, which forgives most typos."""


class Overlap(NamedTuple):
    precision: float
    """The share of the text's words that the question has."""
    loose: float
    """The same, counting loose matches and the words of synonyms."""
    phrase: float
    """The share of the text's neighbouring words that are neighbours in the question."""
    synonym: float
    """How nearly the text is another name for a glossary term of the question."""
    unasked: int
    """How many of the text's words match nothing."""
    covered: frozenset[str]
    """The question's stems that the text has, itself or as a synonym."""


_NONE = Overlap(0.0, 0.0, 0.0, 0.0, 0, frozenset())


class Matcher:
    def __init__(self, question: Question) -> None:
        self.question = question
        self._pairs = set(pairwise(word.stem for word in question.words if word.content))
        self._beginnings = {stem[:LOOSE] for stem in question.stems if stem.isalpha()}
        self._synonyms = [
            (stems(synonym), stems(question.text[term.start : term.end]) & question.stems)
            for term in question.terms
            for synonym in term.synonyms
        ]
        self._known: dict[str, Overlap] = {}

    def __call__(self, text: str) -> Overlap:
        if text not in self._known:
            self._known[text] = self._compare(text)
        return self._known[text]

    def is_loose(self, stem: str) -> bool:
        return stem.isalpha() and stem[:LOOSE] in self._beginnings

    def _compare(self, text: str) -> Overlap:
        own = stems(text)
        if not own:
            return _NONE
        shared = own & self.question.stems
        through_synonyms = own & self.question.synonym_stems
        loose = shared | through_synonyms | {stem for stem in own if self.is_loose(stem)}
        synonym, covered = 0.0, shared
        for name, term in self._synonyms if through_synonyms else ():
            if name:
                synonym = max(synonym, len(name & own) / len(name | own))
                covered |= term if name <= own else frozenset()
        return Overlap(
            precision=len(shared) / len(own),
            loose=len(loose) / len(own),
            phrase=self._phrase(text) if len(shared) > 1 else float(shared == own),
            synonym=synonym,
            unasked=len(own - loose),
            covered=covered,
        )

    def _phrase(self, text: str) -> float:
        pairs = set(pairwise(word.stem for word in words(text) if word.content))
        return len(pairs & self._pairs) / max(len(pairs), 1)
