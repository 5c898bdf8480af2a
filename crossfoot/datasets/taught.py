"""What a user's correction teaches beyond itself: its like, and any name that it coins.

europe slice 2024  ->  asia pacific slice 2023, with the program moved to that row and year
billables 2024     ->  "billables" is another name for the line that its program reads
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

from crossfoot.datasets.example import Example, Labelled
from crossfoot.datasets.labelling import labelled
from crossfoot.datasets.synthetic.topics import asking_words
from crossfoot.document.model import Cell
from crossfoot.executor.terms import Node, leaves, reference, referent, term_of
from crossfoot.facts.model import Line
from crossfoot.grammar.printer import operand_text, to_text
from crossfoot.grammar.syntax import CellRef, Program, Step, TextRef
from crossfoot.question.analysis import analyse
from crossfoot.question.roles import Role
from crossfoot.question.task import CHOICES, Answer, Join, Manner, Task
from crossfoot.question.words import Word, resembles, stems, words

MOST_LIKES = 24
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SHIFTS = (-1, 1, -2, 2)


def likes(example: Example) -> list[Example]:
    on_rows = [example, *_on_other_rows(example)]
    in_years = (like for shift in _SHIFTS for own in on_rows if (like := _in_year(own, shift)))
    return [*on_rows[1 : MOST_LIKES // 2], *islice(in_years, MOST_LIKES // 2)]


def glossary_of(examples: Iterable[Example]) -> dict[str, dict[str, Any]]:
    """The names that they coin, as a glossary file would give them."""
    terms: dict[str, dict[str, None]] = {}
    formulas: dict[str, object] = {}
    for example in examples:
        name, lines = _coined(example), _lines(example)
        if name and len(lines) == 1:
            terms.setdefault(lines[0].label, {})[_said(example, name).lower()] = None
        elif name and (recipe := _recipe(example)):
            formulas[_said(example, name).lower()] = {"programs": [recipe]}
    return {"terms": {label: list(own) for label, own in terms.items()}, "formulas": formulas}


def wordings(example: Example) -> set[tuple[str, ...]]:
    """A question is like it if it has all the stems of one of these: how it asks, whatever line it
    names; or any new word; or else, where it only names a line, that name.
    """
    question = analyse(example.question)
    said = {word.stem for word in question.subject or question.words}
    paths = (text for cell in _cells(example) for text in (*cell.row_path, *cell.column_path))
    labels = frozenset().union(*map(stems, paths))
    asking = [stem for stem in said if not resembles(stem, labels)]
    return {tuple(sorted(asking or said)), *((word.stem,) for word in _unknown(example))}


def new_asking_words(examples: Iterable[Example]) -> set[str]:
    return {word.stem for each in examples if not _coined(each) for word in _unknown(each)}


def framed(example: Example) -> Labelled:
    """The user vouches for the program, so no word is left that it does not account for."""
    known, name = labelled(example), _coined(example)
    if not example.program:
        return known
    roles, senses = list(known.roles), []
    if name:
        start, end = name[0].start, name[-1].end
        roles[start:end] = [frozenset({int(Role.MEASURE)})] * (end - start)
        senses.append((start, end, None))
    for word in () if name else _unknown(example):
        roles[word.start : word.end] = [frozenset({int(Role.ASKING)})] * (word.end - word.start)
    task = _task(example, known)
    if task and task.join is Join.SHARE:
        part = stems(" ".join(_cells(example)[0].row_path[-1:]))
        for word in (each for each in words(example.question) if each.stem in part):
            own = (roles[word.start] or frozenset()) - {int(Role.BASE), int(Role.BASE_MEMBER)}
            roles[word.start : word.end] = [own or None] * (word.end - word.start)
    choices = [frozenset({int(each)}) for each in task] if task else known.choices
    return Labelled(known.text, roles, senses, choices)


def _task(example: Example, known: Labelled) -> Task | None:
    """Where the program says more of it than a public example's would."""
    assert example.program
    if _coined(example) and _recipe(example) and len(_lines(example)) > 1:
        return Task()
    cells, term = _cells(example), term_of(example.program)
    is_share = len(cells) == 2 and term == Node("divide", tuple(map(reference, cells)))
    if is_share and cells[1] in _wholes(example, cells[:1]):
        return Task(join=Join.SHARE)
    is_number = known.choices[CHOICES.index(Answer)] == frozenset({int(Answer.NUMBER)})
    is_open = known.choices[CHOICES.index(Join)] is None and len(cells) > 1
    return Task(manner=Manner.FREE) if is_number and is_open else None


def _cells(example: Example) -> list[Cell]:
    places = leaves(term_of(example.program)) if example.program else ()
    items = (referent(example.document, p) for p in places if isinstance(p, CellRef))
    return list(dict.fromkeys(item for item in items if isinstance(item, Cell)))


