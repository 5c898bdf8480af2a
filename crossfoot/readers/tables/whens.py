"""What one header, row label or line above a table says about the time of its figures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from crossfoot.document.date_order import DateOrder
from crossfoot.document.model import HeaderPath
from crossfoot.document.periods import UNSAID, Mention, When, find_periods
from crossfoot.readers.tables.labels import clean

SEVERAL = When(year=0)
"""For a header that names more than one year, as "2024 vs 2023" does."""

_DEADLINE = re.compile(
    r"\b(?:due|matur\w+|expir\w+|series|through|after|beyond|before|prior to|since|act of|asu"
    r"|than|issued)(?: in| on| date(?: of)?)? $",
    re.IGNORECASE,
)
_NAMES_A_THING = re.compile(
    r" (?:(?!20\d\d )\w+ ){0,3}(?:plan|notes|program|facility|act|offering|warrants)\b"
    r"| and (?:there|beyond|after)",
    re.I,
)
_STAMP = re.compile(
    r"\b(?:(?:export|print|download|extract|access|refresh|publish)(?:ed)?|(?:creat|generat"
    r"|retriev|updat|releas|prepar|fil)ed?|modified|run)(?: date)?(?: by .{1,25})?(?: on| at)?:?"
    r" ?(?:\w{3,6}day,? )?$",
    re.IGNORECASE,
)
_AN_AGE = re.compile(r"\b(?:to|than|over|under|less|more|within|due)\b.*month", re.IGNORECASE)
_RANGE = re.compile(r",? *(?:[-–—]|to|through) *", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)")


@lru_cache(maxsize=1 << 16)
def when_of(names: HeaderPath, day_first: bool | None = False) -> When:
    """What a path says of time. Inner names override outer ones."""
    when = UNSAID
    for text in _phrases(names):
        inner = when_in(text, day_first)
        when = inner if inner is SEVERAL else inner.within(when)
    return when


def _phrases(names: HeaderPath) -> Iterator[str]:
    """A duration may be broken over two headers: "Three Months", "Ended"."""
    phrase = ""
    for name in map(clean, names):
        if phrase and not name.lower().startswith("end"):
            yield phrase
            phrase = ""
        phrase = f"{phrase} {name}".strip()
    yield phrase


@lru_cache(maxsize=1 << 16)
def when_in(text: str, day_first: bool | None = False) -> When:
    if "(" in text and any(m.when.year for m in find_periods(_ASIDE.sub("", text))):
        text = _ASIDE.sub("", text)
    mentions, settle = find_periods(text), DateOrder(day_first).settle
    if len(mentions) == 2 and _RANGE.fullmatch(text, mentions[0].end, mentions[1].start):
        start, end = (settle(mention.when) for mention in mentions)
        if start.day and end.day:
            return replace(end, months=months_between(start, end))
        if start.month and end.month and not (start.day or end.day or end.months):
            return replace(end, months=months_between(replace(start, day=1), end))
    if len(mentions) == 2 and text[mentions[0].end : mentions[1].start].lower() == " ended ":
        return settle(mentions[1].when)
    whens = [settle(mention.when) for mention in mentions if _is_its_period(text, mention)]
    return SEVERAL if len({when.year for when in whens} - {None}) > 1 else agreed(whens)


def said_above(text: str, order: DateOrder) -> list[When]:
    """The periods that a line above a table may give to it."""
    return [
        order.settle(mention.when)
        for mention in find_periods(text)
        if _is_its_period(text, mention) and not _is_stamp(text, mention)
    ]


def _is_its_period(text: str, mention: Mention) -> bool:
    """ "Notes due 2030", "2019 Plan" and "Three to six months" do not date their figures."""
    when = mention.when
    if not (when.year or when.month or when.quarter or "end" in text.lower()):
        return not _AN_AGE.search(text)
    deadline = _DEADLINE.search(text[max(0, mention.start - 24) : mention.start])
    return bool(when.months) or not (deadline or _NAMES_A_THING.match(text, mention.end))


def _is_stamp(text: str, mention: Mention) -> bool:
    """ "Exported: 2024-08-09" dates the file, and not its figures."""
    before = text[max(0, mention.start - 60) : mention.start]
    return bool(mention.when.month and not mention.when.months and _STAMP.search(before))


def agreed(whens: list[When]) -> When:
    """The parts on which they do not differ."""
    if len(whens) < 2:
        return whens[0] if whens else UNSAID
    years = {when.year for when in whens if when.year}
    days = {(when.month, when.day) for when in whens if when.month}
    spans = {(when.months, when.quarter) for when in whens if when.months}
    month, day = days.pop() if len(days) == 1 else (None, None)
    months, quarter = spans.pop() if len(spans) == 1 else (None, None)
    year = years.pop() if len(years) == 1 else None
    return When(year, month, day, months, quarter, fiscal=all(when.fiscal for when in whens))


def months_between(start: When, end: When) -> int | None:
    """Two dates with no year are taken to be in the same one."""
    years = end.year - start.year if start.year and end.year else 0
    days = ((end.day or 30) - (start.day or 30)) / 30.44
    months = round(12 * years + (end.month or 0) - (start.month or 0) + days)
    return months if months > 0 else None


def completed(when: When, above: Iterable[str], order: DateOrder, instant: bool = False) -> When:
    """Add what the corner cell and the text above say, where they do not contradict it."""
    for text in above:
        said = agreed([each for each in said_above(text, order) if _fits(each, when)])
        if when.year or said.year or said.months:
            when = when.within(replace(said, months=None, quarter=None) if instant else said)
        if when.year and when.month and when.months:
            break
    return when


def _fits(said: When, when: When) -> bool:
    pairs = [(when.month, said.month), (when.months, said.months), (when.quarter, said.quarter)]
    # A duration holds for the year before as well, though the text names only this one.
    if not (said.months and when.year and (said.month or said.fiscal)):
        pairs.append((when.year, said.year))
    if when.quarter and said.month and not said.months:
        return False
    return all(mine is None or theirs is None or mine == theirs for mine, theirs in pairs)
