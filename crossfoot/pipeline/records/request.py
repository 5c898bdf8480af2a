"""One way of linking a question to some records, sorted into what is measured and what is kept."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from crossfoot.document.model import Document, Figure
from crossfoot.grammar.syntax import Number
from crossfoot.pipeline.records import cues
from crossfoot.pipeline.records.filters import Filter, Filters, Refusal, keeping
from crossfoot.pipeline.records.mentions import Mention, Said
from crossfoot.pipeline.records.nature import (
    ADVERSE,
    COSTS,
    EMPTY,
    FAVOURABLE,
    INCOME,
    Nature,
    flag_text,
    is_flag,
    name_of,
    nature_of,
)
from crossfoot.pipeline.records.timing import UNITS, Clock
from crossfoot.question.analysis import literal
from crossfoot.question.periods import AskedPeriod, Kind
from crossfoot.question.roles import Role
from crossfoot.question.task import Answer, Gather, Join, Lean, Manner, Move, Test, Within
from crossfoot.question.words import stems
from crossfoot.records.model import Field, Records, Type

ORDERING = stems("first last next previous before after earliest latest above below top bottom")
ORDERING |= stems("recent recently closing")
_NEGATING = frozenset(
    {"not", "no", "non", "never", "without", "didn", "isn", "aren", "don", "wasn"}
)
_EXCEPTING = stems("except excluding excl besides")
_OF_COLUMNS = re.compile(r"\b(?:many|(?:number|count) of) columns\b", re.IGNORECASE)
_RELATIVE = frozenset({"last", "this", "past", "previous", "current", "next"})
_MEASURING = (Role.MEASURE, Role.BASE, Role.TESTED, Role.ROWS, Role.NOUN, Role.ASKING)
_BOUNDS = {Test.BEYOND: ("above", "below"), Test.REACHES: ("at_least", "at_most")}


@dataclass(frozen=True)
class Bound:
    """A condition on figures."""

    operation: str
    figure: Number
    tested: Mention | None
    """The column beside it. With none, it is on what is measured."""


class Request:
    """Raises a `Refusal` if some constraint of the question has no part in it."""

    def __init__(
        self, said: Said, records: Records, cover: Sequence[Mention], document: Document
    ) -> None:
        self.said, self.records, self.cover, self.task = said, records, cover, said.frame.task
        self.marks: set[str] = set()
        self.values = [mention for mention in cover if mention.values]
        valued = {mention.field for mention in self.values}
        self.row_names = [mention for mention in cover if self._names_a_row(mention)]
        self.names = [
            m for m in cover if not (m.values or m.field in valued or m in self.row_names)
        ]
        self._used: set[int] = set().union(*(mention.words for mention in cover))
        named = [m.field for m in (*self.names[::-1], *self.row_names[::-1])]
        self.clock = Clock(records, document.facts.calendar, named)
        table = records.table
        around = (table.title, table.lead, *table.headings, PurePath(document.name).stem)
        self._context = stems(" ".join(around).replace("_", " "))
        self._known = self._context.union(*map(name_of, records.fields))
        self.periods: list[AskedPeriod] = []
        self.step: Kind | None = None
        self.bounds: list[Bound] = []
        if _OF_COLUMNS.search(said.frame.text):
            raise Refusal("No step counts columns. 'crossfoot show' lists them.")
        self._periods()
        compared = self._compared()
        self._correct_task()
        self.conditions: Filters = (*self._equalities(compared), *self._flags())
        self._bounds(compared)
        self._negations()
        self._alternatives()
        self.unlinked = [n for n in range(len(said.words)) if self._is_unlinked(n)]
        self.foreign = [n for n in self.unlinked if said.words[n].stem not in self._known]
        if strays := [n for n in self.foreign if self._narrows(n)]:
            raise Refusal(f'No row or column of T{table.number} has "{self.phrase(strays)}".')

    @property
    def free(self) -> list[tuple[str, str]]:
        """The stem and the text of each word that is no part of a name, a period or a condition."""
        words = enumerate(self.said.words)
        return [(word.stem, self.said.text([n])) for n, word in words if n not in self._used]

    @property
    def is_exact(self) -> bool:
        return all(mention.is_exact for mention in self.cover if mention not in self.row_names)

    def has(self, wanted: frozenset[str]) -> bool:
        return any(stem in wanted for stem, _ in self.free)

    @property
    def numbers(self) -> list[Mention]:
        """The columns of figures that it names, but for those that merely ask."""
        own = [m for m in self.names if m.field.type is Type.NUMBER and not self._is_noun(m)]
        firm = [m for m in own if any(map(self.said.names, m.words))] or own
        # The "exports" of "beef exports" is no mention of "total exports".
        whole = [m for m in firm if m.coverage == 1]
        beside = {n + side for m in whole for n in m.words for side in (-1, 1)}
        frame = self.said.frame
        is_single = whole and not (self.task.join or frame.question.figures or frame.tested)
        return [m for m in firm if m in whole or not (is_single or m.words & beside)]

    @property
    def measured(self) -> list[Mention]:
        """Those of `numbers` that no condition is on, and that pick no row."""
        tested = {bound.tested for bound in self.bounds} | {self.picking}
        return _once(mention for mention in self.numbers if mention not in tested)

    @property
    def picking(self) -> Mention | None:
        """The column by which a row is picked, where the answer is from another."""
        tested, task = {bound.tested for bound in self.bounds}, self.task
        numbers = _once(mention for mention in self.numbers if mention not in tested)
        is_picked = task.gather in (Gather.EXTREME, Gather.WHICH, Gather.TOP_SUM)
        if len(numbers) != 2 or task.join or task.move or not is_picked:
            return None
        return next((m for m in numbers if self.said.plays(m, Role.TESTED)), numbers[1])

    @property
    def nouns(self) -> list[Mention]:
        """The columns that it names to group or to answer by, the likeliest first."""
        own = [m for m in self.names if m.field.type is not Type.NUMBER or self._is_noun(m)]
        # A date that is named only says which dates the periods are of.
        is_dating = self.periods and self.task.answer is not Answer.LABEL
        own = [m for m in own if not (is_dating and m.field in self.clock.fields)]
        return _once(sorted(own, key=lambda m: not self.said.plays(m, Role.NOUN)))

    @property
    def unit(self) -> str | None:
        """The "month" of "sales by month"."""
        named = {n for m in self.cover if m.field in self.clock.fields for n in m.words}
        left = (set(range(len(self.said.words))) - self._used) | named | self._bare
        own = (self.said.words[n].stem for n in sorted(left))
        return next((UNITS[stem] for stem in own if stem in UNITS), None)

    def filters(self, values: Iterable[Mention] | None = None) -> Filters:
        """Values of one column are alternatives, and those of different columns all hold."""
        wanted: dict[tuple[Field, bool], list[str]] = {}
        for mention in self.values if values is None else values:
            wanted.setdefault((mention.field, mention in self.dropped), []).extend(mention.values)
        return tuple(
            keeping(field, list(dict.fromkeys(texts)), "drop" if dropped else "keep")
            for (field, dropped), texts in wanted.items()
        )

    def phrase(self, positions: Sequence[int]) -> str:
        run = [n for count, n in enumerate(positions) if n == positions[0] + count]
        return self.said.text(run)

    def _names_a_row(self, mention: Mention) -> bool:
        """ "Orders", beside a column "Order ID" or "Order date", only says what the rows are."""
        field = mention.field
        if mention.values or mention.coverage == 1 or field.type is Type.TEXT:
            return False
        if field.type is Type.NUMBER:
            return nature_of(field) is Nature.NAME and not field.repeats
        return not any(self.said.words[n].stem in (*UNITS, "dat") for n in mention.words)

    def _is_noun(self, mention: Mention) -> bool:
        """A number that names its row is no measure, unless it is ranked or tested as one."""
        said = self.said
        if nature_of(mention.field) is not Nature.NAME:
            return False
        others = (m for m in self.names if m.field.type is Type.NUMBER)
        is_alone = all(nature_of(other.field) is Nature.NAME for other in others)
        is_ranked = self.task.gather in (Gather.EXTREME, Gather.WHICH, Gather.AVERAGE)
        is_measure = mention.is_exact and said.plays(mention, Role.MEASURE, Role.TESTED)
        return not (is_measure and (said.frame.figures or (is_ranked and is_alone)))

    def _is_unlinked(self, position: int) -> bool:
        stem = self.said.words[position].stem
        if position in self._used or stem in EMPTY | ORDERING | cues.NAMED or stem in UNITS:
            return False
        is_rank = self.said.roles[position] is Role.RANK
        return self.said.names(position) or (stem[0].isdigit() and not is_rank)

    def _narrows(self, position: int) -> bool:
        """Whether a word that links to nothing must have been meant to keep some rows."""
        said, word = self.said, self.said.words[position]
        is_proper = position > 0 and said.text([position]).istitle()
        is_proper = is_proper and not said.frame.question.text.istitle()
        return said.roles[position] not in _MEASURING or is_proper or word.stem[0].isdigit()

    def _correct_task(self) -> None:
        said, free = self.said, [stem for stem, _ in self.free]
        has_noun = bool(self.nouns or self.row_names or said.frame.said(Role.NOUN, Role.ROWS))
        self.task = cues.corrected(said, free, has_number=bool(self.numbers), has_noun=has_noun)
        if self.task[:-1] != said.frame.task[:-1]:
            self.marks.add("overruled")
        if said.has(ADVERSE | FAVOURABLE):
            self._judge_variance()
        if self.task.gather in (Gather.EXTREME, Gather.TOP_SUM) and self.is_of_a_row:
            gather = Gather.WHICH if self.task.gather is Gather.EXTREME else Gather.TOP
            self.task = self.task._replace(answer=Answer.LABEL, gather=gather)

    @property
    def is_of_a_row(self) -> bool:
        """As in "the city of the customer with the highest balance"."""
        words, nouns, numbers = self.said.words, self.nouns, self.numbers
        after = max(nouns[0].words) + 1 if nouns and numbers else len(words)
        return after < len(words) and words[after].stem == "of" and after < min(numbers[0].words)

    def _judge_variance(self) -> None:
        """Over the plan is adverse for costs, and under it for income."""
        is_cost = bool(self._known & (COSTS | stems("department centre")))
        if is_cost == bool(self._known & INCOME) or self.task.lean is Lean.LOW:
            raise Refusal("Nothing says if these are costs or income. Ask what is over budget.")
        lean = Lean.HIGH if is_cost == self.said.has(ADVERSE) else Lean.LOW
        join = Join.VERSUS if self.task.answer is Answer.TRUTH else Join.DIFFERENCE
        is_listed = self.task.gather in (Gather.LABELS, Gather.COUNT)
        self.task = self.task._replace(lean=lean, join=join, test=Test(is_listed))
        self.names = [mention for mention in self.names if mention.field.type is not Type.NUMBER]

    def _periods(self) -> None:
        said, question = self.said, self.said.frame.question
        self._bare: set[int] = set()
        for period in question.periods:
            own, when = said.within(period.start, period.end), period.when
            is_linked = bool(own & self._used)
            self._used |= own
            is_bare = period.kind is Kind.NAMED and when.months in (3, 12) and not period.count
            if is_linked or (is_bare and not (when.year or when.quarter or when.month)):
                self._bare |= set() if is_linked else own
            elif period.kind in (Kind.YEAR_BEFORE, Kind.QUARTER_BEFORE) and self.task.move:
                self.step = period.kind
            elif period.kind is Kind.LATEST and said.words[max(own)].stem in ORDERING:
                self._used -= own
                self.marks.add("latest")
            elif period.kind is Kind.LATEST and question.said(period).lower() == "since":
                continue
            elif self.clock.fields:
                self.periods.append(period)
                self._used |= {n for n in range(min(own) - 3, min(own)) if self._is_open_end(n)}
            elif not stems(question.said(period)) <= self._context:
                raise Refusal(f'The rows have no dates to find "{question.said(period)}" by.')
        for n, word in enumerate(said.words[1:], 1):
            is_unit = (word.stem in UNITS or word.stem == "week") and n not in self._used
            if (
                is_unit
                and said.words[n - 1].stem in _RELATIVE
                and self.task.answer is not Answer.LABEL
            ):
                raise Refusal(f'"{said.text([n - 1, n])}" depends on the day. Name its dates.')
        for span in said.frame.said(Role.PERIOD, Role.BASE_PERIOD):
            own = said.within(span.start, span.end)
            left = {said.words[n].stem for n in own if said.words[n].content} - UNITS.keys()
            if left - ORDERING and not own & self._used:
                raise Refusal(f'"{span.text}" is no period that rows can be kept by.')

    def _is_open_end(self, position: int) -> bool:
        return position >= 0 and self.said.words[position].stem in ("befor", "after")

    def _compared(self) -> list[tuple[Figure, str | None]]:
        """The question's own figures, each with the operation that the words beside it name."""
        said, found = self.said, []
        for figure in said.frame.question.figures:
            own = said.within(figure.start, figure.end)
            operation, words = cues.comparison(said, figure)
            is_rank = not operation and any(said.roles[n] is Role.RANK for n in own)
            if own and not (own & self._used or is_rank):
                found.append((figure, operation))
                self._used |= words
        return found

    def _equalities(self, compared: Sequence[tuple[Figure, str | None]]) -> Iterable[Filter]:
        """The 10006 of "order 10006"."""
        said, is_truth = self.said, self.task.answer is Answer.TRUTH
        is_tested = is_truth or (self.task.test and not any(each for _, each in compared))
        bounds = {n for f, each in compared if each for n in said.within(f.start, f.end)}
        for n, word in enumerate(said.words):
            is_figure = said.roles[n] is Role.FIGURE
            if n in self._used | bounds or not word.stem.isdigit() or said.roles[n] is Role.RANK:
                continue
            numbered = [m for m in (*self.names, *self.row_names) if m.field.type is Type.NUMBER]
            named = [m.field for m in numbered if max(m.words) == n - 1]
            fields = [f for f in named if nature_of(f) is Nature.NAME or not is_tested] or [
                field
                for field in self.records.of_type(Type.NUMBER)
                if not (is_figure or is_truth) and nature_of(field) is Nature.NAME
                if len(word.stem) > 2 and word.stem in field.texts
            ]
            if len(fields) == 1:
                self._used.add(n)
                self.marks.add("equality")
                self.names = [m for m in self.names if m.field is not fields[0]]
                yield Filter(fields[0], "keep", (Number(word.stem),))

    def _bounds(self, compared: Sequence[tuple[Figure, str | None]]) -> None:
        said, test, numbers = self.said, self.task.test, self.numbers
        own = [(f, each) for f, each in compared if not said.within(f.start, f.end) & self._used]
        for count, (figure, operation) in enumerate(own):
            words = said.within(figure.start, figure.end)
            if operation is None:
                self.marks.add("bound by the frame")
                if test is Test.BETWEEN and len(own) == 2:
                    operation = ("at_least", "at_most")[count]
                elif len(own) > 1:
                    raise Refusal(f'It is not clear how "{figure.raw}" is to be tested.')
                else:
                    operation = _BOUNDS[test][self.task.lean] if test in _BOUNDS else "keep"
            # "Salary above 500", or else "above 500 points".
            near = sorted(
                numbers,
                key=lambda m: (min(m.words) > max(words) + 1, abs(max(m.words) - min(words))),
            )
            near.sort(key=lambda m: not m.words & set(range(min(words) - 2, min(words))))
            self.bounds.append(Bound(operation, literal(figure), next(iter(near), None)))
            self._used |= words

    def _flags(self) -> Iterable[Filter]:
        """To name a column of yes and no is to ask for its yes."""
        task = self.task
        is_counted = task.manner is Manner.COUNTED or task.within is Within.COUNT or task.join
        for mention in [m for m in self.names if is_flag(m.field)]:
            is_grouped = task.gather in (Gather.EACH, Gather.WHICH, Gather.DISTINCT)
            is_figure = mention.field.type is Type.NUMBER and not is_counted
            if is_figure or (is_grouped and mention is next(iter(self.nouns), None)):
                continue
            wanted = not (self._is_negated(mention) or self.said.plays(mention, Role.EXCLUDED))
            if task.move is Move.LEVEL and (text := flag_text(mention.field, wanted)):
                self.names.remove(mention)
                self.marks.add("flag")
                yield keeping(mention.field, [text])

    def _is_negated(self, mention: Mention) -> bool:
        first, words = min(mention.words), self.said.words
        before = {n: words[n].stem for n in range(max(first - 4, 0), first) if n not in self._used}
        found = [n for n, stem in before.items() if stem in _NEGATING | _EXCEPTING]
        is_of_all = any(word.stem in ("all", "every") for word in words[:first])
        found += [first - 1] * (is_of_all and before.get(first - 1) == "but")
        found = [n for n in found if before[n] != "no" or n == first - 1]
        self._used.update(found)
        return bool(found)

    def _alternatives(self) -> None:
        """Filters only ever narrow, so "or" can join values of one column, but not two columns."""
        fields = {n: m.field for m in self.cover for n in m.words}
        is_kept = len({m.field for m in self.values}) + len(self.conditions) + len(self.bounds) > 1
        for n, word in enumerate(self.said.words):
            if word.stem == "or" and n not in self._used and is_kept:
                before = [fields[k] for k in range(max(n - 3, 0), n) if k in fields][-1:]
                after = [fields[k] for k in range(n + 1, n + 4) if k in fields][:1]
                if not before or before != after or before[0].type is Type.NUMBER:
                    raise Refusal('No reading makes use of "or". Ask about each condition alone.')

    def _negations(self) -> None:
        said = self.said
        self.dropped: list[Mention] = []
        for mention in self.values:
            # The second of "not in Leeds or York".
            last = self.dropped[-1] if self.dropped else None
            follows = (
                last and last.field is mention.field and min(mention.words) - max(last.words) < 4
            )
            if self._is_negated(mention) or said.plays(mention, Role.EXCLUDED) or follows:
                self.dropped.append(mention)
        left = [n for n, w in enumerate(said.words) if w.stem in _NEGATING and n not in self._used]
        # "No. of orders" and "yes or no" negate nothing.
        beside = {n: {w.stem for w in said.words[max(n - 1, 0) : n + 2]} for n in left}
        if left := [n for n in left if not beside[n] & {"of", "or"}]:
            raise Refusal(f'No reading makes use of "{said.text(left[:1])}".')
        excluded = [m for m in self.names if said.plays(m, Role.EXCLUDED)]
        if excluded and not self.dropped:
            raise Refusal(f'No reading leaves out "{said.text(excluded[0].words)}".')


def _once(mentions: Iterable[Mention]) -> list[Mention]:
    found: dict[Field, Mention] = {}
    for mention in mentions:
        found.setdefault(mention.field, mention)
    return list(found.values())