def _lines(example: Example) -> list[Line]:
    return list(dict.fromkeys(filter(None, map(example.document.facts.line, _cells(example)))))


def _wholes(example: Example, cells: Iterable[Cell]) -> set[Cell | None]:
    whole = example.document.facts.whole
    return {whole(cell, across=way) for cell in cells for way in (False, True)}


@cache
def _asking() -> frozenset[str]:
    return frozenset(asking_words())


def _unknown(example: Example) -> list[Word]:
    """The words that neither the report's labels, the glossary nor the usual wordings explain."""
    question, document = analyse(example.question), example.document
    texts = [*document.facts.company.names]
    for cell in _cells(example):
        table = document.tables[cell.table - 1]
        texts += [*cell.row_path, *cell.column_path, table.title, table.corner]
    known = frozenset().union(*map(stems, texts))
    spans = [range(each.start, each.end) for each in question.periods]
    spans += [range(each.start, each.end) for each in question.terms]
    return [
        word
        for word in (words(example.question) if _cells(example) else ())
        if word.content and word.stem.isalpha() and word.stem not in _asking()
        if not resembles(word.stem, known) and not any(word.start in span for span in spans)
    ]


def _coined(example: Example) -> list[Word]:
    """The unknown words, if the question has no other for the lines that its program reads."""
    question = analyse(example.question)
    said = (question.stems | question.synonym_stems) - stems("total net")
    lines, unknown = _lines(example), _unknown(example)
    if any(stems(line.label) & said for line in lines):
        return []
    # A calculation's name may have usual words too, such as "rate".
    name = list(question.subject)
    is_one_name = len(name) > 1 and len(words(_said(example, name))) == len(name)
    return name if len(lines) > 1 and is_one_name else unknown


def _said(example: Example, name: list[Word]) -> str:
    return example.question[name[0].start : name[-1].end]


def _recipe(example: Example) -> str | None:
    """Its program over the names of lines, if the question asks for nothing but the coined name."""
    assert example.program
    cells, facts = _cells(example), example.document.facts
    is_bare = set(analyse(example.question).subject) <= set(_coined(example))
    years = [cell.period.year if cell.period else 0 for cell in cells]
    has_prose = any(isinstance(leaf, TextRef) for leaf in leaves(term_of(example.program)))
    if not is_bare or has_prose or max(years) - min(years) > 1 or None in map(facts.line, cells):
        return None
    slots = {
        operand_text(reference(cell)): f"{{{'prior: ' * (year < max(years))}{line.label}}}"
        for cell, year in zip(cells, years, strict=True)
        if (line := facts.line(cell))
    }
    return re.sub(r"T\d+![A-Z]+\d+", lambda place: slots[place[0]], to_text(example.program))


def _on_other_rows(example: Example) -> Iterator[Example]:
    cells, facts = _cells(example), example.document.facts
    for line in _lines(example):
        named = re.compile(rf"(?<!\w){re.escape(line.label)}(?!\w)", re.IGNORECASE)
        own = [cell for cell in cells if facts.line(cell) is line]
        if not (found := line.label and named.search(example.question)):
            continue
        for sibling in (*facts.siblings(own[0]), *facts.siblings(own[0], across=True)):
            other = facts.line(sibling)
            if other and other not in _lines(example):
                label = other.label.lower() if found[0].islower() else other.label
                text = example.question[: found.start()] + label + example.question[found.end() :]
                by_period = {cell.period: cell for cell in other.cells}
                moves = {cell: by_period.get(cell.period) for cell in own}
                yield from filter(None, [_moved(example, text, moves)])


def _in_year(example: Example, shift: int) -> Example | None:
    def shifted(cell: Cell) -> Cell | None:
        line, when = example.document.facts.line(cell), cell.period
        wanted = when and (when.year + shift, when.months, when.quarter)
        dated = ((each, each.period) for each in (line.cells if line else ()) if each.period)
        fitting = [each for each, p in dated if (p.year, p.months, p.quarter) == wanted]
        return fitting[0] if len(fitting) == 1 else None

    text = _YEAR.sub(lambda year: str(int(year[0]) + shift), example.question)
    moves = {cell: shifted(cell) for cell in _cells(example)}
    return _moved(example, text, moves) if moves and text != example.question else None


def _moved(example: Example, text: str, moves: Mapping[Cell, Cell | None]) -> Example | None:
    places = {reference(old): reference(new) for old, new in moves.items() if new and new.value}
    operands = [
        o for step in (example.program.steps if example.program else ()) for o in step.operands
    ]
    if len(places) < len(moves) or any(isinstance(each, TextRef) for each in operands):
        return None
    assert example.program
    steps = (
        Step(
            step.operation,
            tuple(places.get(o, o) if isinstance(o, CellRef) else o for o in step.operands),
        )
        for step in example.program.steps
    )
    return replace(example, question=text, program=Program(tuple(steps)), twins={})
