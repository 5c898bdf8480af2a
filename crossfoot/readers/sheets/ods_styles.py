"""The styles of an OpenDocument spreadsheet, with its number formats written as Excel's are."""

import re
from functools import cache
from math import log10
from typing import Any

from crossfoot.readers.sheets.sheet import Style

OWN_CURRENCY = "¤"
"""Stands where a format leaves the currency to the cell."""
_DATE_FIELDS = {
    f"number:{name}": letter
    for letter, names in (
        ("d", "day day-of-week week-of-year"),
        ("m", "month minutes"),
        ("y", "year"),
        ("q", "quarter"),
        ("h", "hours"),
        ("s", "seconds"),
    )
    for name in names.split()
}
_NUMBERS = ("number:number", "number:scientific-number", "number:fraction")
_CONDITION = re.compile(r"value\(\)\s*([<>=!]+)\s*(-?[\d.]+)")
_LENGTH = re.compile(r"(\d*\.?\d+)(cm|mm|in|pt)")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}
_POINTS_IN_AN_INDENT = 10
_MOST_ANCESTORS = 20


class Styles:
    def __init__(self, document: Any) -> None:
        self._named: dict[tuple[str | None, str | None], Any] = {}
        shared = [document.styles] if "styles.xml" in document.parts else []
        for part in (*shared, document.content):
            for style in part.root.get_elements("office:styles/* | office:automatic-styles/*"):
                attribute = style.get_attribute_string
                self._named[attribute("style:family"), attribute("style:name")] = style
        self.of = cache(self._cell_style)
        self._property = cache(self._inherited)

    def shows(self, sheet: str | None) -> bool:
        return self._property("table", sheet, "*/@table:display") != "false"

    def raises(self, span: str | None) -> bool:
        position = self._property("text", span, "*/@style:text-position")
        return re.match("super|[1-9]", position) is not None

    def strikes(self, span: str | None) -> bool:
        paths = (f"*/@style:text-line-through-{name}" for name in ("style", "type"))
        return any(self._property("text", span, path) not in ("", "none") for path in paths)

    def _cell_style(self, name: str | None) -> Style:
        weight, margin, numbers = (
            self._property("table-cell", name, path)
            for path in ("*/@fo:font-weight", "*/@fo:margin-left", "@style:data-style-name")
        )
        length = _LENGTH.fullmatch(margin)
        points = float(length[1]) * _POINTS[length[2]] if length else 0
        bold = weight in ("bold", "600", "700", "800", "900")
        return Style(self._code(numbers), bold, points / _POINTS_IN_AN_INDENT)

    def _inherited(self, family: str, name: str | None, path: str) -> str:
        for _ in range(_MOST_ANCESTORS):
            if name is None or (style := self._named.get((family, name))) is None:
                break
            if found := style.xpath(path):
                return str(found[0])
            name = style.get_attribute_string("style:parent-style-name")
        return ""

    def _code(self, name: str) -> str:
        """A style is its own last section, and maps its conditions to the others."""
        if (style := self._named.get((None, name))) is None:
            return "General"
        sections: list[str] = []
        for link in style.get_elements("style:map"):
            condition = _CONDITION.fullmatch(link.get_attribute_string("style:condition") or "")
            target = self._named.get((None, link.get_attribute_string("style:apply-style-name")))
            if condition and target is not None:
                relation, bound = condition.groups()
                if (relation, bound) in ((">", "0"), (">=", "0")) and not sections:
                    return _section(target)
                sections.append(f"[{relation.replace('!=', '<>')}{bound}]{_section(target)}")
        return ";".join([*sections, _section(style)])


def _section(style: Any) -> str:
    code = ""
    for part in style.children:
        if part.tag in _NUMBERS:
            code += _digits(part)
        elif part.tag in ("number:text", "number:currency-symbol"):
            text = (part.text or OWN_CURRENCY * ("currency" in part.tag)).replace('"', "")
            literal = f'"{text}"'
            code += literal.replace("%", '"%"') if "percentage" in style.tag else literal
        else:
            code += _DATE_FIELDS.get(part.tag, "")
    return code if code not in ("", "0") else "General"


def _digits(number: Any) -> str:
    attribute = number.get_attribute_string
    least = min(int(attribute("number:min-integer-digits") or 1), 9) or 1
    whole = "#,##0" if attribute("number:grouping") == "true" else "0" * least
    decimals = ".0" if attribute("number:decimal-places") not in (None, "0") else ""
    factor = max(float(attribute("number:display-factor") or 1), 1)
    # Text that is set among the digits may as well stand after them.
    after = "".join(f'"{part.text}"' for part in number.children if _follows(part))
    return whole + decimals + "," * min(round(log10(factor) / 3), 4) + after


def _follows(embedded: Any) -> bool:
    return bool(embedded.text) and embedded.get_attribute_string("number:position") == "0"
