"""Whose each of several reports is, and which of those companies a question names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import PurePath

from crossfoot.document.model import Document
from crossfoot.document.periods import without_periods
from crossfoot.pipeline.company import LEGAL_FORMS
from crossfoot.question.frame import Frame
from crossfoot.question.roles import NAMING, Role, Span
from crossfoot.question.words import Word, stems, words

Name = tuple[str, ...]
_NAMES = (Role.COMPANY, Role.MEMBER, Role.BASE_MEMBER)
_SHARED_FIGURES = 3
_SHORTEST_WORD = 3
"""Shorter words of a file's name are such as the K of "10-K"."""


@dataclass(frozen=True, eq=False)
class Filer:
    reports: tuple[Document, ...]
    """The latest first."""

    @cached_property
    def title(self) -> str:
        named = (name for report in self.reports for name in report.facts.company.names)
        return next(named, self.reports[0].name)

    @cached_property
    def names(self) -> frozenset[Name]:
        own = {_name(name) for report in self.reports for name in report.facts.company.names}
        return frozenset(filter(None, own or map(_file_name, self.reports)))

    @cached_property
    def tickers(self) -> frozenset[str]:
        return frozenset(each for report in self.reports for each in report.facts.company.tickers)

    @cached_property
    def is_named(self) -> bool:
        """Otherwise it goes by its files, and sales.csv is named for what is in it."""
        return any(report.facts.company.names for report in self.reports)

    @cached_property
    def labels(self) -> frozenset[str]:
        paths = (path for table in self.reports[0].tables for path in table.paths)
        return frozenset().union(*(stems(name) for path in paths for name in path[-1:]))

    def goes_by(self, said: Name) -> bool:
        """As "Ford" is Ford Motor, "JP Morgan" JPMorgan Chase, and "P&G" Procter & Gamble."""
        letters = "".join(said).replace("&", "")
        starts = ("".join(name[:end]) for name in self.names for end in range(1, len(name) + 1))
        initials = ("".join(word[0] for word in name) for name in self.names if len(name) > 1)
        files = (word for report in self.reports for word in _file_name(report)[:1])
        return bool(said) and letters in {*starts, *initials, *files, *map(str.lower, self.tickers)}


def reach(report: Document) -> date:
    """The end of the latest period that a report is about."""
    if end := report.facts.calendar.reports_to:
        return end
    periods = (period for table in report.tables for period in table.survey.periods)
    return max((p.end or date(max(p.year, 1), 12, 31) for p in periods), default=date.min)


def filers_of(reports: Sequence[Document]) -> list[Filer]:
    """A report that names no company goes with one whose figures it repeats, or by its file."""
    groups: list[list[Document]] = []
    for report in sorted(reports, key=lambda each: not each.facts.company.names):
        fitting = [group for group in groups if _belongs(report, Filer(tuple(group)))]
        if not fitting and not report.facts.company.names and not _file_name(report):
            fitting = groups if len(groups) == 1 else []
        if len(fitting) == 1:
            fitting[0].append(report)
        else:
            groups.append([report])
    groups.sort(key=lambda group: reports.index(group[0]))
    return [Filer(tuple(sorted(group, key=reach))[::-1]) for group in groups]


def _belongs(report: Document, filer: Filer) -> bool:
    alone = Filer((report,))
    if alone.tickers & filer.tickers or alone.names & filer.names:
        return True
    if report.facts.company.names:
        return False
    if filer.names and filer.goes_by(_file_name(report)[:1]) and filer.is_named:
        return True
    if not (alone.names or filer.names):
        return True
    own = _figures(report)
    return any(len(own & _figures(other)) >= _SHARED_FIGURES for other in filer.reports)


def _figures(report: Document) -> set[object]:
    """Those with too many digits for two companies to share by chance."""
    return {
        (cell.row_path[-1].casefold(), cell.period.year, abs(cell.value))
        for line in report.facts.lines
        for cell in line.cells
        if cell.value and cell.period and cell.row_path and cell.unit != "percent"
        if len(str(abs(cell.value.numerator)).rstrip("0")) >= 3
    }


