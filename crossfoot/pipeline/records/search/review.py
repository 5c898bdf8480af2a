"""A program that the search found, set against its question: what bars it from being the answer.

The ranker prefers programs that use what is named, but a preference is not enough for an answer.
"""

from collections.abc import Iterator
from dataclasses import replace

from crossfoot.document.model import Document
from crossfoot.executor.terms import leaves, parts
from crossfoot.executor.trace import Trace
from crossfoot.grammar.syntax import RangeRef, Text
from crossfoot.pipeline.objections import Review
from crossfoot.pipeline.records import adding, cues
from crossfoot.pipeline.records.nature import (
    ADDING,
    EMPTY,
    Nature,
    gaps_in,
    nature_of,
    scenario_column,
)
from crossfoot.pipeline.records.search.asked import Asked
from crossfoot.pipeline.records.search.candidates import Candidate
from crossfoot.pipeline.records.search.conditions import NEGATING
from crossfoot.pipeline.records.search.sheet import bits
from crossfoot.pipeline.records.timing import Clock
from crossfoot.question.frame import Frame
from crossfoot.question.periods import Kind
from crossfoot.question.task import Answer, Task
from crossfoot.question.words import stems

_QUOTIENTS = stems("percent ratio growth")


class SearchReview(Review):
    def __init__(
        self,
        document: Document,
        frame: Frame,
        trace: Trace,
        asked: Asked,
        candidate: Candidate,
        refusal: str | None,
    ) -> None:
        """`refusal` is why the planner has no answer, where it gave a reason."""
        super().__init__(document, frame, replace(trace, steps=()), None)
        self.trace, self._asked, self._candidate, self._refusal = trace, asked, candidate, refusal
        self._done = {step.operation for step in trace.steps}

    def _objections(self) -> Iterator[str | None]:
        asked = self._asked
        yield self._refusal
        if self.frame.task.answer is Answer.PROSE or self.frame.defining:
            yield "The question asks for more than rows can be kept and added for."
        # A wrong program gives the right yes or no half the time, so answers cannot teach these.
        is_truth = asked.at(0) in cues.AUXILIARIES and not asked.has(frozenset({"or", "you"}))
        if is_truth or isinstance(self.trace.value, bool):
            yield "No reading settles this with a yes or a no. Ask for the figure."
        for words in self._unused_words():
            yield f'No reading makes use of "{words}".'
        yield self._wrong_unit()
        yield self._passed_over()
        yield from self._unlike()

    def _unused_words(self) -> Iterator[str]:
        asked, used = self._asked, self._candidate.words
        named = [link.words for link in asked.links if link.manner in ("exact", "loose")]
        named = [own for own in named if own & asked.content]
        named += [own.words for own in asked.numerals if own.value != 1 or own.manner == "digits"]
        named += self._named_columns()
        periods = (p for p in asked.question.periods if p.kind is Kind.NAMED)
        named += [asked.within(p.start, p.end) for p in periods if p.when.month or p.when.quarter]
        yield from (asked.text(own) for own in named if own and not own & used)
        free = [n for n in bits(~used & (1 << len(asked.words)) - 1) if asked.at(n - 1) != "at"]
        said = [(asked.at(n), asked.text(1 << n)) for n in free]
        yield from cues.undone(said, self._done, Task())
        tests = {each.operation for each in self._candidate.choice.conditions}
        is_negated = not tests.isdisjoint({"drop", "blank", "keep 0", "at_most", "at_least"})
        is_either = not tests.isdisjoint({"either", "drop", "at_most", "at_least"})
        for stem, word in said:
            is_lost = (stem in NEGATING and not is_negated) or (stem == "or" and not is_either)
            if is_lost or stem in _QUOTIENTS:
                yield word

    def _named_columns(self) -> Iterator[int]:
        """But for those that only say what the rows are, as "games" does beside a column "Game"."""
        for column, words in self._asked.names.items():
            is_a_key = column.variety == "unique" and nature_of(column.field) is Nature.NAME
            if self._asked.coverage[column] == 1 and not (is_a_key or column.name <= EMPTY):
                yield words

    def _passed_over(self) -> str | None:
        """A member that has no figure or no date might have changed the result."""
        columns = {own.field.index: own for own in self._asked.sheet.columns}
        stated = {m for c in self._candidate.choice.conditions for m in c.filters[-1].operands}
        for step in parts(self._candidate.result.term()):
            taken, matches = next(leaves(step)), step.operands[1:]
            if step.operation == "drop" and isinstance(taken, RangeRef) and taken.columns:
                own = columns[taken.columns[0]]
                gaps = {"", *gaps_in(own.field, adding="sum" in self._done)}
                texts = (m.text for m in matches if isinstance(m, Text) and m not in stated)
                if lost := [text for text in texts if text not in gaps]:
                    return f'"{own.field.name}" has "{lost[0][:40]}", which cannot be compared.'
        return None

    def _unlike(self) -> Iterator[str | None]:
        records, gathered = self._asked.sheet.records, adding.gathered_in(self.trace)
        clock, scenarios = (
            Clock(records, self.document.facts.calendar, ()),
            scenario_column(records),
        )
        yield adding.mixture(gathered, ())
        for operation, rows in gathered:
            if operation in ("sum", "average") and scenarios and adding.differ(scenarios, rows):
                yield f'The rows differ in "{scenarios.name}". Ask about one at a time.'
            if operation == "sum":
                nature = nature_of(rows.column)
                adds = nature is Nature.FLOW or (nature is Nature.PRICE and self._asked.has(ADDING))
                yield adding.overlap(rows, clock)
                yield adding.unaddable(rows, nature, clock, adds=adds)
