"""One way of linking a question to some records, sorted into what is measured and what is kept."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from crossfoot.document.model import Document, Figure
from crossfoot.grammar.syntax import Number
from crossfoot.pipeline.records.filters import Filter, Filters, Refusal, keeping
from crossfoot.pipeline.records.mentions import Mention, Said
from crossfoot.pipeline.records.nature import (
    ACTUAL,
    ADDING,
    ADVERSE,
    COSTS,
    FAVOURABLE,
    INCOME,
    LEFT,
    Nature,
    flag_text,
    gaps_in,
    is_flag,
    name_of,
    nature_of,
)
from crossfoot.pipeline.records.timing import UNITS, Clock
from crossfoot.question.analysis import literal
from crossfoot.question.periods import Kind
from crossfoot.question.roles import Role
from crossfoot.question.task import (
    Answer,
    Gather,
    Join,
    Lean,
    Manner,
    Move,
    Task,
    Test,
    Within,
)
from crossfoot.question.words import stems
from crossfoot.records.model import Field, Records, Type

NEGATING = frozenset({"not", "no", "non", "never", "without", "didn", "isn", "aren", "don", "wasn"})
ORDERING = stems("first last next previous before after earliest latest above below top bottom")
ORDERING |= stems("recent recently")
_EXCEPTING = stems("except excluding excl besides")
_MEASURING = (Role.MEASURE, Role.BASE, Role.TESTED, Role.ROWS, Role.NOUN, Role.ASKING)
_EMPTY = ADDING | ACTUAL | ADVERSE | FAVOURABLE | LEFT
_EMPTY |= stems("number amount count value rows records entries all one figure per")
_EMPTY |= stems("table chart list listed data dataset file sheet column recent recently")
"""Words that a name may take in without meaning any more."""
_BOUNDS = {Test.BEYOND: ("above", "below"), Test.REACHES: ("at_least", "at_most")}


class Request:
    """Raises a `Refusal` if some constraint of the question has no part in it."""

    def __init__(
        self, said: Said, records: Records, cover: Sequence[Mention], document: Document
    ) -> None:
        self.said, self.records, self.cover = said, records, cover
        self.task = _coherent(said.frame.task)
        self.marks = {"overruled"} if self.task != said.frame.task else set()
        self.values = [mention for mention in cover if mention.values]
        valued = {mention.field for mention in self.values}
        self.names = [m for m in cover if not m.values and m.field not in valued]
        self._used = set().union(*(mention.words for mention in cover))
        self.clock = Clock(records, document.facts.calendar, [m.field for m in self.names])
        table = records.table
        around = (table.title, table.lead, *table.headings, PurePath(document.name).stem)
        self._context = stems(" ".join(around).replace("_", " "))
        self._known = self._context.union(*map(name_of, records.fields))
        if said.has(ADVERSE | FAVOURABLE):
            self._judge_variance()
        self._periods(document)
        self.conditions: Filters = (*self._equalities(), *self._flags())
        self.tested, self.figures = self._tested(), self._figures()
        self._negations()
        self.unlinked = [
            n
            for n in range(len(said.words))
            if n not in self._used and said.words[n].stem not in _EMPTY | UNITS.keys()
            if said.names(n) or (said.words[n].stem.isdigit() and not self._is_ranked(n))
        ]
        self.unlinked = [n for n in self.unlinked if said.words[n].stem not in ORDERING]
        self.foreign = [n for n in self.unlinked if said.words[n].stem not in self._known]
        if strays := [n for n in self.foreign if self._narrows(n)]:
            raise Refusal(f'No row or column of T{table.number} has "{self.phrase(strays)}".')

    @property
    def numbers(self) -> list[Mention]:
        """The columns of figures that it names, but for those that merely ask."""
        own = [m for m in self.names if m.field.type is Type.NUMBER and not self._is_noun(m)]
        firm = [m for m in own if any(map(self.said.names, m.words))] or own
        # The "exports" of "beef exports" is no mention of "total exports".
        whole = [m for m in firm if m.coverage == 1]
        beside = {n + side for m in whole for n in m.words for side in (-1, 1)}
        is_single = whole and not (
            self.task.join or self.said.frame.figures or self.said.frame.tested
        )
        return _once(m for m in firm if m in whole or not (is_single or m.words & beside))

    @property
    def nouns(self) -> list[Mention]:
        """The columns that it names to group or to answer by, the likeliest first."""
        own = [m for m in self.names if m.field.type is not Type.NUMBER or self._is_noun(m)]
        # A date that is named only says which dates the periods are of.
        is_dating = self.periods and self.task.answer is not Answer.LABEL
        own = [m for m in own if not (is_dating and m.field in self.clock.fields)]
        # "Orders", beside a column "Order ID", only says what the rows are.
        is_named = self.task.answer in (Answer.LABEL, Answer.LIST)
        own = [m for m in own if is_named or m.coverage == 1 or m.field.repeats]
        return _once(sorted(own, key=lambda m: not self.said.plays(m, Role.NOUN)))

    @property
    def unit(self) -> str | None:
        """The "month" of "sales by month"."""
        named = {n for m in self.cover if m.field not in self.clock.fields for n in m.words}
        own = (w.stem for n, w in enumerate(self.said.words) if n not in named | self.dated)
        return next((UNITS[stem] for stem in own if stem in UNITS), None)

    @property
    def accounted(self) -> set[int]:
        """The words that say how to test, rank or date, and have been taken so."""
        said, task = self.said, self.task
        own = {n for n, role in enumerate(said.roles) if role in (Role.PERIOD, Role.BASE_PERIOD)}
        taken = {"abov", "below", "than"} if task.test or task.join or task.move else set()
        taken |= {"top", "bottom"} if task.gather and self.numbers else set()
        taken |= {"different"} if task.gather is Gather.DISTINCT else set()
        taken |= {"other", "than"} if self.dropped else set()
        taken |= {"befor", "after"} if self.periods else set()
        words = {n for n, word in enumerate(said.words) if word.stem in taken}
        return words | (own if self.periods else set())

    def filters(self, values: Iterable[Mention] | None = None) -> Filters:
        """Values of one column are alternatives, and those of different columns all hold."""
        wanted: dict[tuple[Field, bool], list[str]] = {}
        for mention in self.values if values is None else values:
            wanted.setdefault((mention.field, mention in self.dropped), []).extend(mention.values)
        return tuple(
            keeping(field, list(dict.fromkeys(texts)), "drop" if dropped else "keep")
            for (field, dropped), texts in wanted.items()
        )

    def bounds(self, field: Field) -> Filters:
        """The question's figures, as conditions on a column."""
        gaps = gaps_in(field, adding=False) if field.type is Type.NUMBER else []
        own = tuple(Filter(field, operation, (figure,)) for operation, figure in self.tests())
        return (keeping(field, gaps, "drop"),) * bool(gaps and own) + own

    def tests(self) -> list[tuple[str, Number]]:
        test, figures = self.task.test, list(map(literal, self.figures))
        if len(figures) != (2 if test is Test.BETWEEN else len(figures[:1])):
            raise Refusal("Ask with one condition on figures, or with one range of them.")
        if test is Test.BETWEEN:
            return [("at_least", figures[0]), ("at_most", figures[1])]
        operation = _BOUNDS[test][self.task.lean is Lean.LOW] if test in _BOUNDS else "keep"
        return [(operation, figure) for figure in figures]

    def phrase(self, positions: Sequence[int]) -> str:
        run = [n for count, n in enumerate(positions) if n == positions[0] + count]
        return self.said.text(run)

    def _judge_variance(self) -> None:
        """Over the plan is adverse for costs, and under it for income."""
        is_cost = bool(self._known & (COSTS | stems("department centre")))
        if is_cost == bool(self._known & INCOME) or self.task.lean is Lean.LOW:
            raise Refusal(
                "Nothing says if these are costs or income. Ask for over or under budget."
            )
        lean = Lean.HIGH if is_cost == self.said.has(ADVERSE) else Lean.LOW
        join = Join.VERSUS if self.task.answer is Answer.TRUTH else Join.DIFFERENCE
        is_listed = self.task.gather in (Gather.LABELS, Gather.COUNT)
        self.task = self.task._replace(lean=lean, join=join, test=Test(is_listed))
        self.names = [mention for mention in self.names if mention.field.type is not Type.NUMBER]

    def _is_noun(self, mention: Mention) -> bool:
        """A number that names its row is no measure, unless it is ranked or tested as one."""
        said = self.said
        if nature_of(mention.field) is not Nature.NAME:
            return False
        others = (m for m in self.names if m.field.type is Type.NUMBER)
        is_alone = all(nature_of(other.field) is Nature.NAME for other in others)
        is_ranked = self.task.gather in (Gather.EXTREME, Gather.WHICH, Gather.AVERAGE)
        is_measure = mention.is_exact and said.plays(mention, Role.MEASURE, Role.TESTED)
        return not (is_measure and (self._own_figures() or (is_ranked and is_alone)))

    @property
    def _counts(self) -> bool:
        task = self.task
        is_counted = task.manner is Manner.COUNTED or task.within is Within.COUNT
        return is_counted or task.gather in (Gather.COUNT, Gather.DISTINCT)

    def _is_ranked(self, position: int) -> bool:
        return self.said.roles[position] is Role.RANK

    def _narrows(self, position: int) -> bool:
        """Whether a word that links to nothing must have been meant to keep some rows."""
        said, word = self.said, self.said.words[position]
        is_proper = position > 0 and said.text([position]).istitle()
        is_proper = is_proper and not said.frame.question.text.istitle()
        return said.roles[position] not in _MEASURING or is_proper or word.stem[0].isdigit()

    def _periods(self, document: Document) -> None:
        said, table = self.said, self.records.table
        self.periods, self.step = [], None
        self.dated: set[int] = set()
        for period in said.frame.question.periods:
            own, when = said.within(period.start, period.end), period.when
            is_bare = period.kind is Kind.NAMED and when.months in (3, 12) and not period.count
            if own & self._used or (is_bare and not (when.year or when.quarter or when.month)):
                self._used |= own
                continue
            self._used |= own
            if period.kind is Kind.LATEST and said.words[max(own)].stem in ("latest", "recent"):
                self.marks.add("latest")
                continue
            self.dated |= own
            if period.kind in (Kind.YEAR_BEFORE, Kind.QUARTER_BEFORE) and self.task.move:
                self.step = period.kind
            elif period.kind is Kind.LATEST and said.frame.question.said(period).lower() == "since":
                continue
            elif self.clock.fields:
                self.periods.append(period)
            elif not all(said.words[n].stem in self._context for n in own if said.words[n].content):
                words = said.frame.question.said(period)
                raise Refusal(f'The rows of T{table.number} have no dates to find "{words}" by.')
        for span in said.frame.said(Role.PERIOD, Role.BASE_PERIOD):
            own = said.within(span.start, span.end)
            left = [n for n in own - self._used if said.words[n].content]
            if left and not own & self._used and not all(said.words[n].stem in UNITS for n in left):
                self.marks.add("unread period")
                if any(said.words[n].stem not in ORDERING for n in left):
                    raise Refusal(f'"{span.text}" is no period that rows can be kept by.')

    def _equalities(self) -> Iterable[Filter]:
        """The 10006 of "order 10006"."""
        said = self.said
        is_tested = self.task.test in (Test.BEYOND, Test.REACHES, Test.BETWEEN)
        is_tested = is_tested or self.task.answer is Answer.TRUTH
        for n, word in enumerate(said.words):
            is_bound = is_tested and said.roles[n] is Role.FIGURE
            if n in self._used or not word.stem.isdigit() or is_bound or self._is_ranked(n):
                continue
            numbered = [m for m in self.names if m.field.type is Type.NUMBER]
            named = [m for m in numbered if max(m.words) == n - 1]
            fields = [m.field for m in named] or [
                field
                for field in self.records.of_type(Type.NUMBER)
                if said.roles[n] is not Role.FIGURE and nature_of(field) is Nature.NAME
                if word.stem in field.texts
            ]
            if len(fields) == 1:
                self._used.add(n)
                self.marks.add("equality")
                self.names = [m for m in self.names if m.field is not fields[0]]
                yield Filter(fields[0], "keep", (Number(word.stem),))

    def _flags(self) -> Iterable[Filter]:
        """To name a column of yes and no is to ask for its yes."""
        for mention in [m for m in self.names if is_flag(m.field)]:
            is_grouped = self.task.gather in (Gather.EACH, Gather.WHICH, Gather.DISTINCT)
            is_figure = (
                mention.field.type is Type.NUMBER and not self._counts and not self.task.join
            )
            if is_figure or (is_grouped and self.said.plays(mention, Role.NOUN)):
                continue
            wanted = not (self._is_negated(mention) or self.said.plays(mention, Role.EXCLUDED))
            if text := flag_text(mention.field, wanted):
                self.names.remove(mention)
                self.marks.add("flag")
                yield keeping(mention.field, [text])

    def _is_negated(self, mention: Mention) -> bool:
        first = min(mention.words)
        before = [n for n in range(max(first - 4, 0), first) if n not in self._used]
        stem_at = {n: self.said.words[n].stem for n in before}
        found = [n for n, stem in stem_at.items() if stem in NEGATING | _EXCEPTING]
        is_of_all = any(word.stem in ("all", "every") for word in self.said.words[:first])
        found += [first - 1] * (is_of_all and stem_at.get(first - 1) == "but")
        found = [n for n in found if stem_at[n] != "no" or n == first - 1]
        self._used.update(found)
        return bool(found)

    def _negations(self) -> None:
        said = self.said
        self.dropped = [
            m for m in self.values if self._is_negated(m) | said.plays(m, Role.EXCLUDED)
        ]
        left = [n for n, w in enumerate(said.words) if w.stem in NEGATING and n not in self._used]
        # "No more than 5" is the frame's to read, and "no. of orders" negates nothing.
        beside = {n: {w.stem for w in said.words[max(n - 1, 0) : n + 2]} for n in left}
        left = [n for n in left if not beside[n] & {"of", "or"}]
        if left and not (self.figures or self.dropped):
            raise Refusal(f'No reading makes use of "{said.text(left[:1])}".')
        if left and self.figures:
            self.marks.add("negated")
        excluded = [m for m in self.names if said.plays(m, Role.EXCLUDED)]
        if excluded and not self.dropped:
            raise Refusal(f'No reading leaves out "{said.text(excluded[0].words)}".')

    def _own_figures(self) -> list[Figure]:
        said = self.said
        return [f for f in said.frame.figures if not said.within(f.start, f.end) & self._used]

    def _figures(self) -> list[Figure]:
        figures = self._own_figures()
        for figure in figures:
            self._used |= self.said.within(figure.start, figure.end)
        return figures

    def _tested(self) -> Mention | None:
        """The column that a condition is on, or that picks the row."""
        said, numbers = self.said, self.numbers
        named = [mention for mention in numbers if said.plays(mention, Role.TESTED)]
        if figures := self._own_figures():
            at = min(said.within(figures[0].start, figures[0].end), default=0)
            # "Salary above 500", or else "above 500 points".
            near = sorted(numbers, key=lambda m: (min(m.words) > at + 1, abs(max(m.words) - at)))
            return next(iter(named or near), None)
        is_plain = self.task.join is Join.ONE and self.task.move is Move.LEVEL
        if len(numbers) == 2 and is_plain and self.task.gather in (Gather.EXTREME, Gather.WHICH):
            return next(iter(named or numbers[1:]))
        return None


def _coherent(task: Task) -> Task:
    """The frame's choices are made one by one, and the kind of answer may not fit the rest."""
    if task.gather in (Gather.COUNT, Gather.DISTINCT) and task.answer is Answer.LABEL:
        return task._replace(answer=Answer.NUMBER)
    if task.gather is Gather.WHICH and task.answer is Answer.NUMBER:
        return task._replace(gather=Gather.EXTREME)
    if task.gather is Gather.EXTREME and task.answer is Answer.LABEL:
        return task._replace(gather=Gather.WHICH)
    return task


def _once(mentions: Iterable[Mention]) -> list[Mention]:
    found: dict[Field, Mention] = {}
    for mention in mentions:
        found.setdefault(mention.field, mention)
    return list(found.values())
