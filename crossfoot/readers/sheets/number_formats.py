"""A stored number as text that says what its format says, with no digit lost or added.

A format may add a unit or a scale. One that divides by 1,000 fixes the cell's scale, so that the
figure times the scale is the stored number, whatever the words around it say.
"""

import operator
import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from crossfoot.document.figures import parse_figure
from crossfoot.document.scales import SCALES
from crossfoot.readers.tables.labels import is_time

TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*]'
    r"|\[(?P<relation><[=>]?|>=?|=) *(?P<bound>-?\d+(?:\.\d+)?)]|\[(?P<elapsed>h+|m+|s+)]"
    r"|\[[^]]*]|[_*].|(?P<digits>general|\.?[0#?][0#?,.]*(?:e[-+][0#]+)?(?:/[\d#?]+)?)|(?P<bare>.)",
    re.I,
)
LONGEST = 255
"""Excel takes no longer format."""
_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_SIGNS = re.compile(r"[-+−()@./,▲▼]")


@dataclass(slots=True)
class _Section:
    before: str = ""
    digits: str = ""
    after: str = ""
    percent: bool = False
    thousands: int = 0
    """How many times it divides by 1,000: once for each comma that ends its digits."""
    condition: tuple[str, Decimal] | None = None

    @property
    def grouped(self) -> bool:
        return "," in self.digits.partition(".")[0]


def number_text(number: Decimal, code: str) -> tuple[str, Fraction | None]:
    """The text, and the scale if the format fixes one."""
    sections = _sections(code)
    form = next((s for s in sections if _holds(s, number)), sections[-1])
    shown = number.scaleb(2 * form.percent - 3 * form.thousands).normalize()
    scale = Fraction(1000**form.thousands) if form.thousands else None
    sign = "-" if shown < 0 else ""
    digits = format(abs(shown), ",f" if form.grouped else "f")
    prefix, suffix = _words(form.before), _words(form.after)
    if not (prefix or suffix):
        return f"{sign}{digits}", scale or _unscaled(sections)
    words = suffix.split()
    # The space in "5 m" tells metres from millions.
    spaced = form.after.startswith(" m") or (len(suffix) > 1 and suffix not in ("mm", "mn", "bn"))
    suffix = " " * spaced + suffix
    stated = (SCALES.get(word.lower()) for word in words if len(word) > 2)
    otherwise = scale or next(filter(None, stated), None) or _unscaled(sections)
    # What cannot be understood, or would change the amount, is left off, a part at a time.
    ends = (f" {word}" for word in words if len(words) > 1)
    sides = (prefix, suffix), (prefix, "%" * form.percent), ("", suffix), *(("", e) for e in ends)
    for left, right in sides:
        text = f"{sign}{left}{digits}{right}"
        if (left or right) and (figure := parse_figure(text)):
            percent = figure.unit == "percent"
            same = figure.value * (100 if percent else 1) == shown and percent >= form.percent
            if same and (scale is None or figure.scale in (None, scale)):
                return text, scale if figure.scale else otherwise
    return f"{sign}{digits}{'%' * form.percent}", otherwise


@lru_cache(maxsize=1024)
def may_name(code: str) -> bool:
    """Whether a format puts words that are no unit or scale around a plain whole number."""
    form = _sections(code)[0]
    plain = re.fullmatch(r"[0#]{1,4}|general", form.digits, re.I) and not form.percent
    worded = any(map(str.isalpha, form.before + form.after))
    return bool(plain and worded) and parse_figure(name_text(Decimal(24), code)) is None


def names(numbers: Collection[Decimal], code: str, *, heading: bool) -> bool:
    """Whether the format makes names of them, as "Q"0 and 0"E" do, and 0" units" does not.

    `heading` is whether they stand where the headers or the labels of other numbers would.
    """
    if not all(n.is_finite() and 0 <= n <= 2100 and n == int(n) for n in numbers):
        return False
    low, high = min(numbers), max(numbers)
    prefixed = any(map(str.isalpha, _sections(code)[0].before))
    counted = len(numbers) == high - low + 1 and (low >= 1900 or (prefixed and high > low))
    return is_time(name_text(low, code)) or (heading and counted)


def name_text(number: Decimal, code: str) -> str:
    form = _sections(code)[0]
    return f"{form.before}{int(number):0{form.digits.count('0')}}{form.after}".strip()


def _holds(section: _Section, number: Decimal) -> bool:
    if section.condition is None:
        return True
    relation, bound = section.condition
    return bool(_RELATIONS[relation](number, bound))


def _unscaled(sections: tuple[_Section, ...]) -> Fraction | None:
    """A format that scales only its large numbers says that the small ones are as stored."""
    return Fraction(1) if any(section.thousands for section in sections) else None


@lru_cache(maxsize=1024)
def _words(literal: str) -> str:
    return _SIGNS.sub("", literal).strip()


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[_Section, ...]:
    """Without conditions, only the one for positive numbers: the sign is ours to write."""
    sections = [_Section()]
    for token in TOKEN.finditer(code[:LONGEST]):
        section = sections[-1]
        if token["bare"] == ";":
            if section.condition is None:
                break
            sections.append(_Section())
        elif token["relation"]:
            section.condition = token["relation"], Decimal(token["bound"])
        elif token["digits"]:
            section.digits += token["digits"]
            # Text among the digits, as in 0\.0 or 00-00, only lays them out.
            section.after = "%" * section.percent if "%" in section.after else ""
        elif token["bare"] == "," and section.digits and not section.after.strip(" ."):
            section.digits += ","
        else:
            section.percent |= token["bare"] == "%"
            literal = (
                token["quoted"] or token["escaped"] or token["currency"] or token["bare"] or ""
            )
            if section.digits:
                section.after += literal
            else:
                section.before += literal
    for section in sections:
        whole, point, _ = section.digits.partition(".")
        ends = (section.digits, whole) if point else (section.digits,)
        commas = sum(len(part) - len(part.rstrip(",")) for part in ends)
        section.thousands = 0 if section.percent else min(commas, 4)
    return tuple(sections)
