"""Inline XBRL, matched to a document's cells and figures by their offsets in the page.

A tag that is malformed, that disagrees with the digits read, or that another contradicts is
dropped, and its figure is inferred like any other.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from fractions import Fraction
from html import unescape

from crossfoot.document.model import Cell, Company, Document, Figure, Spot, Tag
from crossfoot.facts.links import size_of

_FRACTION = re.compile(r"<(?:ix|IX):(?i:nonfraction)\s([^<>]*)>")
_CONTENT = re.compile(r"(?:\s|<[^/<>][^<>]*>){0,8}+([^<]{0,60})<")
_ATTRIBUTE = re.compile(r"""([\w:]{1,40}+)\s*=\s*["']([^"'<>]*)""")
_RESOURCE = re.compile(r"<(?:\w{1,12}:)?(context|unit)\s[^<>]*?\bid\s*=\s*[\"']([^\"']*)", re.I)
_RESOURCES_START = re.compile(r"<(?:ix|IX):(?i:resources)")
_RESOURCES_END = re.compile(r"</(?:ix|IX):(?i:resources)")
_DAY = re.compile(r"(?i:startdate|enddate|instant)>\s*(\d{4}-\d\d-\d\d)")
_MEMBER = re.compile(r"dimension=[\"']([^\"'<>]+)[^<>]*>\s*(?:<[^/<>][^<>]*>)?([^<]*)")
_MEASURE = re.compile(r"<(?:\w+:)?measure[^<>]*>\s*(?:[\w-]+:)?([^<\s]*)", re.I)
_FILER = re.compile(
    r":(EntityRegistrantName|TradingSymbol|EntityCurrentLegalOrRegisteredName)[\"']"
)
_TEXT = re.compile(r"[^<>]*>(.{0,600}?)</ix:", re.I | re.S)
_COMMA_DECIMAL = re.compile(r"comma-?decimal|dotcomma|spacecomma|numcomma$")
_DIGITS = re.compile(r"\d{0,24}\.?\d{1,12}")
_SCALES = {str(power): Fraction(10) ** power for power in range(-12, 16)}
_NIL = ("", "-", "–", "—", "−")

Context = tuple[date, int | None, tuple[tuple[str, str], ...]]
Spans = list[tuple[int, int, Spot, Cell | Figure]]


def with_tags(document: Document, page: str) -> Document:
    """The document with the tags of the page that it was read from. Nothing else changes."""
    contexts, units = _resources(page)
    if not contexts:
        return document
    spans = sorted(_spans(document), key=lambda span: span[0])
    starts = [span[0] for span in spans]
    found: dict[Spot, list[Tag]] = defaultdict(list)
    for match in _FRACTION.finditer(page):
        content = _CONTENT.match(page, match.end())
        at = bisect_right(starts, content.start(1)) - 1 if content else -1
        if not content or at < 0 or content.start(1) >= spans[at][1]:
            continue
        _, _, spot, item = spans[at]
        tag = _tag(match[1], content[1], contexts, units)
        if tag and _prints(item, tag):
            found[spot].append(tag)
    return replace(document, tags=_consistent(found), filer=_filer(page))


def _resources(page: str) -> tuple[dict[str, Context], dict[str, str]]:
    contexts, units, position = {}, {}, 0
    while start := _RESOURCES_START.search(page, position):
        end = _RESOURCES_END.search(page, start.end())
        position = end.end() if end else len(page)
        _, *pieces = _RESOURCE.split(page[start.end() : position])
        for kind, name, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            if kind.lower() == "unit":
                units[name] = "/".join(_MEASURE.findall(body))
            elif context := _context(body):
                contexts[name] = context
    return contexts, units


def _context(body: str) -> Context | None:
    try:
        days = [date.fromisoformat(day) for day in _DAY.findall(body)]
    except ValueError:
        return None
    if not 1 <= len(days) <= 2 or days[0] > days[-1] or not 1900 < days[-1].year < 2200:
        return None
    months = round((days[1] - days[0]).days / 30.4) if len(days) == 2 else None
    members = ((_name(axis), _name(member)) for axis, member in _MEMBER.findall(body))
    return days[-1], months, tuple(sorted(members))


def _name(qualified: str) -> str:
    return qualified.strip().removeprefix("us-gaap:")


def _spans(document: Document) -> Iterator[tuple[int, int, Spot, Cell | Figure]]:
    for table in document.tables:
        for cell in table.cells:
            if cell.value is not None and cell.place.span:
                yield *cell.place.span, cell.spot, cell
    for sentence in document.sentences:
        for figure in sentence.figures:
            if figure.place.span and figure.place.span != sentence.place.span:
                yield *figure.place.span, sentence.spot(figure), figure


def _tag(
    written: str, content: str, contexts: dict[str, Context], units: dict[str, str]
) -> Tag | None:
    attributes = {name.lower(): value for name, value in _ATTRIBUTE.findall(written)}
    context = contexts.get(attributes.get("contextref", ""))
    scale = _SCALES.get(attributes.get("scale", "0"))
    value = _value(content, attributes.get("format", ""))
    if context is None or scale is None or value is None or not attributes.get("name"):
        return None
    unit = units.get(attributes.get("unitref", ""), "")
    signed = -value if attributes.get("sign") == "-" else value
    return Tag(_name(attributes["name"]), signed, scale, unit, *context)


def _value(content: str, form: str) -> Fraction | None:
    digits = content.replace(",", "")
    if _COMMA_DECIMAL.search(form):
        digits = content.replace(".", "").replace(",", ".")
    if digits.isdecimal():
        return Fraction(int(digits))
    digits = "".join(unescape(digits).split())
    if digits in _NIL:
        return Fraction(0)
    return Fraction(digits) if _DIGITS.fullmatch(digits) else None


def _prints(item: Cell | Figure, tag: Tag) -> bool:
    read, tagged = size_of(item), abs(tag.value.numerator) / tag.value.denominator
    return read == tagged or (item.unit is not None and abs(read * 100 - tagged) < 1e-9)


def _consistent(found: dict[Spot, list[Tag]]) -> dict[Spot, tuple[Tag, ...]]:
    """Without the tags that give one fact amounts further apart than rounding explains."""
    facts: dict[object, list[Tag]] = defaultdict(list)
    for tags in found.values():
        for tag in tags:
            facts[fact_key(tag)].append(tag)
    doubtful = {key for key, tags in facts.items() if len(tags) > 1 and not _agree(tags)}
    if not doubtful:
        return {spot: tuple(tags) for spot, tags in found.items()}
    kept = {
        spot: tuple(tag for tag in tags if fact_key(tag) not in doubtful)
        for spot, tags in found.items()
    }
    return {spot: tags for spot, tags in kept.items() if tags}


def fact_key(tag: Tag) -> object:
    """Equal for the tags of one fact. Spans of under two weeks all have no months."""
    return tag.concept, tag.end, tag.months, tag.dimensions, tag.unit


def _agree(tags: list[Tag]) -> bool:
    amounts = [float(tag.value) * float(tag.scale) for tag in tags]
    spread = max(amounts) - min(amounts)
    return not spread or spread <= 1.01 * max(_last_digit(tag) for tag in tags)


def _last_digit(tag: Tag) -> float:
    """What the last digit that is not a zero stands for."""
    digits = str(abs(round(tag.value * 10**6)))
    return 10.0 ** (len(digits) - len(digits.rstrip("0")) - 6) * float(tag.scale)


def _filer(page: str) -> Company | None:
    names: dict[str, None] = {}
    tickers: dict[str, None] = {}
    for match in _FILER.finditer(page):
        if text := _TEXT.match(page, match.end(), match.end() + 2000):
            said = " ".join(unescape(re.sub(r"<[^<>]*>", "", text[1])).split())
            if said and said.lower() not in ("none", "n/a"):
                (tickers if match[1] == "TradingSymbol" else names)[said] = None
    return Company(tuple(names), tuple(tickers)) if names else None
