"""Undoes FinQA's tokenising, so that a model trains on text like that of a user's file.

``the company 2019s margin was 5% ( 5 % ) .`` becomes ``the company's margin was 5%.``
"""

import re
from collections.abc import Sequence

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR = r"(?:19|20)\d\d"
_BEFORE_A_YEAR = re.compile(
    rf"(?:{_MONTH}|in|of|for|to|from|and|or|during|through|since|by|fiscal|years?|with|versus|vs|"
    r"the|our|its|due|until|end|than|over|after|before|between|early|late|mid|quarter|calendar|"
    r"was|as|is|at|on|includes|reflects|excludes)"
)
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\+n", " "),
        (r"% \( [^()%]*% \)", "%"),
        (r"-([\d.]+) \( \1 \)", r"(\1)"),
        (r" ?\b2019(s|t|ll|re|ve)\b", r"'\1"),
        (r"\b201c ?", '"'),
        (r" ?\b201d", '"'),
        (r"\b2018(?=[a-z]{2})", "'"),
        (r" ?\b201[34](?=[a-z]{2}|[a-z][ .])", " — "),
        (r"(^|[:;.] |; and |; or )2022 (?=[a-z$])", r"\1• "),
        (r"\b(?:f0[0-9a-f]{2}|25cf|25aa|25e6)\b", "•"),
        (r" \b00a[e9]\b", ""),
        (rf"\b({_MONTH}(?: \.)?) ?([0-3]?\d)({_YEAR})\b", r"\1 \2, \3"),
        (r"([$(]) ", r"\1"),
        (r" ([),;:?%]|\.(?!\d))", r"\1"),
        (r"([.:])\.$", r"\1"),
        (r"  +", " "),
    )
]
_LONE_CODE_POINT = re.compile(r"\b([a-z&]+) (2019|201[34]) (?=([a-z]+))")
_OPENS_A_CLAUSE = re.compile(r"the|we|our|an?|this|these|represents|consists?|continued")
_FOLLOWS_A_YEAR = re.compile(r"and|to|through|vs|versus|compared")
_RANGE = re.compile(rf"\b({_YEAR}) 201[34] ({_YEAR})\b")
_DASH_CELL = re.compile(r"(\$ ?)?201[34](%?)")


def plain(text: str) -> str:
    text = _LONE_CODE_POINT.sub(_punctuation, text)
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return text.strip()


def plain_rows(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    table = [[_RANGE.sub(_range, plain(text)) for text in row] for row in rows]
    return [
        [
            _DASH_CELL.sub(r"\1—\2", text) if r and c and _is_dash(table, r, c) else text
            for c, text in enumerate(row)
        ]
        for r, row in enumerate(table)
    ]


def _punctuation(found: re.Match[str]) -> str:
    before, code, after = found.groups()
    if _BEFORE_A_YEAR.fullmatch(before) or _FOLLOWS_A_YEAR.fullmatch(after):
        return found[0]
    if code == "2019":
        return f"{before}' " if before.endswith("s") else found[0]
    return f"{before} — " if _OPENS_A_CLAUSE.fullmatch(after) else found[0]


def _range(found: re.Match[str]) -> str:
    is_range = found[1] < found[2] and found[0] not in ("2012 2013 2014", "2013 2014 2015")
    return f"{found[1]}–{found[2]}" if is_range else found[0]


def _is_dash(table: list[list[str]], row: int, column: int) -> bool:
    """Whether a cell "2014" is the code point of a dash, having no other year in line with it."""
    text = table[row][column]
    if not _DASH_CELL.fullmatch(text):
        return False
    in_line = [*table[row][1:], *(other[column] for other in table[1:] if column < len(other))]
    years = {int(other) for other in in_line if re.fullmatch(_YEAR, other)}
    return not text.isdigit() or not any(0 < abs(year - int(text)) <= 6 for year in years)
