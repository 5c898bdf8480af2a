"""The program for a question that was just written, from the lines that its writer meant."""

from collections.abc import Sequence
from dataclasses import replace

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.asker import Asker
from crossfoot.datasets.synthetic.page import Page
from crossfoot.datasets.synthetic.times import Unfit
from crossfoot.datasets.synthetic.topics import require
from crossfoot.executor.terms import node, program_of, term_of
from crossfoot.facts.model import Printing, TableKind
from crossfoot.facts.signs import is_spending
from crossfoot.grammar.syntax import Program
from crossfoot.pipeline.composing import Composed, Composer
from crossfoot.pipeline.lines import printing_of
from crossfoot.pipeline.linking import Group
from crossfoot.pipeline.series import Link, same_period
from crossfoot.question.frame import Frame, Subject
from crossfoot.question.task import Manner, Move, Task


class Meant:
    """A linker that knows the answer, and keeps a record of what it was asked."""

    def __init__(self, page: Page, asker: Asker) -> None:
        self._page, self._asker = page, asker
        self.asked: dict[tuple[Subject, str | None], Sequence[Link]] = {}

    def links(self, subject: Subject) -> Sequence[Link]:
        printing = self._printing(subject)
        found = self.asked[subject, None] = [Link(subject, printing, 1.0)] if printing else []
        return found

    def groups(self, subject: Subject, noun: str) -> Sequence[Group]:
        group = self._asker.group
        if not group:
            return []
        printings = [member.printing for member in group.members]
        if subject.name and labels.key(subject.name) != labels.key(group.measure.name):
            concept = subject.sense or ""
            printings = [self._page.member_of(concept, each.scope[0]) for each in group.members]
        links = tuple(Link(subject, printing, 1.0) for printing in printings if printing)
        self.asked[subject, noun] = links
        names = tuple(member.scope[0] for member in group.members)
        return [Group(names, links)] if len(links) == len(names) else []

    def _printing(self, subject: Subject) -> Printing | None:
        page, said = self._page, labels.key(subject.text)
        for topic in self._asker.topics:
            if topic.printing and said == labels.key(" ".join((*topic.scope, topic.name))):
                return topic.printing
        if subject.scope:
            return page.member_of(subject.sense or "", " ".join(subject.scope))
        if subject.sense in page.concepts:
            return page.concepts[subject.sense]
        # A formula that the report prints, once and for the whole company.
        facts = page.document.facts
        lines = [
            line
            for line in page.called(subject.sense or subject.name) or page.called(subject.name)
            if not line.column_path and not facts.meaning(line).dimensions
        ]
        values = {(cell.period, cell.value) for line in lines for cell in line.cells}
        is_one = len(values) == len({period for period, _ in values})
        in_parts = any(facts.kind(line.table).kind is TableKind.SEGMENTS for line in lines)
        is_printed = lines and is_one and not in_parts
        return printing_of(page.document, lines[0].cells[0]) if is_printed else None


def composed(page: Page, asker: Asker, frame: Frame, linker: Meant) -> Composed:
    """Raises `Unfit` unless the frame leads to the very periods that the writer had in mind."""
    projects = frame.task.manner is Manner.FREE
    plain = replace(frame, task=Task(move=Move.GROWTH)) if projects else frame
    found = next(Composer(page.document, plain, linker).programs(), None)
    if found is None:
        raise Unfit("a figure is missing")
    links = [link for series in found.series for link in series.links]
    require(all(link.printing.item.value is not None for link in links), "a figure is missing")
    for link in links:
        own = link.printing
        concept = page.document.facts.meaning(own.item, own.within).concept or ""
        require(own.sign > 0 or is_spending(concept), "its sign could be taken either way")
    is_meant = all(any(same_period(p, q) for q in found.periods) for p in asker.periods)
    is_all = len(found.periods) == len(asker.periods) or not asker.periods
    require(is_meant and is_all, "the periods were read otherwise")
    return replace(found, program=_projected(found.program)) if projects else found


def _projected(growth: Program) -> Program:
    require(len(growth.steps) == 2, "a negative figure")
    rate = term_of(growth)
    new = term_of(Program(growth.steps[:1])).operands[0]
    return program_of(node("add", node("multiply", rate, new), new))
