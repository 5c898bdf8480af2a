"""Ranks a document's cells and sentences for a question."""

from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from crossfoot.document.evidence import Evidence, Ranked
from crossfoot.document.model import Document
from crossfoot.modeling.folder import Graph
from crossfoot.question.analysis import Question
from crossfoot.retriever.candidates import candidates
from crossfoot.retriever.index import Index
from crossfoot.retriever.vectors import Vectors

MOST_RANKED = 160

_indexes: WeakKeyDictionary[Document, Index] = WeakKeyDictionary()
_lock = Lock()


def index_of(document: Document) -> Index:
    """Built on first use, and kept for as long as the document is."""
    with _lock:
        if document not in _indexes:
            _indexes[document] = Index(document)
        return _indexes[document]


class Retriever:
    def __init__(self, vectors: Vectors, scorer: Graph) -> None:
        self._vectors, self._scorer = vectors, scorer

    def rank(self, document: Document, question: Question) -> Evidence:
        shortlist = index_of(document).shortlist(question)
        if not shortlist.rows and not shortlist.sentences:
            return ()
        found = candidates(document, shortlist, question, self._vectors)
        groups = np.pad(found.groups, ((0, 0), (0, 1)))  # all belong to question 0
        (logits,) = self._scorer(found.question[None], found.signals, groups)
        probabilities = np.exp(-np.logaddexp(0, -logits))
        order = np.argsort(-logits, kind="stable")[:MOST_RANKED]
        return tuple(Ranked(found.items[n], float(probabilities[n])) for n in order)
