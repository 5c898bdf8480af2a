"""Settles the names in a frame against the report: its company, its labels, and strangers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import PurePath

from crossfoot.document.model import Document
from crossfoot.question.frame import LISTS, Frame, Subject
from crossfoot.question.roles import Role, Span
from crossfoot.question.task import Across, Answer, Gather, Join, Task
from crossfoot.question.words import resembles, stems, words
from crossfoot.retriever.ranking import index_of

_NAMES = (Role.COMPANY, Role.SCOPE, Role.MEMBER)
_LISTED = (Role.MEASURE, Role.MEMBER)
_AND = re.compile(r"\band\b|&", re.IGNORECASE)
LEGAL_FORMS = stems(
    "inc incorporated corp corporation company co ltd limited llc plc group holdings"
)
_OF_THE_WHOLE = stems("total net consolidated annual yearly quarterly")
_SHORT = 5
"""The longest ticker."""


def for_report(frame: Frame, document: Document) -> Frame:
    """The report's own name constrains nothing, and a name that it prints is a scope.

    So a COMPANY that is left is one that the report never mentions. A table with neither a company
    nor a file name may be anyone's.
    """
    company, file = document.facts.company, PurePath(document.name).stem
    is_anyones = not (company.names or company.tickers or file)
    names = stems(" ".join(company.names))
    # Of "Sonic Foundry revenue", the network may take only the second word for a name.
    said = (stems(name) - LEGAL_FORMS for name in company.names)
    in_full = frozenset().union(*(own for own in said if own <= frame.question.stems))

    def role(span: Span) -> Role:
        if span.role not in _NAMES:
            return span.role
        own = stems(span.text) - LEGAL_FORMS
        if len(own) > 1 and _labels(document, own) and not own <= names:
            return Role.SCOPE if span.role is Role.COMPANY else span.role  # "Intel Foundry"
        if _is_its_own(span, own, document, file) or (
            own and own <= in_full and not _labels(document, own)
        ):
            return Role.ASKING
        if span.role is not Role.COMPANY:
            return span.role
        if all(map(index_of(document).knows, own)):
            return Role.SCOPE if company.names or _labels(document, own) else Role.ASKING
        return Role.ASKING if is_anyones else Role.COMPANY

    spans = (replace(span, role=role(span)) for span in _with_labels_named(frame, document))
    settled = replace(frame, spans=tuple(spans))
    return _with_scopes_apart(_with_whole_labels(settled, document), document)


def _with_labels_named(frame: Frame, document: Document) -> Iterator[Span]:
    """A word that is no way of asking, and is the whole name of a row or a column, is a scope."""
    for span in frame.spans:
        done = 0
        for word in words(span.text) if span.role is Role.ASKING and frame.strange else ():
            if word.stem in frame.strange and _labels(document, frozenset({word.stem})):
                yield replace(span, text=span.text[done : word.start], start=span.start + done)
                yield Span(Role.SCOPE, span.text[word.start : word.end], span.start + word.start)
                done = word.end
        yield replace(span, text=span.text[done:], start=span.start + done)


def _with_scopes_apart(frame: Frame, document: Document) -> Frame:
    """ "iPad sales" is the sales of "iPad", and "organic revenue" is not just any revenue.

    In "Mac and iPad sales", both are members.
    """
    if not frame.said(Role.MEASURE):
        return frame
    *others, last = frame.said(Role.MEASURE)
    if not all(_labels(document, stems(span.text)) for span in others):
        return frame
    if others and not (frame.task.join is Join.SUM or frame.task.across is Across.NAMED):
        return frame
    glossary, sense = frame.question.glossary, Subject("", (), last.senses).sense
    if glossary.synonyms(last.text):
        return frame
    if _labels(document, stems(last.text)):
        # A line called "Adjusted EBITDA" is that line, and not the formula.
        is_its_own = sense in glossary.formulas and stems(last.text) & frame.strange
        spans = [replace(s, senses={}) if is_its_own and s is last else s for s in frame.spans]
        return replace(frame, spans=tuple(spans))
    for word in words(last.text)[1:]:
        scope, name = last.text[: word.start].strip(), last.text[word.start :]
        concept, own = glossary.concept(name), stems(scope) - _OF_THE_WHOLE
        concept = sense if (named := glossary.formula(name)) and named.name == sense else concept
        narrows = sense == concept and (own & frame.strange or _labels(document, own))
        if concept and own and (not sense or narrows):
            role = Role.MEMBER if others or frame.said(Role.BASE) else Role.SCOPE
            parts = [Span(role, scope, last.start)]
            parts.append(Span(Role.MEASURE, name, last.start + word.start, {concept: 1.0}))
            spans = [replace(s, role=role) if s in others else s for s in frame.spans]
            at = spans.index(last)
            return replace(frame, spans=(*spans[:at], *parts, *spans[at + 1 :]))
    return frame


def _with_whole_labels(frame: Frame, document: Document) -> Frame:
    """ "Data Center and AI" is one name where a row has it, and two where none does."""
    spans = list(frame.spans)
    named = [n for n, span in enumerate(spans) if span.role in _LISTED]
    is_several = frame.task.join is Join.SUM or frame.task.across is Across.NAMED
    for at in named if is_several and len(frame.subjects) == 1 else ():
        own = spans[at]
        if len(names := LISTS.split(own.text)) > 1 and not _labels(document, stems(own.text)):
            parts = (Span(own.role, n, own.start + own.text.index(n)) for n in names if stems(n))
            return replace(frame, spans=(*spans[:at], *parts, *spans[at + 1 :]))
    for first, last in sorted(combinations(named, 2), key=lambda pair: pair[0] - pair[1]):
        text = frame.question.text[spans[first].start : spans[last].end]
        role = spans[first].role
        if role is spans[last].role and _AND.search(text) and _labels(document, stems(text)):
            spans[first : last + 1] = [Span(role, text, spans[first].start)]
            if sum(span.role is role for span in spans) > 1:
                return replace(frame, spans=tuple(spans))
            return replace(frame, spans=tuple(spans), task=_of_one(frame.task), rivals=())
    return frame


def _of_one(task: Task) -> Task:
    if task.across is Across.NAMED and task.gather is Gather.EACH:
        return task._replace(answer=Answer.NUMBER, across=Across.NOTHING, gather=Gather.NONE)
    return task._replace(join=Join.ONE) if task.join is Join.SUM else task


def _is_its_own(span: Span, said: frozenset[str], document: Document, file: str) -> bool:
    company, is_company = document.facts.company, span.role is Role.COMPANY
    letters = re.sub(r"[\W_]", "", span.text.lower().removesuffix("'s"))
    if letters.upper() in company.tickers or (is_company and not said):
        return True
    names_the_file = letters == re.split(r"[\W_]+", file.lower())[0]
    for name in (*company.names, *[file] * (is_company or names_the_file)):
        own = stems(name.replace("_", " ")) - LEGAL_FORMS
        first, joined = re.split(r"[\W_]+", name.lower())[0], re.sub(r"[\W_]", "", name.lower())
        # "Pacific" alone may be a region, but "Union Pacific" is not.
        if said and (said == own or (joined.startswith(letters) and not _labels(document, said))):
            return True
        if is_company and (
            any(resembles(stem, own) for stem in said)
            or (span.text.isupper() and _abbreviates(letters, joined))
            or (name is file and _abbreviates(first, letters))
        ):
            return True
    return False


def _abbreviates(short: str, name: str) -> bool:
    """As TSLA and AAPL do."""
    letters = iter(name)
    is_short = 1 < len(short) <= _SHORT and short[0] == name[:1]
    return is_short and all(letter in letters for letter in dict.fromkeys(short))


def _labels(document: Document, said: frozenset[str]) -> bool:
    """Whether a row or a column has just that name, as a segment would."""
    return said - LEGAL_FORMS in (own - LEGAL_FORMS for own in index_of(document).labels)
