"""Paragraphs cut into sentences, and each figure in them given its period and its place."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from crossfoot.document.calendar import Calendar
from crossfoot.document.figures import find_figures
from crossfoot.document.model import Figure, Place
from crossfoot.document.periods import Mention, find_periods
from crossfoot.document.raw import Paragraph

_BULLETS = "•●▪"
_STOP = re.compile(r"[.!?][\"”’)]?\s+(?=\S)")
_STOP_OR_BULLET = re.compile(rf"{_STOP.pattern}|\s+(?=[{_BULLETS}] ?\w)")
"""Several times slower, since it tries every space."""
_ABBREVIATION = re.compile(
    r"(?:\b(?:[a-z]|inc|corp|co|ltd|nos?|mrs?|ms|dr|st|vs|approx|etc|jr|sr|jan|feb|mar|apr|jun|jul"
    r"|aug|sept?|oct|nov|dec)|^(?:item |note )?\d+[a-z]?) ?$"
)
_LISTED = re.compile(r"\s*(?:per (?:\w+ )?share)?\s*(?:\([^()]*\))?\s*(?:,|,?\s*and)\s*(?:\w+ )?")
_ASIDE = re.compile(r"\s*(?:\(|,? ?or)\s*")
_COMPARED = re.compile(
    r"(?:compared (?:to|with)|versus|vs\.?|from|than|over|since)(?: (?:the|that|in|of|a|same|"
    r"period|periods|net|loss|income|approximately))* $"
)
_DEADLINE = re.compile(r"\b(?:due|matur\w+|expir\w+|through|until)(?: in| on)? $", re.IGNORECASE)


def split_sentences(paragraph: Paragraph) -> Iterator[tuple[str, Place]]:
    text, start = paragraph.text, 0
    lower_case = text.islower()
    breaks = _STOP_OR_BULLET if any(bullet in text for bullet in _BULLETS) else _STOP
    for match in breaks.finditer(text):
        before = text[max(start, match.start() - 10) : match.start()]
        abbreviated = _ABBREVIATION.search(before.lower())
        goes_on = text[match.end()].islower() and not lower_case
        if match[0].isspace() or not (abbreviated or goes_on or text[match.end()] in ".,;"):
            yield from _sentence(paragraph, start, match.end())
            start = match.end()
    yield from _sentence(paragraph, start, len(text))


def _sentence(paragraph: Paragraph, start: int, end: int) -> Iterator[tuple[str, Place]]:
    piece = paragraph.text[start:end]
    if any(map(str.isalnum, piece)):
        start += len(piece) - len(piece.lstrip())
        text = piece.strip()
        yield text, _narrowed(paragraph.place, len(paragraph.text), start, start + len(text))


def _narrowed(place: Place, length: int, start: int, end: int) -> Place:
    """The place of part of a text, if the text stands in the file character for character."""
    if place.span is None or place.span[1] - place.span[0] != length:
        return place
    return Place(place.sheet, place.page, place.line, (place.span[0] + start, place.span[0] + end))


def figures_of(text: str, place: Place, calendar: Calendar) -> tuple[Figure, ...]:
    figures = find_figures(text)
    if not figures:
        return ()
    starts = [figure.start for figure in figures]
    mentions = [
        mention
        for mention in find_periods(text)
        if mention.when.year
        and not _DEADLINE.search(text[max(0, mention.start - 16) : mention.start])
        and not _is_within(figures, bisect_right(starts, mention.start) - 1, mention.start)
    ]
    paired = _respectively(text, figures, mentions) if len(mentions) > 1 else {}
    uncompared = [mention for mention in mentions if not _is_compared(text, mention.start)]
    dated = []
    for index, figure in enumerate(figures):
        mention = paired.get(index) or _nearest(text, figures, index, uncompared)
        period = calendar.period(mention.when) if mention else None
        own = _narrowed(place, len(text), figure.start, figure.end)
        dated.append(replace(figure, period=period, place=own))
    return tuple(dated)


def _is_within(figures: Sequence[Figure], index: int, offset: int) -> bool:
    return index >= 0 and offset < figures[index].end


def _respectively(
    text: str, figures: Sequence[Figure], mentions: list[Mention]
) -> dict[int, Mention]:
    """Pair each list of figures with the nearest list of periods that is as long."""
    runs: list[list[int]] = [[0]]
    asides = {}
    for index in range(1, len(figures)):
        last, figure = figures[runs[-1][-1]], figures[index]
        if figure.unit == last.unit and _LISTED.fullmatch(text, last.end, figure.start):
            runs[-1].append(index)
        elif (
            _ASIDE.fullmatch(text, last.end, figure.start) and "(" in text[last.end : figure.start]
        ):
            asides[index] = runs[-1][-1]
        else:
            runs.append([index])
    lists: list[list[Mention]] = [mentions[:1]]
    for mention in mentions[1:]:
        gap = text[lists[-1][-1].end : mention.start]
        if len(gap) < 24 and re.match(r"\s*(?:,|and\b|&)", gap) and not re.search(r"\d", gap):
            lists[-1].append(mention)
        else:
            lists.append([mention])
    paired: dict[int, Mention] = {}
    by_length: dict[int, list[list[Mention]]] = defaultdict(list)
    for periods in lists:
        by_length[len(periods)].append(periods)
    for run in runs:
        if len(run) > 1 and (fitting := by_length[len(run)]):
            start = figures[run[0]].start
            after = bisect_left(fitting, start, key=lambda periods: periods[0].start)
            around = fitting[max(after - 1, 0) : after + 1]
            nearest = min(around, key=lambda periods: abs(periods[0].start - start))
            paired.update(zip(run, nearest, strict=True))
    return paired | {index: paired[main] for index, main in asides.items() if main in paired}


def _nearest(
    text: str, figures: Sequence[Figure], index: int, mentions: list[Mention]
) -> Mention | None:
    """The period right after the figure, or else the one before, or else the next."""
    figure = figures[index]
    limit = figures[index + 1].start if index + 1 < len(figures) else len(text)
    ended = bisect_right(mentions, figure.start, key=lambda mention: mention.end)
    coming = bisect_left(mentions, figure.end, key=lambda mention: mention.start)
    before, after = mentions[max(ended - 1, 0) : ended], mentions[coming : coming + 1]
    if after and after[0].start < limit:
        gap = text[figure.end : after[0].start]
        if not (before and re.search(r";|\b(?:and|while|but)\b", gap)):
            return after[0]
    if not mentions or _is_compared(text, figure.start):
        return None
    return before[-1] if before else after[0] if after else None


def _is_compared(text: str, start: int) -> bool:
    return _COMPARED.search(text[max(0, start - 40) : start].lower()) is not None
