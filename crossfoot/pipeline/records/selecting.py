"""The readings that a document's records give, and their place among the other readings."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from crossfoot.document.model import Cell, Document, Table
from crossfoot.executor import errors
from crossfoot.executor.terms import Term, program_of
from crossfoot.executor.trace import Trace
from crossfoot.grammar.errors import ProgramError, WrongKindError
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.features import Features
from crossfoot.pipeline.readings import Reading, result_of
from crossfoot.pipeline.records import cues
from crossfoot.pipeline.records.accounts import Accounts, AccountsReview, Bookkeeper, takes_a_plan
from crossfoot.pipeline.records.filters import Refusal
from crossfoot.pipeline.records.measures import Encode, Measure, measures
from crossfoot.pipeline.records.mentions import Said, covers
from crossfoot.pipeline.records.ordering import in_order
from crossfoot.pipeline.records.planning import Planner
from crossfoot.pipeline.records.request import Request
from crossfoot.pipeline.records.review import Plan, RecordsReview, is_a_series
from crossfoot.pipeline.records.search.offering import with_search
from crossfoot.pipeline.records.search.searching import search
from crossfoot.question.frame import Frame, plain_frame
from crossfoot.question.task import Across, Answer, Gather, Join, Move, Within
from crossfoot.records.model import Field, Records

MOST_READINGS = 5
_MOST_TABLES = 20
"""In a report with more, records are a list in its notes, and only a sizeable one is asked."""
_SIZEABLE = 30
_MOST_FOR_CELLS = 300
_TELLING = (
    errors.EmptySetError,
    errors.MissingFigureError,
    errors.MixedUnitsError,
    errors.RankError,
    errors.UndatedError,
    errors.UnmatchedError,
    WrongKindError,
)

Reviewed = RecordsReview | AccountsReview


def is_a_report(document: Document) -> bool:
    """A whole one, and not a page or a sheet."""
    return len(document.searched.tables) > _MOST_TABLES


class Selection:
    def __init__(self, document: Document, frame: Frame, encode: Encode) -> None:
        self._document, self._frame, self._encode = document, frame, encode
        self._reviews: dict[Hashable, list[Reviewed]] = {}
        self._refusal: str | None = None
        self._failure: str | None = None
        said = self._said = Said(frame)
        self._report = document.searched
        is_report = is_a_report(document)
        for table in self._report.tables:
            if table.records and (not is_report or len(table.rows) >= _SIZEABLE):
                self._ask(said, table.records)
            elif not is_report and (accounts := Accounts(table)):
                self._book(accounts)

    @property
    def is_alone(self) -> bool:
        """Whether the document is only records, too many for single cells to be worth reading."""
        tables = self._report.tables
        is_long = (t.store and len(t.store.rows) > _MOST_FOR_CELLS for t in tables)
        return bool(tables) and all(is_long) and not self._report.sentences

    def joined(
        self, readings: Sequence[Reading], features: Sequence[Features], failure: str | None
    ) -> tuple[list[Reading], list[Features], str | None]:
        """Its readings with the others'. Those that reach one result are one reading."""
        others = {result_of(r.trace): (r, f) for r, f in zip(readings, features, strict=True)}
        own = {key: _best(reviews) for key, reviews in list(self._reviews.items())[:MOST_READINGS]}
        open_ = [review for review in own.values() if not review.objection]
        sound = next((review for review in open_ if review.is_sound), None)
        found = []
        for key, review in own.items():
            other, weighed = others.get(key, (None, {}))
            if other and review.objection and not other.review.objection:
                continue
            others.pop(key, None)
            rivals = [each for each in open_ if each is not review]
            named = dict(review.features()) | {
                "first": review is next(iter(open_), None),
                "rival": bool(rivals),
                "sound rival": any(each.is_sound for each in rivals),
                "either way": len(self._reviews[key]) > 1,
                "generated": weighed.get("generated share", 0.0),
                "composed": weighed.get("linked share", 0.0),
                "generated rival": _strongest(readings, features, other, "generated share"),
            }
            named = {f"records: {name}": float(value) for name, value in named.items()}
            found.append((Reading(review), named | {"objection": float(bool(review.objection))}))
        for reading, weighed in others.values():
            objection = takes_a_plan(reading.trace, self._said)
            if not objection and isinstance(sound, RecordsReview):
                objection = _passes_over(reading.trace, sound)
            if objection:
                vars(reading.review)["objection"] = reading.review.objection or objection
            if any(isinstance(s.within, Table) and s.within.is_long for s in reading.trace.sources):
                continue  # It has seen only the first rows.
            against = {
                "objection": bool(reading.review.objection),
                "against records": bool(open_),
                "against sound records": bool(sound),
                "records refused": bool(self._refusal and not own),
            }
            found.append((reading, weighed | {name: float(flag) for name, flag in against.items()}))
        failure = None if sound else self._failure or (failure if not open_ else None)
        if not found:
            failure = failure or self._refusal
        if searched := search(self._report, self._frame.text):
            # What bars every plan is not to be got round by another kind of program.
            barred = (review.objection for review in own.values())
            refusal = None if open_ else next(barred, self._refusal)
            found = with_search(searched, found, self._document, self._frame, refusal)
        return [each for each, _ in found], [each for _, each in found], failure

    def _book(self, accounts: Accounts) -> None:
        document, frame = self._document, self._frame
        try:
            entry = Bookkeeper(accounts, self._said, document.facts.calendar.last_month).entry()
            if entry:
                trace = _noting(executed(program_of(entry.term), document, frame), entry.notes)
                review = AccountsReview(document, frame, trace, entry)
                self._reviews.setdefault(result_of(trace), []).append(review)
        except Refusal as refusal:
            self._refusal = self._refusal or str(refusal)
        except ProgramError as error:
            self._refusal = self._refusal or error.cause

    def _ask(self, said: Said, records: Records) -> None:
        each, frame = covers(said, records), said.frame
        if frame.text != frame.question.text:
            # The frame may have taken a name that it has never seen for courtesy.
            linked = {value for cover in each for mention in cover for value in mention.values}
            whole = covers(Said(plain_frame(frame.text)), records)
            if lost := [m for m in whole[0] if m.is_exact and set(m.values) - linked]:
                self._refusal = f'No reading makes use of "{lost[0].values[0]}". Ask more plainly.'
                return
        for cover in each:
            try:
                request = Request(said, records, cover, self._document)
                for term, plan in self._plans(request, len(each)):
                    self._run(term, plan)
            except Refusal as refusal:
                self._refusal = self._refusal or str(refusal)

    def _plans(self, request: Request, count: int) -> Iterator[tuple[Term, Plan]]:
        task = request.task
        for term, field, marks in in_order(request):
            yield term, _plan(request, (Measure((field,)),), {field}, marks, count)
        choices = list(measures(request, self._encode))
        if _asks_for_text(request):
            planner = Planner(request, (Measure(),))
            for term, marks in planner.texts():
                yield term, _plan(request, (Measure(),), planner.used, marks, count)
            choices = choices if task.gather is Gather.WHICH or not request.nouns else []
        for choice in choices:
            planner = Planner(request, choice)
            for term, marks in planner.terms():
                yield term, _plan(request, choice, planner.used, marks, count)

    def _run(self, term: Term, plan: Plan) -> None:
        document, frame, request = self._document, self._frame, plan.request
        try:
            trace = executed(program_of(term), document, frame)
        except _TELLING as error:
            is_linked = request.cover and not (request.foreign or plan.unused or request.marks)
            is_first = not (self._reviews or self._failure) and "text" not in plan.marks
            if is_linked and is_first and request.is_exact and not is_a_series(request):
                self._failure = f"{error.cause[0].upper()}{error.cause[1:]}"
            return
        except ProgramError:
            return
        is_relative = request.task.join is Join.SHARE or request.task.move is Move.GROWTH
        if is_relative and trace.steps[-1].operation == "divide":
            trace = trace.with_unit("percent")
        if "listed" in plan.marks and len(trace.steps[-1].members or ()) == 1:
            return
        trace = _noting(trace, [measure.note for measure in plan.measures if measure.note])
        review = RecordsReview(document, frame, trace, plan)
        if not self._reviews and request.is_exact and not request.foreign:
            self._failure = self._failure or review.mixture
        self._reviews.setdefault(result_of(trace), []).append(review)


