"""A workbook's number or date as text that says what its format says, with no digit lost."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache

from crossfoot.document.figures import parse_figure
from crossfoot.readers.rows import date_text

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*]|\[[^]]*]|[_*].'
    r"|(?P<digits>general|[0#?][0#?,.]*(?:e[-+]0+)?)|(?P<bare>.)",
    re.I,
)
_SCALE_WORDS = ("", " thousand", " million", " billion", " trillion")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"


@dataclass(frozen=True, slots=True)
class _Format:
    prefix: str
    suffix: str
    percent: bool
    grouped: bool
    thousands: int
    """How many times the format divides by 1,000: once for each trailing comma."""


def number_text(number: Decimal, code: str, *, scale_noted: bool) -> str:
    """`scale_noted`: whether the sheet says "in thousands" or the like.

    If it does, a format that divides by 1,000 shows the figure that the note is about. If not,
    the cell has to carry the scale itself.
    """
    form = _parsed(code)
    shown = number.scaleb(2 * form.percent - 3 * form.thousands).normalize()
    sign = "-" if shown < 0 else ""
    digits = format(abs(shown), ",f" if form.grouped else "f")
    bare = f"{sign}{digits}{'%' * form.percent}"
    if not (form.prefix or form.suffix or form.thousands):
        return bare
    text = f"{sign}{form.prefix}{digits}{form.suffix}"
    figure = parse_figure(text)
    if figure is None:
        # "FY"0 and 0"E" make headers of years; any other unknown word must not hide a figure.
        if digits.isdigit() and 1900 <= shown <= 2100:
            return text
        text = bare
    if scale_noted or (figure and figure.scale):
        return text
    return text + _SCALE_WORDS[form.thousands]


def day_text(day: date, code: str) -> str:
    """A date shown without its day stands for the month, or the year."""
    fields = "".join(match["bare"] or "" for match in _TOKEN.finditer(code.lower()))
    if "d" in fields or "y" not in fields:
        return date_text(day)
    return f"{_MONTHS.split()[day.month - 1]} {day.year}" if "m" in fields else str(day.year)


@lru_cache(maxsize=1024)
def _parsed(code: str) -> _Format:
    """Only the section for positive numbers: the sign is ours to write."""
    sides, digits, percent = ["", ""], "", False
    for token in _TOKEN.finditer(code):
        if token["bare"] == ";":
            break
        digits += token["digits"] or ""
        percent |= token["bare"] == "%"
        literal = token["quoted"] or token["escaped"] or token["currency"] or token["bare"]
        sides[bool(digits)] += literal or ""
    prefix, suffix = (re.sub(r"[-+()@./]", "", side).strip() for side in sides)
    whole = digits.partition(".")[0]
    thousands = len(digits) - len(digits.rstrip(","))
    if "." in digits:
        thousands += len(whole) - len(whole.rstrip(","))
    if len(suffix) > 1:
        suffix = f" {suffix}"
    return _Format(prefix, suffix, percent, "," in whole.rstrip(","), min(thousands, 4))
