"""What the stages that divide a question up need, in order to put each part to one report."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from math import prod

from crossfoot.document.model import Document
from crossfoot.executor.terms import Term, node
from crossfoot.executor.trace import Trace
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import RowName, StepRef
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
        evidence = sorted((e for part in parts for e in part.evidence), key=lambda each: -each[1])
        answer = Answer.judged(trace, confidence, self.threshold, notes)
        return replace(answer, evidence=tuple(evidence))

    def doubted(self, answer: Answer, chance: float) -> Answer:
        """The same, where the question that it answers is the one meant only with that chance."""
        if answer.confidence is None:
            return answer
        confidence = answer.confidence * chance
        if not answer.trace or confidence >= self.threshold:
            return replace(answer, confidence=confidence)
        unsure = Answer.judged(answer.trace, confidence, self.threshold, answer.notes)
        others = (*unsure.alternatives, *answer.alternatives)
        return replace(
            answer,
            status="unsure",
            trace=None,
            confidence=confidence,
            reason=unsure.reason,
            alternatives=others,
        )


def best_trace(answer: Answer) -> Trace | None:
    return answer.alternatives[0].trace if answer.status == "unsure" else answer.trace


def term_in(trace: Trace) -> Term:
    """Its program as an operand for further steps. A row that it names becomes the row's cells."""
    results: list[Term] = []
    for step in trace.steps:
        given = (bound.operand for bound in step.operands)
        terms = [
            results[each.index] if isinstance(each, StepRef) else each
            for each in given
            if not isinstance(each, RowName)
        ]
        operation = step.operation.removeprefix("table_")
        results.append(terms[0] if operation == "lookup" else node(operation, *terms))
    return results[-1]


def why(error: ProgramError) -> str:
    """Without the number of a step that the user never saw."""
    return f"{error.cause[0].upper()}{error.cause[1:]}"
