"""Whether a figure is of the measure that was asked for.

On a sheet of sales by region, only one figure can be "Europe's profit". Having no rival, it would
convince the judge.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from crossfoot.document.model import Cell, Document, Table
from crossfoot.facts.model import Printing
from crossfoot.facts.signs import is_spending
from crossfoot.pipeline.lines import agreement
from crossfoot.pipeline.records.nature import COSTS, EMPTY, LEFT, PLANS
from crossfoot.pipeline.wording import Fit, labels_of, lacking, words_around
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.question.roles import Role
from crossfoot.question.task import Join
from crossfoot.question.words import abbreviates, stems, words

_PLAIN = EMPTY | stems("period")
_OF_A_PERCENTAGE = stems("share proportion percent percentage")
_A_SHARE = stems("slice fraction proportion")
_YEARLY = stems("year annum")
_SPENT, _SOLD = COSTS | stems("spent"), stems("revenue sales turnover")


def unaccounted(
    document: Document, frame: Frame, subject: Subject, printing: Printing, own: Fit
) -> tuple[str, ...]:
    """The words of its name that nothing bears out, if they are half of it or more.

    A near name is left to the judge, unless a cell is known to be something else, or its label
    is only the member that the name starts with, as in "Bristol rent".
    """
    item, glossary = printing.item, frame.question.glossary
    if own.concept > SURE or not own.missing:
        return ()
    labels = labels_of(printing)
    labelled = frozenset().union(*map(stems, labels))
    is_percentage = item.unit == "percent" or bool(labelled & _OF_A_PERCENTAGE)
    name = [
        subject.name[word.start : word.end]
        for word in words(subject.name)
        if word.content and word.stem not in _PLAIN
        if not (is_percentage and word.stem in _OF_A_PERCENTAGE)
        if not any(abbreviates(stem, word.stem) for stem in labelled)
    ]
    missing = tuple(word for word in name if word in own.missing)
    if not missing or 2 * len(missing) < len(name):
        return ()
    if set(name) <= set(lacking(subject.name, labelled, glossary)):
        return missing
    members = (stems(label) for label in labels if not glossary.concept(label))
    is_a_member = name[-1] in missing and any(each < stems(subject.name) for each in members)
    is_another = subject.sense and document.facts.meaning(item, printing.within).concept
    return missing if isinstance(item, Cell) and (is_a_member or is_another) else ()


def passed_over(document: Document, frame: Frame, printings: Sequence[Printing]) -> list[str]:
    """Words that ask for a plan, a remainder, a share or a rate, which the figures are not.

    The frame may take them for mere asking, as they are in other questions.
    """
    if not printings:
        return []
    question, first = frame.question, printings[0]
    around = frozenset().union(*(words_around(document, each) for each in printings))
    wanted: set[str] = set()
    if not (around & PLANS or any(_is_to_come(document, each) for each in printings)):
        wanted |= PLANS
    if len(printings) == 1 and not (frame.task.join or frame.task.move):
        is_balance = document.facts.meaning(first.item, first.within).balance > SURE
        if not (around & LEFT or frame.excluded or is_balance):
            wanted |= LEFT
        if first.item.unit != "percent" and not around & _OF_A_PERCENTAGE:
            wanted |= _A_SHARE - around
        asking = (words(text) for text in frame.texts(Role.ASKING))
        rates = {unit.stem for own in asking for per, unit in pairwise(own) if per.stem == "per"}
        wanted |= rates - around - _YEARLY
    said = (w for w in question.words if w.content and w.stem in wanted - frame.taught)
    return [question.text[word.start : word.end] for word in said]


def _is_to_come(document: Document, printing: Printing) -> bool:
    facts, period = document.facts, printing.item.period
    last = facts.calendar.reports_to
    is_later = bool(period and last and period.year > last.year)
    return is_later or facts.meaning(printing.item, printing.within).forecast > SURE


def not_spent(frame: Frame, names: Iterable[str]) -> str | None:
    """A question may name its measure only by a verb: "What did Bristol spend?"."""
    asked, named = frame.question.stems, stems(" ".join(names))
    if asked & _SPENT and named & _SOLD and not (named & _SPENT or asked & _SOLD):
        return "The question asks what was spent, and the nearest figures are of revenue."
    return None


def names_over(document: Document, printing: Printing) -> tuple[str, ...]:
    """All that says what a cell is, unless it is known to be a cost."""
    cell, table = printing.item, printing.within
    if not (isinstance(cell, Cell) and isinstance(table, Table)):
        return ()
    if is_spending(document.facts.meaning(cell).concept or ""):
        return ()
    return (table.title, table.corner, *cell.row_path, *cell.column_path)


def of_another_whole(
    document: Document, frame: Frame, named: Sequence[tuple[Subject, Printing]]
) -> str | None:
    """A segment's "share of net income" is not its operating income over the company's net."""
    wholes = [each for each in named if each[0] in frame.bases]
    if frame.task.join is not Join.SHARE or not wholes:
        return None
    (base, whole), question = wholes[0], frame.question
    for subject, part in named:
        cell = part.item
        if subject.sense or part.within is whole.within or not isinstance(cell, Cell):
            continue
        if max(document.facts.meaning(cell).company_wide, agreement(document, base, part)) > SURE:
            continue
        for label in (*cell.row_path[:-1], *cell.column_path):
            if question.glossary.concept(label) and not stems(label) <= question.stems:
                return f'The nearest figure is of "{label}", and not of "{base.name}".'
    return None