def _name(text: str) -> Name:
    return tuple(w.stem for w in words(text) if w.content and w.stem not in LEGAL_FORMS)


def _file_name(report: Document) -> Name:
    """Its words, but for dates and forms: "acme" for acme-10-K-2024.html."""
    path = PurePath(report.name)
    text = without_periods(f"{path.parent.name} {path.stem}".replace("_", " "))
    return tuple(word for word in _name(text) if word.isalpha() and len(word) >= _SHORTEST_WORD)


@dataclass(frozen=True)
class Mention:
    span: Span
    filers: tuple[Filer, ...]
    """More than one if the words do not tell them apart."""


def mentions(frame: Frame, filers: Sequence[Filer]) -> tuple[list[Span], list[Mention]]:
    """The frame's spans, with each company's name cut out as a span of its own; and those."""
    spans: list[Span] = []
    found: list[Mention] = []
    for span in _with_whole_names(frame, filers):
        if isinstance(span, Mention):
            found.append(span)
        spans.append(span.span if isinstance(span, Mention) else span)
    # "International" may be a segment, so a scope names a company only where nothing else does.
    for roles in (_NAMES, (Role.SCOPE,)):
        if roles == _NAMES or not found:
            for span in spans:
                if span.role in roles and not any(each.span is span for each in found):
                    said = _name(span.text) or (span.text.lower(),)
                    if fitting := tuple(filer for filer in filers if filer.goes_by(said)):
                        found.append(Mention(span, fitting))
    return spans, sorted(found, key=lambda mention: mention.span.start)


def _with_whole_names(frame: Frame, filers: Sequence[Filer]) -> Iterator[Span | Mention]:
    """A whole name or a ticker is a company's whatever role its words were given."""
    text, done = frame.question.text, 0
    for start, end, fitting in _whole_names(frame, filers):
        yield from _between(frame, done, start)
        role = next(span.role for span in frame.spans if span.end > start)
        yield Mention(Span(role, text[start:end], start), fitting)
        done = end
    yield from _between(frame, done, len(text))


def _whole_names(
    frame: Frame, filers: Sequence[Filer]
) -> Iterator[tuple[int, int, tuple[Filer, ...]]]:
    said, position = [word for word in frame.question.words if word.content], 0
    while position < len(said):
        lengths = {filer: _name_length(frame, said[position:], filer, filers) for filer in filers}
        longest = max(lengths.values())
        last = position + max(longest, 1)
        while longest and last < len(said) and said[last].stem in LEGAL_FORMS:
            last += 1
        if longest:
            fitting = tuple(filer for filer, length in lengths.items() if length == longest)
            yield said[position].start, said[last - 1].end, fitting
        position = last


def _name_length(frame: Frame, said: Sequence[Word], filer: Filer, filers: Sequence[Filer]) -> int:
    """How many of the first words name the company.

    The start of a name will do, unless reports use it in their labels, as they do "General".
    """
    first, rest = said[0], tuple(word.stem for word in said)
    typed = frame.question.said(first).replace("’", "'").removesuffix("'s")
    if len(typed) > 1 and typed in filer.tickers:
        return 1
    starts = (name[:n] for name in filer.names for n in range(1, len(name) + 1))
    length = max((len(start) for start in starts if rest[: len(start)] == start), default=0)
    if length and filer.is_named and rest[:length] in filer.names:
        return length
    if not (length or typed.upper() in filer.tickers):
        return 0
    role = next(span.role for span in frame.spans if span.end > first.start)
    is_proper = filer.is_named and typed[0].isupper()
    users = (each for each in filers if each is not filer or not is_proper)
    is_common = length < 2 and any(first.stem in each.labels for each in users)
    return 0 if is_common or not (role in NAMING or role is Role.COMPANY) else max(length, 1)


def _between(frame: Frame, start: int, end: int) -> Iterator[Span]:
    for span in frame.spans:
        first, last = max(span.start, start), min(span.end, end)
        if (first, last) == (span.start, span.end):
            yield span
        elif first < last and (piece := frame.question.text[first:last].strip()):
            role = span.role if _name(piece) else Role.ASKING
            yield replace(span, role=role, text=piece, start=first)