def _asks_for_text(request: Request) -> bool:
    task = request.task
    is_named = task.answer is Answer.LABEL or (task.answer is Answer.NUMBER and request.nouns)
    is_worked = task.join or task.move or task.manner or task.across is Across.NAMED
    is_ranked = task.within is Within.COUNT or request.has(cues.HIGH | cues.LOW)
    is_plain = task.gather in (Gather.NONE, Gather.WHICH, Gather.LABELS) and not request.numbers
    return bool(is_named) and is_plain and not (is_worked or is_ranked)


def _noting(trace: Trace, notes: Sequence[str]) -> Trace:
    last = replace(trace.steps[-1], notes=(*notes, *trace.steps[-1].notes))
    return replace(trace, steps=(*trace.steps[:-1], last))


def _plan(
    request: Request,
    chosen: tuple[Measure, ...],
    keys: set[Field],
    marks: tuple[str, ...],
    count: int,
) -> Plan:
    used = keys | {field for measure in chosen for field in measure.fields}
    used |= {m.field for m in (request.picking, *(b.tested for b in request.bounds)) if m}
    used |= set(request.clock.fields) if "end" in marks else set()
    mentions = (*request.nouns, *request.numbers)
    named = (m for m in mentions if m.is_exact or any(map(request.said.names, m.words)))
    unused = sum(mention.field not in used for mention in named)
    return Plan(request, chosen, marks, unused, count, frozenset(keys))


def _best(reviews: Sequence[Reviewed]) -> Reviewed:
    return min(reviews, key=lambda review: (bool(review.objection), not review.is_sound))


def _strongest(
    readings: Sequence[Reading], features: Sequence[Features], own: Reading | None, name: str
) -> float:
    pairs = zip(readings, features, strict=True)
    return max(
        (f.get(name, 0.0) for r, f in pairs if r is not own and not r.review.objection), default=0.0
    )


def _passes_over(trace: Trace, sound: RecordsReview) -> str | None:
    """Single cells of records cannot stand for all the rows that the question fits."""
    table = sound.plan.request.records.table
    cells = [s.item for s in trace.sources if s.within is table and isinstance(s.item, Cell)]
    if not cells or len(cells) < len(trace.sources) or not sound.gathered:
        return None
    wanted = {n for _, rows in sound.gathered for n in rows.positions.tolist()}
    if wanted != {_position(table, cell) for cell in cells}:
        return f"{len(wanted):,} rows of T{table.number} fit the question, and this takes others."
    return None


def _position(table: Table, cell: Cell) -> int | None:
    return table.records.position(cell.row) if table.records else None
