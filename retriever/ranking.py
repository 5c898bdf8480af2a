"""Ranks a document's cells and sentences for a question."""

from collections.abc import Iterable
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from crossfoot.document.evidence import Evidence, Ranked
from crossfoot.document.model import Document
from crossfoot.modeling.graph import Graph
from crossfoot.question.frame import Frame
from crossfoot.retriever.candidates import SIGNALS, Candidates, candidates
from crossfoot.retriever.index import Index
from crossfoot.retriever.vectors import Vectors

MOST_RANKED = 160

_indexes: WeakKeyDictionary[Document, Index] = WeakKeyDictionary()
_lock = Lock()


def index_of(document: Document) -> Index:
    """Built on first use, and kept for as long as the document is."""
    document = document.searched
    with _lock:
        if document not in _indexes:
            _indexes[document] = Index(document)
        return _indexes[document]


class Retriever:
    def __init__(self, vectors: Vectors, scorer: Graph, signals: Iterable[str] = SIGNALS) -> None:
        """`signals` are the sorts that the scorer knows."""
        self._vectors, self._scorer = vectors, scorer
        self._known = sum(SIGNALS[name] for name in signals)

    @property
    def vectors(self) -> Vectors:
        return self._vectors

    def rank(self, document: Document, frame: Frame, share: float = 1) -> Evidence:
        """`share` is of the usual shortlist."""
        shortlist = index_of(document).shortlist(frame, document.facts, share)
        if not shortlist.rows and not shortlist.sentences:
            return ()
        return self.ranked(candidates(document, shortlist, frame, self._vectors))

    def ranked(self, found: Candidates) -> Evidence:
        signals = np.ascontiguousarray(found.signals[:, : self._known], np.float32)
        groups = np.pad(found.groups, ((0, 0), (0, 1)))  # all belong to question 0
        (logits,) = self._scorer(found.question[None], signals, groups)
        probabilities = np.exp(-np.logaddexp(0, -logits))
        order = np.argsort(-logits, kind="stable")[:MOST_RANKED]
        return tuple(Ranked(found.items[n], float(probabilities[n])) for n in order)
