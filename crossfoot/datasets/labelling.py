"""What an example's program shows of its question's frame. What it leaves open is not taught."""

from crossfoot.datasets.example import Example, Labelled
from crossfoot.document.model import Cell, Document, Figure
from crossfoot.executor.terms import Node, Term, leaves, referent, rewrite, term_of
from crossfoot.grammar.syntax import CellRef, Reference, TextRef
from crossfoot.question.periods import asked_periods
from crossfoot.question.roles import NAMING, Role
from crossfoot.question.task import (
    CHOICES,
    Across,
    Answer,
    Gather,
    Join,
    Lean,
    Manner,
    Move,
    Test,
    Within,
)
from crossfoot.question.words import stems, words

_NAMES = frozenset({*NAMING, Role.NOUN, Role.ROWS})
_TIMES = _NAMES | {Role.PERIOD, Role.BASE_PERIOD}
_UNDEFINED = frozenset(role for role in Role if not role.defines)
_PLAIN = (Join.ONE, Move.LEVEL, Across.NOTHING, Gather.NONE, Test.NONE, Lean.HIGH, Within.TOTAL)
_GATHERS = {
    "add": Gather.SUM,
    "sum": Gather.SUM,
    "average": Gather.AVERAGE,
    "max": Gather.EXTREME,
    "min": Gather.EXTREME,
    "argmax": Gather.WHICH,
    "argmin": Gather.WHICH,
}


def labelled(example: Example) -> Labelled:
    text, roles = example.question, [_UNDEFINED] * len(example.question)
    if not example.program:
        return Labelled(text, [frozenset(map(int, r)) for r in roles], [], [None] * len(CHOICES))
    term = rewrite(term_of(example.program), _unsigned)
    places = [leaf for leaf in leaves(term) if isinstance(leaf, Reference)]
    named = frozenset().union(*(_labels(example.document, place) for place in places))
    periods = [(each.start, each.end, each.when.year) for each in asked_periods(text)]
    for word in words(text):
        if word.content and word.stem.isalpha():
            own = _NAMES | {Role.COMPANY} if word.stem in named else _UNDEFINED - {Role.ASIDE}
            roles[word.start : word.end] = [own | {Role.PERIOD}] * (word.end - word.start)
    for start, end, year in periods:
        roles[start:end] = [_TIMES if year else _UNDEFINED] * (end - start)
    known = _choices(term, example.document)
    choices = [
        frozenset(int(each) for each in known if isinstance(each, kind)) or None for kind in CHOICES
    ]
    return Labelled(text, [frozenset(map(int, r)) for r in roles], [], choices)


def _unsigned(term: Term) -> Term:
    return term.operands[0] if isinstance(term, Node) and term.operation == "abs" else term


def _labels(document: Document, place: Reference) -> frozenset[str]:
    item = referent(document, place)
    names = (*item.row_path[-1:], *item.column_path[-1:]) if isinstance(item, Cell) else ()
    # A column of changes or of percentages is named by the words that ask for them elsewhere.
    return frozenset() if item and item.unit == "percent" else stems(" ".join(names))


def _choices(term: Term, document: Document) -> list[object]:
    """The values that would be right. A choice with none among them is unknown."""

    def figure(part: Term) -> Cell | Figure | None:
        return referent(document, part) if isinstance(part, CellRef | TextRef) else None

    def years(*parts: Term) -> list[int] | None:
        """Of figures of one line."""
        items = [figure(part) for part in parts]
        found = [item.period.year for item in items if item and item.period]
        rows, columns = ({getattr(i, axis, 0) for i in items} for axis in ("row", "column"))
        is_a_line = min(len(rows), len(columns)) == 1
        return found if is_a_line and len(set(found)) == len(parts) else None

    def regular(*own: object) -> list[object]:
        given = {type(each) for each in own}
        usual = (Answer.NUMBER, *_PLAIN, Manner.PLAIN, Manner.SPENT, Manner.COUNTED)
        return [*own, *(each for each in usual if type(each) not in given)]

    def lean(pair: list[int]) -> Lean:
        return Lean.HIGH if pair[0] > pair[1] else Lean.LOW

    match term:
        case Node("lookup", (place,)) | (CellRef() | TextRef() as place):
            item = figure(place)
            if not item or item.value is None:
                return [Answer.LABEL]
            is_plain = isinstance(item, Cell) and (item.unit or "").isupper()
            return regular(Manner.PLAIN, Manner.SPENT) if is_plain else [Answer.NUMBER]
        case Node("subtract", (new, old)) if pair := years(new, old):
            return regular(Move.CHANGE, lean(pair))
        case Node("divide", (Node("subtract", (new, old)), base)) if pair := years(new, old):
            return regular(Move.GROWTH, lean(pair)) if base in (new, old) else [Answer.NUMBER]
        case Node("divide" | "subtract" as operation, (one, other)) if figure(one) and figure(
            other
        ):
            joins = (
                [Join.SHARE, Join.RATIO, Join.ONE] if operation == "divide" else [Join.DIFFERENCE]
            )
            return [Answer.NUMBER, *joins, Across.NOTHING, Gather.NONE]
        case Node("greater"):
            return [Answer.TRUTH]
        case Node(operation, operands) if operation in _GATHERS and all(map(figure, operands)):
            answer = Answer.LABEL if operation.startswith("arg") else Answer.NUMBER
            low = Lean.LOW if "min" in operation else Lean.HIGH
            if years(*operands):
                return regular(answer, Across.PERIODS, _GATHERS[operation], low)
            return [answer, Move.LEVEL] if answer is Answer.NUMBER else [answer]
        case Node("labels" | "argmax" | "argmin"):
            return [Answer.LABEL]
        case Node("set" | "top" | "bottom" | "equal"):
            return []
        case Node(operation) if operation in ("multiply", "exp"):
            return [Answer.NUMBER, Manner.FREE]
    return [Answer.NUMBER]
