"""The words of headers and row labels: what to leave out of a path, and what a label signals."""

import re
from collections.abc import Iterable

from crossfoot.document.memo import memo
from crossfoot.document.model import HeaderPath
from crossfoot.document.periods import find_periods, without_periods
from crossfoot.document.scales import CURRENCY, MONEY, PREFIXED, read_note

_MARK = (
    r"(?<!401)(?<!401 )(?<!403)\( ?(?:\d\d?|[a-jA-J])(?: ?, ?(?:\d\d?|[a-j]))* ?\)|\[\w{1,2}\]"
    r"|[*†‡¹²³⁴⁵⁶⁷⁸⁹⁰⁽⁾]+"
)
_MARKS = re.compile(rf"(?<=\S) ?(?:{_MARK})(?=[\s,:;(\[]|$)")
_IN_A_MARK = re.compile(r"\w+|\*+|[†‡]")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_CODE = rf"(?:{'|'.join(sorted(MONEY))}) \(\W\)"
_ASIDES = re.compile(
    r"\( ?(?:see )?notes? \d[^()]*\)|\(? ?\bunaudited\b ?\)?|\( ?(?:audited|continued) ?\)"
    r"|\[(?:abstract|line items|member|roll forward)\]|(?: ?\.){4,}"
    r"| \| (?:shares|\$(?: / shares)?)$"
    rf"|(?<=\d{{4}})(?: {_CODE}| \$ / shares| shares)+$|(?: -)? {_CODE}"
    r"|(?<=[a-z])(?:foot)?note \d+\b",
    re.IGNORECASE,
)
# Most labels have neither marks nor asides, and this is quick to say so.
_MAY_HAVE_ASIDE = re.compile(r"[(\[*†‡¹²³⁴⁵⁶⁷⁸⁹⁰⁽⁾]|audited|\. ?\.|shares$|\| |note \d")
_BRACKETED = re.compile(r"\([^()]*(?:\([^()]*\)[^()]*)?\)")
_BARE_NOTE = re.compile(
    rf"(?:[-–—,] )?(?:(?:all )?(?:dollars?|amounts?|shares|{CURRENCY}) (?:(?:and|&) shares )?)?"
    r"(?:(?:\bin |^)(?:thousand|million|billion)s?|\b(?:thousand|million|billion)s)\b"
    r"(?: of (?:[\w.]+ ){0,2}?(?:dollars|euros|pounds)\b)?(?:,? except\b.*)?"
    rf"|(?:{CURRENCY}) ?(?:['’]?000s?|m|mn|bn|k|million|billion)$|^['’]?000s?$"
    rf"|(?:\bin )?{PREFIXED}$",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?\b|.*[\s,–—-](?:sub-?)?total$", re.IGNORECASE)
_UNIT_NAME = re.compile(
    r"\W*(?:in )?(?:per ?cent(?:age)?(?: points?)?|%|[$€£#]|number|dollars|years|rate|ratio|hours"
    r"|(?:\d{4} )?(?:constant|current) dollars)\W*",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(
    r"(?:\b(?:of|and|or|to|for|the|in|by|from|on|at|per|before|than|with)|[,&/-])$", re.IGNORECASE
)
_TIME_WORDS = re.compile(
    r"\b(?:for|the|as|of|at|and|on|ended|ending|periods?|years?|quarters?|restated|adjusted)\b|\W",
    re.IGNORECASE,
)


@memo
def clean(label: str) -> str:
    """The label without footnote marks, scale notes, dot leaders and a closing colon."""
    if _MAY_HAVE_ASIDE.search(label.lower()):
        label = _ASIDES.sub("", _MARKS.sub("", label))
    if _has_scale(label):
        label = _BRACKETED.sub(lambda part: "" if _has_scale(part[0]) else part[0], label)
    if _has_scale(label):
        label = _BARE_NOTE.sub("", label).strip().removeprefix("of ")
    return " ".join(label.split()).strip(" :;,")


def marks_in(label: str, raised: Iterable[str] = ()) -> list[str]:
    """Its footnote marks without their brackets: "1" and "b" for "Fees (1, b)"."""
    return _IN_A_MARK.findall(" ".join((*_MARKS.findall(label), *raised)).translate(_LOWERED))


def path_of(names: HeaderPath) -> HeaderPath:
    return tuple(dict.fromkeys(filter(None, map(clean, names))))


def _has_scale(text: str) -> bool:
    note = read_note(text)
    return bool(note.scale or note.share_scale)


def is_total(label: str) -> bool:
    return _TOTAL.match(label) is not None


def is_unit(text: str) -> bool:
    """Whether the text only says what the figures are measured in."""
    return _UNIT_NAME.fullmatch(text) is not None or not clean(text)


@memo
def is_time(text: str) -> bool:
    """Whether the text only says when: "2004 (a)", "For the years ended June 30,"."""
    text = clean(text)
    return bool(find_periods(text)) and not _TIME_WORDS.sub("", without_periods(text))


def is_unfinished(text: str) -> bool:
    """Whether the text breaks off, to go on in the next row."""
    return _UNFINISHED.search(text[-12:]) is not None
