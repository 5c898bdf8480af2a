"""The little of CSS that changes what a report says: hiding, raising, weight and indents."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

_COMMENT = re.compile(r"/\*.*?(\*/|\Z)|<!--|-->", re.S)
_CLASS_SELECTOR = re.compile(r"\w*\.([\w-]+)")
_LENGTH = re.compile(r"([-+]?\d*\.?\d+)([a-z%]*)")
_POINTS = {"px": 0.75, "in": 72, "cm": 28.3, "mm": 2.83, "em": 10, "rem": 10, "ex": 5, "%": 5}
_LARGE_POINTS = 14

_BOLD_TAGS = {"b", "strong"}
_ITALIC_TAGS = {"i", "em", "u"}
_HIDDEN_TAGS = {"head", "title", "script", "style", "template", "ix:header", "ix:hidden", "svg"}


@dataclass(frozen=True, eq=False)
class Style:
    """What one element sets. None leaves a property as inherited."""

    hidden: bool
    keeps_room: bool
    """Whether the element takes up its place even when hidden."""
    raised: bool
    bold: bool | None
    italic: bool | None
    large: bool | None
    indent: float
    """In points."""
    spaced: bool
    """Whether padding parts the element's text from the text before it."""

    @cached_property
    def plain(self) -> bool:
        """Whether it hands nothing down to its content."""
        return self.bold is self.italic is self.large is None and not self.indent


Selection = tuple[str, str | None, str | None]
"""An element's tag, and its `class` and `style` attributes."""


class StyleSheet(dict[Selection, Style]):
    """The styles of one page: inline, and from rules that select by a single class."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._classes: dict[str, list[str]] = {}
        for sheet in sheets:
            self._add(_COMMENT.sub("", sheet))

    def __missing__(self, selection: Selection) -> Style:
        tag, classes, inline = selection
        rules = [rule for name in (classes or "").split() for rule in self._rules(name)]
        style = self[selection] = _style(tag, ";".join([*rules, inline or ""]))
        return style

    def _rules(self, name: str) -> list[str]:
        return self._classes.get(name, [])[-8:]

    def _add(self, sheet: str) -> None:
        depth = 0
        for rule in sheet.split("}"):
            selectors, _, declarations = rule.partition("{")
            depth += rule.count("{")
            # Deeper rules are under a condition, such as @media print.
            if depth == 1:
                for selector in selectors.split(","):
                    if match := _CLASS_SELECTOR.fullmatch(selector.strip()):
                        self._classes.setdefault(match[1], []).append(declarations)
            depth = max(depth - 1, 0)


def _style(tag: str, declarations: str) -> Style:
    pairs = (part.partition(":") for part in declarations.lower().split(";"))
    css = {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}
    left = _left(css, "padding") + _left(css, "margin")
    font = css.get("font", "")
    size = css.get("font-size", "")
    return Style(
        hidden=tag in _HIDDEN_TAGS
        or css.get("display") == "none"
        or css.get("visibility") in ("hidden", "collapse"),
        keeps_room=css.get("display") != "none" and "visibility" in css,
        raised=tag == "sup" or _is_raised(css),
        bold=_is_bold(tag, css.get("font-weight", "bold" if "bold" in font else "")),
        italic=_is_italic(tag, css),
        large=_points(size) >= _LARGE_POINTS if size.endswith(("pt", "px")) else None,
        indent=left + _points(css.get("text-indent", "")),
        spaced=left > 1,
    )


def _is_raised(css: dict[str, str]) -> bool:
    alignment = css.get("vertical-align", "")
    if alignment in ("super", "top", "text-top") or _points(alignment) > 0:
        return True
    lift = _points(css.get("bottom", "")) - _points(css.get("top", ""))
    return css.get("position") == "relative" and lift > 0


def _is_bold(tag: str, weight: str) -> bool | None:
    if weight in ("", "inherit"):
        return tag in _BOLD_TAGS or None
    return weight in ("bold", "bolder", "600", "700", "800", "900")


def _is_italic(tag: str, css: dict[str, str]) -> bool | None:
    setting = " ".join(css.get(name, "") for name in ("font", "font-style", "text-decoration"))
    return tag in _ITALIC_TAGS or "italic" in setting or "underline" in setting or None


def _left(css: dict[str, str], box: str) -> float:
    if f"{box}-left" in css:
        return _points(css[f"{box}-left"])
    sides = css.get(box, "").split()
    if not sides:
        return 0
    return _points(sides[3] if len(sides) > 3 else sides[min(1, len(sides) - 1)])


def _points(length: str) -> float:
    match = _LENGTH.fullmatch(length[:20])
    return float(match[1]) * _POINTS.get(match[2], 1) if match else 0
