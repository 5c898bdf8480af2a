"""The little of CSS that changes what a report says: hiding, raising, weight and indents."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_COMMENT = re.compile(r"/\*.*?(\*/|\Z)|<!--|-->|<!\[CDATA\[|\]\]>", re.S)
_SELECTOR = re.compile(r"[\w\s.#>-]{1,200}")
_NAME = re.compile(r"[.#]?[\w-]+")
_ON_SCREEN = re.compile(r"(?:[\w ]+,)*\s*(?:only )?(?:screen|all)\s*(?:,[\w ,]+)?|", re.I)
_LENGTH = re.compile(r"([-+]?\d*\.?\d+)([a-z%]*)")
_POINTS = {"px": 0.75, "in": 72, "cm": 28.3, "mm": 2.83, "em": 10, "rem": 10, "ex": 5, "%": 5}
_SMALLER = re.compile(r"smaller|x+-small|\d\d(?:\.\d+)?%|0?\.\d+r?em")
_MOST_RULES = 32
"""For one name. Only the last are kept, so that time does not grow with rules times elements."""

_TABLE_TAGS = frozenset({"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"})
BLOCKS = _TABLE_TAGS | frozenset(
    """address article aside blockquote body center dd details div dl dt figcaption figure footer
    h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary ul""".split()  # noqa: SIM905
)
_BLOCK_DISPLAYS = {"block", "flex", "grid", "list-item", "table", "table-row"}
_BOLD_TAGS = {"b", "strong"}
_ITALIC_TAGS = {"i", "em", "u"}
_STRUCK_TAGS = {"del", "s", "strike"}
_HIDDEN_TAGS = {"head", "title", "script", "style", "template", "ix:header", "ix:hidden", "svg"}

Compound = frozenset[str]
"""What one element must be, as in `td.note`: {"td", ".note"}."""
Ancestors = frozenset[Compound]
"""Of what the page's selectors ask of an ancestor, that which some open element is."""
NO_ANCESTORS: Ancestors = frozenset()


@dataclass(frozen=True, eq=False)
class Style:
    """What one element sets. None leaves a property as inherited."""

    hidden: bool
    """Or struck out."""
    keeps_room: bool
    """Whether the element takes up its place even when hidden."""
    block: bool
    flows: bool
    """Whether it is inline by its tag, and not raised."""
    boxed: bool
    """Whether it stands in the line as a box of its own."""
    boxes: bool
    """Whether each of its children is one."""
    raised: bool
    shifted: bool
    """Whether it is a subscript, or aligned with the top of the line."""
    bold: bool | None
    italic: bool | None
    keeps_lines: bool | None
    size: float | None
    smaller: bool
    indent: float
    """In points, as `size` is."""
    spaced: bool
    """Whether padding parts the element's text from the text before it."""
    ancestors: Ancestors
    """Those of its content."""

    @cached_property
    def plain(self) -> bool:
        """Whether it hands no look down to its content."""
        return self.bold is self.italic is self.keeps_lines is self.size is None and not self.indent


class _Rule(NamedTuple):
    weight: tuple[int, int, int, int]
    """Its ids, classes and tags, and then its position: the order of the cascade."""
    subject: Compound
    within: Ancestors
    declarations: str


Selection = tuple[str, str | None, str | None, str | None, Ancestors]
"""An element's tag, its `class`, `id` and `style` attributes, and its ancestors."""


