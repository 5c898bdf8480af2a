"""What the stages that divide a question up need, in order to put each part to one report."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import prod

from crossfoot.document.model import Document
from crossfoot.executor.terms import Literal, Node, Term, number, rewrite, term_of
from crossfoot.executor.trace import Trace
from crossfoot.grammar.syntax import Constant
from crossfoot.pipeline.result import Answer
from crossfoot.question.frame import Frame


@dataclass(frozen=True)
class Hearer:
    read: Callable[[str], Frame]
    answer: Callable[[Document, Frame], Answer]
    threshold: float
    """The `min_confidence` in force."""
    usual: float
    """The model's own."""
    common: Collection[str]
    """The stems with which questions ask, and name nothing."""

    def is_sure(self, answer: Answer) -> bool:
        """Whether to look no further. A low `min_confidence` must not settle for a worse answer."""
        return (answer.confidence or 0) >= max(self.threshold, self.usual)

    def built_on(
        self, trace: Trace, parts: Sequence[Answer], chance: float = 1.0, notes: Sequence[str] = ()
    ) -> Answer:
        """A result made from other answers is right only if they all are."""
        confidence = chance * prod(1.0 if p.confidence is None else p.confidence for p in parts)
        own = (
            n for part in parts for n in part.notes if not (part.trace and n in part.trace.notes)
        )
        notes = tuple(dict.fromkeys((*notes, *own)))
        evidence = sorted({e for part in parts for e in part.evidence}, key=lambda each: -each[1])
        if confidence >= self.threshold:
            return Answer.answered(trace, confidence, notes=notes, evidence=evidence)
        reason = f"The best reading is under the confidence threshold of {self.threshold:.0%}."
        return Answer.unsure(trace, confidence, reason, notes=notes, evidence=evidence)


def best_trace(answer: Answer) -> Trace | None:
    return answer.alternatives[0].trace if answer.status == "unsure" else answer.trace


def term_in(trace: Trace) -> Term:
    """Its program as an operand for further steps. Raises a `ProgramError` if it has a range."""

    def as_written(term: Term) -> Term:
        if isinstance(term, Literal) and term.constant:
            return Constant(str(term.value).replace("-", "m"))
        if isinstance(term, Literal):
            return number(term.value, term.percent)
        return term.operands[0] if isinstance(term, Node) and term.operation == "lookup" else term

    return rewrite(term_of(trace.program), as_written)
