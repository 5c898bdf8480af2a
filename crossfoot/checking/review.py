"""What `check` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from crossfoot.document.model import Document, Table
from crossfoot.executor.trace import Source, Trace, json_value
from crossfoot.explain.review_words import claims_headline, headline
from crossfoot.pipeline.result import Answer

FORMAT_VERSION = 1

Record = dict[str, Any]
Verdict = Literal["agrees", "differs", "unknown"]


@dataclass(frozen=True, repr=False)
class Finding:
    """One cause, with all that fails because of it."""

    kind: str
    message: str
    figure: Source
    """The total, change or percentage that fails. `printed` and `expected` are in its scale."""
    expected: Fraction
    places: tuple[Source, ...]
    """The likeliest culprit first."""
    workings: tuple[tuple[Source, Trace], ...]
    """Each figure that fails, and the program that should give it. The first gives `expected`."""
    correction: Fraction | None = None
    """What the first of `places` would have to be. None if nothing singles it out."""
    slip: str | None = None
    """What would turn `correction` into the printed figure, such as "swapped digits"."""

    @property
    def printed(self) -> Fraction:
        return self.figure.item.value or Fraction(0)

    @property
    def difference(self) -> Fraction:
        return self.printed - self.expected

    @property
    def program(self) -> str:
        return self.workings[0][1].text

    def to_dict(self) -> Record:
        return {
            "kind": self.kind,
            "message": self.message,
            "reference": self.figure.name,
            "printed": json_value(self.printed),
            "expected": json_value(self.expected),
            "difference": json_value(self.difference),
            "unit": self.figure.item.unit,
            "scale": json_value(self.figure.item.scale),
            "program": self.program,
            "reference_program": self.workings[0][1].reference_text,
            "correction": json_value(self.correction),
            "slip": self.slip,
            "places": [place.to_dict() for place in self.places],
            "also_fails": [
                {"reference": figure.name, "reference_program": trace.reference_text}
                for figure, trace in self.workings[1:]
            ],
        }

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        return f"<Finding {self.kind}: {self.message!r}>"


@dataclass(frozen=True, repr=False)
class Claim:
    """One figure of a memo, set against its reports."""

    sentence: str
    """For a cell, its headers."""
    source: Source | None
    """Where the memo prints it. None for a bare "rose" or "fell"."""
    verdict: Verdict
    answer: Answer
    """What the reports give, with the workings; or why they give nothing."""

    @property
    def figure(self) -> str | None:
        return self.source.item.raw if self.source else None

    def to_dict(self) -> Record:
        return {
            "sentence": self.sentence,
            "figure": self.figure,
            "verdict": self.verdict,
            "answer": self.answer.to_dict(),
            "source": self.source.to_dict() if self.source else None,
        }

    def __repr__(self) -> str:
        return f"<Claim {self.figure or self.sentence!r} {self.verdict}>"


@dataclass(frozen=True)
class Coverage:
    relations: Mapping[str, int]
    """How many of each kind held or failed."""
    figures: int
    """In the tables, but for nils and for long records."""
    figures_checked: int
    unchecked_tables: tuple[Table, ...] = field(repr=False)
    """Those with figures, of which none could be checked."""
    unchecked_totals: tuple[Source, ...] = field(repr=False)
    """In the other tables, the totals whose parts are not known."""

    def __add__(self, other: "Coverage") -> "Coverage":
        return Coverage(
            {kind: count + other.relations[kind] for kind, count in self.relations.items()},
            self.figures + other.figures,
            self.figures_checked + other.figures_checked,
            self.unchecked_tables + other.unchecked_tables,
            self.unchecked_totals + other.unchecked_totals,
        )

    def to_dict(self) -> Record:
        return {
            "relations": dict(self.relations),
            "figures": self.figures,
            "figures_checked": self.figures_checked,
            "unchecked_tables": [
                {"table": table.number, "title": table.title} for table in self.unchecked_tables
            ],
            "unchecked_totals": [total.name for total in self.unchecked_totals],
        }


@dataclass(frozen=True, repr=False)
class Review:
    document: Document
    findings: tuple[Finding, ...]
    coverage: Coverage
    claims: tuple[Claim, ...] | None = None
    """None unless it was checked against reports."""

    @property
    def is_empty(self) -> bool:
        """Whether nothing at all could be settled."""
        return not self.checked and all(each.verdict == "unknown" for each in self.claims or ())

    @property
    def found_something(self) -> bool:
        return bool(self.findings) or any(each.verdict == "differs" for each in self.claims or ())

    @property
    def checked(self) -> int:
        """How many relations held or failed."""
        return sum(self.coverage.relations.values())

    def to_dict(self) -> Record:
        """Only what `json.dumps` takes."""
        claims = {} if self.claims is None else {"claims": [c.to_dict() for c in self.claims]}
        return {
            "version": FORMAT_VERSION,
            "file": self.document.name or None,
            "checked": self.checked,
            "findings": [finding.to_dict() for finding in self.findings],
            "coverage": self.coverage.to_dict(),
            **claims,
        }

    def __str__(self) -> str:
        own = headline(len(self.findings), self.checked)
        if self.claims is None:
            return own
        verdicts = claims_headline([claim.verdict for claim in self.claims])
        return f"{verdicts}. {own} of its own figures" if self.findings else verdicts

    def __repr__(self) -> str:
        return f"<Review {self}>"

    def _repr_html_(self) -> str:
        from crossfoot.explain.review_page import render

        return render(self)
