"""Look-ups that are of no line: what a sentence says was done, and a cell that holds text."""

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.asker import Asker, Draft, require
from crossfoot.datasets.synthetic.times import Clock
from crossfoot.executor.terms import node, reference


def deed(asker: Asker) -> Draft:
    require(asker.page.deeds, "no figure in prose")
    done = asker.rng.choice(asker.page.deeds)
    said = labels.key(done.noun)
    alike = [o for o in asker.page.deeds if o.verb == done.verb and said <= labels.key(o.noun)]
    rows = (o for o in asker.page.every_line if o.table and said <= labels.key(o.head))
    require(len(alike) == 1 and not any(rows), "another figure fits the same words")
    clock = Clock(asker.rng, None, asker.terse, [], current=False)
    preposition, name = clock.when(done.fact.period)
    money = bool(done.fact.unit and done.fact.unit.isupper())
    words = {"much": asker.choose("[much|much in]") if money else "many"}
    words |= {"amount": "amount" if money else "number", "verb": done.verb, "verbed": done.verbed}
    term = node("lookup", done.fact.reference)
    return asker.ask("deed", term, x=done.noun, when=f"{preposition} {name}", p=name, **words)


def text_lookup(asker: Asker) -> Draft:
    table = asker.rng.choice(asker.page.source.document.tables)
    cells = [c for c in table.cells if c.value is None and not c.missing and len(c.raw) > 3]
    cells = [cell for cell in cells if cell.row_path and cell.column_path]
    require(cells, "no cell of text")
    cell = asker.rng.choice(cells)
    row, column = labels.clean(cell.row_path[-1]), labels.clean(cell.column_path[-1])
    require(labels.readable(row) and labels.readable(column), "an unreadable label")
    require(labels.timeless(column) == column and not labels.vague(row), "an unreadable label")
    ends = (cell.row_path[-1:], cell.column_path[-1:])
    alike = [c for c in table.cells if (c.row_path[-1:], c.column_path[-1:]) == ends]
    require(len(alike) == 1, "another figure fits the same words")
    term = node("lookup", reference(cell))
    return asker.ask("text_lookup", term, x=asker.spoken(row), y=asker.spoken(column))
