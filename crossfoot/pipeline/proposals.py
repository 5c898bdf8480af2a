"""The programs that might answer a question: the frame's, the generator's and the retriever's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Cell, Document
from crossfoot.executor.terms import Node, Term, node, program_of, referent, rewrite, term_of
from crossfoot.generator.selection import select
from crossfoot.grammar.syntax import CellRef, Program, Reference, Step, TextRef
from crossfoot.pipeline.composing import Composed, Composer
from crossfoot.pipeline.lines import is_outflow
from crossfoot.pipeline.linking import Retrieved
from crossfoot.pipeline.model import Model
from crossfoot.question.frame import Frame
from crossfoot.question.task import Manner

BRIEF_SHARE = 0.4
"""Of the retriever's usual shortlist."""
_ORDERING = {"greater", "argmax", "argmin"}


@dataclass(frozen=True)
class Proposal:
    program: Program
    generated: float = 0.0
    """The generator's probability for it."""
    composed: Composed | None = None


@dataclass(frozen=True)
class Proposals:
    each: Sequence[Proposal]
    places: Sequence[tuple[Reference, float]]
    """The evidence, with the retriever's probabilities."""
    declining: float
    """The generator's probability that the evidence holds no answer."""


def propose(model: Model, document: Document, frame: Frame) -> Proposals:
    evidence = select(model.retriever.rank(document, frame))
    write = model.generator.start(document, frame, evidence)
    each = _composed(document, frame, Retrieved(model.retriever, document, frame))
    written = write()
    each += [Proposal(_directed(w.program, document), w.probability) for w in written if w.program]
    places = list(_places(evidence))
    each += [Proposal(Program((Step("lookup", (place,)),))) for place, _ in places[:1]]
    return Proposals(each, places, sum(w.probability for w in written if not w.program))


def propose_briefly(model: Model, document: Document, frame: Frame) -> Proposals:
    """Only the frame's own programs, on its concepts' lines and their nearest rivals."""
    linker = Retrieved(model.retriever, document, frame, BRIEF_SHARE)
    each = _composed(document, frame, linker)
    best = {ranked.item: ranked for ranked in sorted(linker.seen, key=lambda r: r.probability)}
    evidence = select(tuple(sorted(best.values(), key=lambda ranked: -ranked.probability)))
    return Proposals(each, list(_places(evidence)), 0.0)


def _composed(document: Document, frame: Frame, linker: Retrieved) -> list[Proposal]:
    composed = list(Composer(document, frame, linker).programs())
    for task, certainty in frame.rivals:
        if frame.task.manner is Manner.COUNTED:  # A rival is no way round an objection.
            task = task._replace(manner=Manner.COUNTED)
        rival = replace(frame, task=task, certainty=certainty)
        composed += islice(Composer(document, rival, linker).programs(), 1)
    return [Proposal(found.program, composed=found) for found in composed]


def _directed(program: Program, document: Document) -> Program:
    """A change from a negative base has the sign of its direction: -40 to -20 is a rise of 50%.

    The generator sees no digits, and writes one form for every base. A cost that is printed
    negative grows by its size, as that form has it, and is compared by its size too.
    """

    def is_cost(term: Term) -> bool:
        item = referent(document, term) if isinstance(term, CellRef) else None
        return bool(item and (item.value or 0) < 0 and is_outflow(document, item))

    def by_size(term: Term) -> Term:
        match term:
            case Node("divide", (Node("subtract", pair) as change, CellRef() | TextRef() as base)):
                old = referent(document, base)
                if (
                    base == pair[1]
                    and old
                    and (old.value or 0) < 0
                    and not is_outflow(document, old)
                ):
                    return node("divide", change, node("abs", base))
            case Node(operation, operands) if operation in _ORDERING and all(
                map(is_cost, operands)
            ):
                return node(operation, *(node("abs", each) for each in operands))
        return term

    term = term_of(program)
    directed = rewrite(term, by_size)
    return program if directed == term else program_of(directed)


def _places(evidence: Evidence) -> Iterator[tuple[Reference, float]]:
    for ranked in evidence:
        item = ranked.item
        if isinstance(item, Cell):
            yield CellRef(item.table, item.row, item.column), ranked.probability
        else:
            for number in range(1, len(item.figures) + 1):
                yield TextRef(item.number, number), ranked.probability