class StyleSheet(dict[Selection, Style]):
    """The styles of one page: inline, and from rules that select by tag, class, id and ancestor."""

    def __init__(self, sheets: Iterable[tuple[str, str]]) -> None:
        """Each sheet comes after the media that it is for."""
        self.ids: set[str] = set()
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        self._ancestors: dict[str, list[Compound]] = defaultdict(list)
        rules = (
            rule for media, sheet in sheets if _ON_SCREEN.fullmatch(media) for rule in _rules(sheet)
        )
        for position, (selector, declarations) in enumerate(rules):
            self._add(position, selector, declarations)

    def __missing__(self, selection: Selection) -> Style:
        tag, classes, name, inline, ancestors = selection
        if not self._rules:
            style = self[selection] = _style(tag, _properties(inline or ""), ancestors)
            return style
        names = {tag, f"#{name}", *(f".{each}" for each in (classes or "").split())}
        rules = sorted(
            rule
            for key in names
            for rule in self._rules.get(key, ())[-_MOST_RULES:]
            if rule.subject <= names and rule.within <= ancestors
        )
        met = (each for key in names for each in self._ancestors.get(key, ())[-_MOST_RULES:])
        if new := {each for each in met if each <= names} - ancestors:
            ancestors |= new
        declarations = ";".join([*(rule.declarations for rule in rules), inline or ""])
        style = self[selection] = _style(tag, _properties(declarations), ancestors)
        return style

    def _add(self, position: int, selector: str, declarations: str) -> None:
        parts = [_names(part) for part in selector.replace(">", " ").split()]
        if not parts or not all(parts) or (">" in selector and min(parts[-1]).isalnum()):
            return  # A child is taken for any descendant, which is too bold for a bare tag.
        *within, subject = parts
        names = [name for part in parts for name in part]
        ids, classes = (sum(name[0] == sign for name in names) for sign in "#.")
        self.ids.update(name[1:] for name in names if name[0] == "#")
        weight = ids, classes, len(names) - ids - classes, position
        self._rules[min(subject)].append(_Rule(weight, subject, frozenset(within), declarations))
        for part in within:
            if part not in self._ancestors[min(part)][-_MOST_RULES:]:
                self._ancestors[min(part)].append(part)


def _names(compound: str) -> Compound:
    return frozenset(name if name[0] in ".#" else name.lower() for name in _NAME.findall(compound))


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Each selector that is understood and holds on a screen, with its declarations."""
    closed: list[bool] = []
    for rule in _COMMENT.sub("", sheet).split("}"):
        *heads, declarations = (part.strip() for part in rule.split("{"))
        if not heads:
            del closed[-1:]
            continue
        *conditions, selectors = (head.rpartition(";")[2].strip() for head in heads)
        for condition in conditions:
            on_screen = _ON_SCREEN.fullmatch(condition.removeprefix("@media"))
            closed.append(not on_screen or any(closed[-1:]))
        for selector in () if any(closed[-1:]) else selectors.split(","):
            if _SELECTOR.fullmatch(selector):
                yield selector, declarations


def _properties(declarations: str) -> dict[str, str]:
    pairs = [part.partition(":") for part in declarations.lower().split(";")]
    if "!" in declarations:
        pairs.sort(key=lambda pair: "!" in pair[2])
    return {name.strip(): value.partition("!")[0].strip() for name, _, value in pairs}


def _style(tag: str, css: dict[str, str], ancestors: Ancestors) -> Style:
    left = _left(css, "padding") + _left(css, "margin")
    font, size, display = css.get("font", ""), css.get("font-size", ""), css.get("display", "")
    decoration = css.get("text-decoration-line", css.get("text-decoration"))
    struck = tag in _STRUCK_TAGS if decoration is None else "line-through" in decoration
    unseen = display == "none" or css.get("visibility") in ("hidden", "collapse")
    inline = display.startswith("inline") or display == "contents"
    sized, spacing = "width" in css or "min-width" in css, css.get("white-space")
    raised = tag == "sup" or _is_raised(css)
    return Style(
        # A page that hides the whole of itself has a script that shows it.
        hidden=tag in _HIDDEN_TAGS or struck or (unseen and tag not in ("html", "body")),
        keeps_room=display != "none",
        block=tag in _TABLE_TAGS
        or (not inline if tag in BLOCKS else display in _BLOCK_DISPLAYS and tag != "br"),
        boxed=(display.startswith("inline-") and (tag in BLOCKS or sized))
        or display == "table-cell",
        flows=tag not in BLOCKS and not raised,
        boxes=display.endswith(("flex", "grid")),
        keeps_lines=spacing.startswith(("pre", "break")) if spacing else tag == "pre" or None,
        raised=raised,
        shifted=tag == "sub" or css.get("vertical-align") in ("top", "text-top"),
        bold=_is_bold(tag, css.get("font-weight", "bold" if "bold" in font else "")),
        italic=_is_italic(tag, css),
        size=_points(size) if size.endswith(("pt", "px")) else None,
        smaller=tag == "small" or _SMALLER.fullmatch(size) is not None,
        indent=left + _points(css.get("text-indent", "")),
        spaced=left > 1,
        ancestors=ancestors,
    )


def _is_raised(css: dict[str, str]) -> bool:
    """By more than the nudge that lines one font up with another."""
    alignment = css.get("vertical-align", "")
    if alignment == "super" or _points(alignment) > 1:
        return True
    lift = _points(css.get("bottom", "")) - _points(css.get("top", ""))
    return css.get("position") == "relative" and lift > 1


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
