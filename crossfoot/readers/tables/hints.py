"""What the words of a header path say about the kind of figure under it."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from crossfoot.document.model import HeaderPath
from crossfoot.document.scales import SILENT, Note, merge_notes, read_note, read_proportion
from crossfoot.readers.tables.labels import clean

PROPORTIONS = ("percent", "points")
DURATIONS = ("years", "months", "days")

_DURATION = re.compile(
    r"(?:\( ?(?:in )?|\bin )(years|months|days)\b|^(years|days)$"
    r"|\b(?:useful li(?:fe|ves)|(?:expected|remaining|contractual)(?: \w+)? (?:life|term))\b"
)
_AWARDS = r"(?:options|units|awards|securities|[rp]su['’]?s|warrants|restricted stock)"
# In "cash per balance sheet", "per" means "according to".
_SOURCE = (
    r"the|above|below|books?|bank|accounts|notes?|u\.?s|gaap|ifrs|federal|tax returns?|segments"
    r"|(?:condensed|consolidated|financial|audited)(?! (?:\w+ )?(?:share|unit|advis))"
    r"|(?:income |cash flows? )?statements?|balance sheets?|cash flows?"
)
# The first pattern that is found in a name gives its kind.
_KINDS = tuple(
    (kind, re.compile(pattern))
    for kind, pattern in (
        ("each", r"in (?:\w+ )?per (?:share|unit)\)|(?:exercise|share|stock) price|price paid"),
        ("shares", r"\(in shares\)"),
        ("", r"[$€£] ?\.?\d|\d per\b|par value|\d shares|^numerator"),
        ("amount", r"^(?:amounts?|value)$|(?:dollar|intrinsic) value|^\$$"),
        (
            "each",
            r"^(?:(?!shares|number|average|denominator|exclu|dilutive).)*per (?:\w+ ){0,3}share",
        ),
        (
            "shares",
            r"(?:weighted|average|basic|diluted).*\b(?:shares|units)\b|\bshare count|denominator"
            r"|\bshares\b.{0,12}(?:outstanding|used|authorized|basic|diluted)|outstanding shares"
            rf"|number of (?:\w+ ){{0,3}}(?:shares|{_AWARDS})|dilutive"
            rf"|{_AWARDS} (?:outstanding|excl)"
            r"|weighted.average.*(?:stock outstanding|basic|diluted)|excluded from.*per share",
        ),
        (
            "each",
            rf"(?<!\bas )\bper\b(?! (?:cent|{_SOURCE})\b)"
            r"|\bper-|\beps\b|/ ?share|average (?:\w+ ){0,2}(?:price|rate)"
            r"|average.*(?:grant.date|fair value)",
        ),
        ("", r"(?:cost|proceeds|payments?|value|tax|income|purchases?|issuance)s? .*\bshares"),
        ("maybe shares", rf"\bshares\b(?! of (?:net|income))|^(?:stock )?{_AWARDS}(?: \(.*)?$"),
        (
            "count",
            r"^(?:total |average )?(?:number|no\.|#) of|\b(?:headcount|ratio|multiple)$"
            r"|(?:policies|stores|restaurants|customers|subscribers|homes|locations|branches)"
            r" \(?(?:in force|open|closed|at (?:the )?(?:end|period|year))"
            r"|^(?:\S+ ){0,2}employees\b|^ratio of|^number$"
            r"|^(?:\w+ ){1,2}/ (?:\w+ )?(?:income|ebitda|equity)$",
        ),
    )
)


@dataclass(frozen=True, slots=True)
class Hint:
    note: Note = SILENT
    kind: str = ""
    """A proportion, a duration, "each" (as in per share), "shares", "maybe shares", "count",
    "amount", or nothing."""
    scale: Fraction | None = None
    """The scale that goes with a proportion."""
    own: bool = False
    """Whether the kind comes from the innermost name."""


NO_HINT = Hint()


@lru_cache(maxsize=1 << 14)
def hint_of(names: HeaderPath) -> Hint:
    note = merge_notes(*(read_note(name) for name in reversed(names)))
    depth, scaled = 0, False
    for name in reversed(names):
        kind, scale = _kind_of(name)
        if kind and not (scaled and kind in PROPORTIONS):
            return Hint(note, kind, scale, depth == 0)
        own = read_note(name)
        scaled = scaled or bool(own.scale and not own.exceptions)
        depth += bool(clean(name))
    return NO_HINT if note is SILENT else Hint(note)


@lru_cache(maxsize=1 << 16)
def _kind_of(name: str) -> tuple[str, Fraction | None]:
    label = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", clean(name)[:300]).lower()
    proportion = read_proportion(label)
    if proportion.unit:
        return proportion.unit, proportion.scale
    if duration := _DURATION.search(label):
        return duration[1] or duration[2] or "years", None
    return next((kind for kind, pattern in _KINDS if pattern.search(label)), ""), None
