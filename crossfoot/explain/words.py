"""Places, periods, scales and errors in words."""

import re
from fractions import Fraction

from crossfoot.document.model import HeaderPath, Period, Place
from crossfoot.errors import CrossfootError

_SCALES = {10**3: "thousands", 10**6: "millions", 10**9: "billions", 10**12: "trillions"}

# Control characters drive a terminal, direction overrides reorder digits, and a lone surrogate
# cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """`text` on one line, with any escape code spelled out instead of obeyed."""
    one_line = re.sub("[\t\n\r\u2028\u2029]", " ", text)
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], one_line)


def error_line(error: Exception) -> str:
    if isinstance(error, CrossfootError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Unexpected {type(error).__name__}: {str(error).rstrip('.')}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent_words(confidence: float | None) -> str:
    """Never rounded up to certainty."""
    return "" if confidence is None else f"{min(confidence, 0.99):.0%}"


def path_words(path: HeaderPath) -> str:
    return " > ".join(path)


def place_words(place: Place) -> str:
    if place.sheet:
        return f"sheet {place.sheet}"
    if place.page:
        return f"page {place.page}"
    if place.line:
        return f"line {place.line}"
    return f"characters {place.span[0]}-{place.span[1]}" if place.span else ""


def period_words(period: Period | None) -> str:
    """For example "3m to 2025-06-30", "FY2024 Q3" or "2023"."""
    if period is None:
        return ""
    named = [
        f"FY{period.fiscal_year}" if period.fiscal_year else "",
        f"Q{period.quarter}" if period.quarter else "",
        f"{period.months}m" if period.months else "",
    ]
    if period.end:
        named.append(f"{'to' if period.months else 'at'} {period.end}")
    elif period.year != period.fiscal_year:
        named.append(str(period.year))
    return " ".join(filter(None, named))


def measure_words(unit: str | None, scale: Fraction | None) -> str:
    """For example "USD millions" or "percent"."""
    if scale is None or scale == 1 or unit in ("percent", "points"):
        return unit or ""
    name = _SCALES.get(int(scale), f"x{float(scale):g}")
    return f"{unit} {name}" if unit else name
