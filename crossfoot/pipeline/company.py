"""Settles the names in a frame against the report: its own company, a part of it, or a stranger."""

import re
from dataclasses import replace
from pathlib import PurePath

from crossfoot.document.model import Document
from crossfoot.question.frame import Frame
from crossfoot.question.roles import Role, Span
from crossfoot.question.words import resembles, stems
from crossfoot.retriever.ranking import index_of

_NAMES = (Role.COMPANY, Role.SCOPE, Role.MEMBER)
LEGAL_FORMS = stems(
    "inc incorporated corp corporation company co ltd limited llc plc group holdings"
)
_SHORT = 5
"""The longest ticker."""


def for_report(frame: Frame, document: Document) -> Frame:
    """The report's own name constrains nothing, and a name that it prints is a scope.

    So a COMPANY that is left is one that the report never mentions. A table with neither a company
    nor a file name may be anyone's.
    """
    company, file = document.facts.company, PurePath(document.name).stem
    is_anyones = not (company.names or company.tickers or file)

    def role(span: Span) -> Role:
        if span.role not in _NAMES:
            return span.role
        own = stems(span.text) - LEGAL_FORMS
        if _is_its_own(span, own, document, file):
            return Role.ASKING
        if span.role is not Role.COMPANY:
            return span.role
        if all(map(index_of(document).knows, own)):
            return Role.SCOPE if company.names or _labels(document, own) else Role.ASKING
        return Role.ASKING if is_anyones else Role.COMPANY

    return replace(frame, spans=tuple(replace(span, role=role(span)) for span in frame.spans))


def _is_its_own(span: Span, said: frozenset[str], document: Document, file: str) -> bool:
    company, is_company = document.facts.company, span.role is Role.COMPANY
    letters = re.sub(r"[\W_]", "", span.text.lower().removesuffix("'s"))
    if letters.upper() in company.tickers or (is_company and not said):
        return True
    for name in (*company.names, *[file] * is_company):
        words = stems(name.replace("_", " ")) - LEGAL_FORMS
        first, joined = re.split(r"[\W_]+", name.lower())[0], re.sub(r"[\W_]", "", name.lower())
        # "Pacific" alone may be a region, but "Union Pacific" is not.
        if said and (said == words or (joined.startswith(letters) and not _labels(document, said))):
            return True
        if is_company and (
            any(resembles(stem, words) for stem in said)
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
    names = (name for table in document.tables for path in table.paths for name in path)
    return any(stems(name) - LEGAL_FORMS == said for name in names)
