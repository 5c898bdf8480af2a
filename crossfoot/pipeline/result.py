"""What every public call returns, and `execute`, the call that needs no model."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypedDict

from crossfoot.document.model import Document, Period
from crossfoot.errors import CrossfootError
from crossfoot.executor.display import Value
from crossfoot.executor.interpreter import run
from crossfoot.executor.schema import WorkingsDict
from crossfoot.executor.trace import Source, Trace, TracedStep, json_value
from crossfoot.grammar.parser import parse
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Program, Reference

if TYPE_CHECKING:
    from crossfoot.pipeline.turns import Turn

Status = Literal["answered", "unsure", "not_found"]
Evidence = tuple[tuple[Reference, float], ...]


class AlternativeDict(WorkingsDict):
    confidence: float | None


class EvidenceDict(TypedDict):
    reference: str
    score: float


class AnswerDict(AlternativeDict):
    """What `Answer.to_dict` gives. Every status has every key."""

    status: Status
    question: str | None
    reason: str | None
    notes: list[str]
    alternatives: list[AlternativeDict]
    evidence: list[EvidenceDict]


@dataclass(frozen=True, repr=False)
class Alternative:
    """Another reading of the question."""

    trace: Trace
    confidence: float | None = None

    @property
    def program(self) -> str:
        return self.trace.text

    @property
    def value(self) -> Value:
        return self.trace.value

    @property
    def display(self) -> str:
        return self.trace.display

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.trace.sources

    def to_dict(self) -> AlternativeDict:
        return {**_workings(self.trace), "confidence": _plain(self.confidence)}

    def __repr__(self) -> str:
        return f"<Alternative {self.display!r} by {self.program}>"


@dataclass(frozen=True, repr=False)
class Answer:
    """A result with its workings, or the reason why there is none.

    Unless the status is "answered", `trace` and all that comes from it is None or empty. The best
    reading of an "unsure" answer is its first alternative.
    """

    status: Status
    trace: Trace | None = None
    confidence: float | None = None
    """The probability of being right. None from `execute`."""
    reason: str | None = None
    alternatives: tuple[Alternative, ...] = ()
    question: str | None = None
    notes: tuple[str, ...] = ()
    """What was assumed, and what the trace warns of."""
    document: Document | None = field(default=None, compare=False)
    evidence: Evidence = ()
    """What was retrieved, with scores, the best first."""
    periods: tuple[Period, ...] = ()
    """Those that the best reading is about: a quarter, though it was worked out from a year."""
    turns: tuple["Turn", ...] = field(default=(), compare=False)
    """The conversation up to and with this question, which a follow-up builds on."""

    @classmethod
    def answered(
        cls,
        trace: Trace,
        confidence: float | None = None,
        *,
        alternatives: Iterable[Alternative] = (),
        question: str | None = None,
        notes: Iterable[str] = (),
        evidence: Sequence[tuple[Reference, float]] = (),
    ) -> "Answer":
        return cls(
            "answered",
            trace,
            confidence,
            alternatives=tuple(alternatives),
            question=question,
            notes=(*notes, *trace.notes),
            document=trace.document,
            evidence=tuple(evidence),
        )

    @classmethod
    def unsure(
        cls,
        trace: Trace,
        confidence: float,
        reason: str,
        *,
        alternatives: Iterable[Alternative] = (),
        question: str | None = None,
        notes: Iterable[str] = (),
        evidence: Sequence[tuple[Reference, float]] = (),
    ) -> "Answer":
        """`trace`, the best reading, goes before the other alternatives."""
        readings = (Alternative(trace, confidence), *alternatives)
        return cls(
            "unsure",
            None,
            confidence,
            reason,
            readings,
            question,
            tuple(notes),
            trace.document,
            tuple(evidence),
        )

    @classmethod
    def judged(
        cls, trace: Trace, confidence: float, threshold: float, notes: Iterable[str] = ()
    ) -> "Answer":
        if confidence >= threshold:
            return cls.answered(trace, confidence, notes=notes)
        reason = f"The best reading is under the confidence threshold of {threshold:.0%}."
        return cls.unsure(trace, confidence, reason, notes=notes)

    @classmethod
    def not_found(
        cls,
        reason: str,
        document: Document | None = None,
        *,
        confidence: float | None = None,
        alternatives: Iterable[Alternative] = (),
        question: str | None = None,
        notes: Iterable[str] = (),
        evidence: Sequence[tuple[Reference, float]] = (),
    ) -> "Answer":
        return cls(
            "not_found",
            None,
            confidence,
            reason,
            tuple(alternatives),
            question,
            tuple(notes),
            document,
            tuple(evidence),
        )

    @property
    def value(self) -> Value | None:
        """An exact number in the printed scale, yes or no, a label, or a tuple of these."""
        return self.trace.value if self.trace else None

    @property
    def amount(self) -> float | None:
        """The number with its scale applied: 4.68e9 for $4,680 million, and 0.05 for 5%."""
        return _amount(self.trace)

    @property
    def labels(self) -> tuple[str, ...] | None:
        """For a list, the name of each member of `value`."""
        return self.trace.labels if self.trace else None

    @property
    def scale(self) -> Fraction | None:
        """`value * scale` is the true amount. None where nothing says."""
        return self.trace.scale if self.trace else None

    @property
    def unit(self) -> str | None:
        return self.trace.unit if self.trace else None

    @property
    def display(self) -> str | None:
        return self.trace.display if self.trace else None

    @property
    def program(self) -> str | None:
        """With values: ``subtract(946, 811), divide(#0, 811)``. The tree is `trace.program`."""
        return self.trace.text if self.trace else None

    @property
    def reference_program(self) -> str | None:
        """With places: ``subtract(T1!B3, T1!C3), divide(#0, T1!C3)``."""
        return self.trace.reference_text if self.trace else None

    @property
    def steps(self) -> tuple[TracedStep, ...]:
        return self.trace.steps if self.trace else ()

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.trace.sources if self.trace else ()

    def to_dict(self) -> AnswerDict:
        """Only what `json.dumps` takes."""
        return {
            "status": self.status,
            "question": self.question,
            **_workings(self.trace),
            "confidence": _plain(self.confidence),
            "reason": self.reason,
            "notes": list(self.notes),
            "alternatives": [alternative.to_dict() for alternative in self.alternatives],
            "evidence": [
                {"reference": operand_text(reference), "score": float(score)}
                for reference, score in self.evidence
            ],
        }

    def __str__(self) -> str:
        if self.trace:
            return self.trace.display
        return f"{'Unsure' if self.status == 'unsure' else 'Not found'}: {self.reason}"

    def __repr__(self) -> str:
        if self.trace is None:
            return f"<Answer {self.status}: {self.reason!r}>"
        confidence = "" if self.confidence is None else f", confidence {self.confidence:.2f}"
        return f"<Answer {self.display!r} by {self.program}{confidence}>"

    def _repr_html_(self) -> str:
        from crossfoot.explain.page import render

        return render(self)


def execute(
    program: str | Program, document: Document | None = None, *, strict: bool = False
) -> Answer:
    """Run a program, with no model. `strict` refuses any literal found nowhere in the document.

    >>> execute("subtract(946, 811), divide(#0, 811)").display
    '16.65%'
    """
    if not isinstance(program, str | Program):
        raise CrossfootError(f"A program is text, not {type(program).__name__}. Write 'add(1, 2)'.")
    if not isinstance(document, Document | None):
        raise CrossfootError(
            f"execute takes a Document, not {type(document).__name__}. Use crossfoot.read(path)."
        )
    tree = parse(program) if isinstance(program, str) else program
    return Answer.answered(run(tree, document, strict=strict))


def _plain(probability: float | None) -> float | None:
    """A model's scores are NumPy floats, which `json.dumps` refuses."""
    return None if probability is None else float(probability)


def _amount(trace: Trace | None) -> float | None:
    if trace is None or not isinstance(trace.value, Fraction):
        return None
    amount = trace.value * (trace.scale or 1)
    return float(amount) if abs(amount) <= sys.float_info.max else None


def _workings(trace: Trace | None) -> WorkingsDict:
    return {
        "value": json_value(trace.value) if trace else None,
        "labels": json_value(trace.labels) if trace else None,
        "amount": _amount(trace),
        "scale": json_value(trace.scale) if trace else None,
        "unit": trace.unit if trace else None,
        "display": trace.display if trace else None,
        "program": trace.text if trace else None,
        "reference_program": trace.reference_text if trace else None,
        "steps": [step.to_dict() for step in trace.steps] if trace else [],
        "sources": [source.to_dict() for source in trace.sources] if trace else [],
    }
