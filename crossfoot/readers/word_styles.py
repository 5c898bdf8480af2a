"""How a Word paragraph or run is set: by its own properties, or else by those of its styles."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from docx.oxml.ns import qn

_OFF = ("0", "false", "off")
_MOST_ANCESTORS = 20
_TWIPS_IN_A_POINT = 20
_HEADING = re.compile(r"heading ([1-9])|title", re.I)
_RUN_SETTINGS = ("vanish", "strike", "dstrike", "b", "i", "vertAlign", "position")
_tag = cache(lambda name: qn(f"w:{name}"))


def setting(properties: Any, name: str) -> str:
    """The value of a property: "on" for one that is merely there, and "" if absent or off."""
    value = _value(properties, name)
    return "" if value is None or value in _OFF else value


def _value(properties: Any, name: str) -> str | None:
    found = None if properties is None else properties.find(_tag(name))
    return None if found is None else str(found.get(_tag("val"), "on"))


class Look(NamedTuple):
    hidden: bool
    struck: bool
    tags: tuple[str, ...]

    def around(self, markup: str) -> str:
        for tag in self.tags if markup.strip() else ():
            markup = f"<{tag}>{markup}</{tag}>"
        return markup


class Styles:
    def __init__(self, styles: Iterable[Any]) -> None:
        self._named = {style.get(_tag("styleId")): style for style in styles}
        self._named.pop(None, None)
        self._inherited = cache(self._run_settings)

    def look(self, run: Any, paragraph: Any) -> Look:
        own = run.find(_tag("rPr"))
        over = _value(paragraph.find(_tag("pPr")), "pStyle")
        found = self._inherited(_value(own, "rStyle"), over) | _settings(own)
        on = {name for name, value in found.items() if value not in _OFF}
        raised = found.get("vertAlign") == "superscript" or (
            "position" in on and not found["position"].startswith("-")
        )
        tags = (*(tag for tag in "bi" if tag in on), *(["sup"] * raised))
        return Look("vanish" in on, bool(on & {"strike", "dstrike"}), tags)

    def heading(self, paragraph: Any) -> int:
        """The level, or 0. Word stores the names of its own styles in English in any language."""
        for properties, name in self._paragraph_chain(paragraph):
            if (level := _value(properties, "outlineLvl")) is not None:
                return 0 if int(level) > 8 else min(int(level) + 1, 6)
            if named := _HEADING.fullmatch(name):
                return min(int(named[1] or 1), 6)
        return 0

    def indent(self, paragraph: Any) -> float:
        """That of the first line, in points."""
        for properties, _ in self._paragraph_chain(paragraph):
            if properties is not None and (found := properties.find(_tag("ind"))) is not None:
                left, start, first, hanging = (
                    _points(found.get(_tag(side), "0"))
                    for side in ("left", "start", "firstLine", "hanging")
                )
                return max((left or start) + first - hanging, 0)
        return 0

    def _paragraph_chain(self, paragraph: Any) -> Iterator[tuple[Any, str]]:
        own = paragraph.find(_tag("pPr"))
        yield own, ""
        for style in self._chain(_value(own, "pStyle")):
            yield style.find(_tag("pPr")), _value(style, "name") or ""

    def _run_settings(self, character: str | None, paragraph: str | None) -> dict[str, str]:
        found: dict[str, str] = {}
        for style in (*self._chain(character), *self._chain(paragraph)):
            found = _settings(style.find(_tag("rPr"))) | found
        return found

    def _chain(self, name: str | None) -> Iterator[Any]:
        for _ in range(_MOST_ANCESTORS):
            if (style := self._named.get(name)) is None:
                return
            yield style
            name = _value(style, "basedOn")


def _settings(properties: Any) -> dict[str, str]:
    if properties is None:
        return {}
    return {name: value for name in _RUN_SETTINGS if (value := _value(properties, name))}


def _points(length: str) -> float:
    """Strict files write a unit."""
    number = re.match(r"-?\d{1,9}(?:\.\d{1,9})?", length)
    return float(number[0]) / (1 if length.endswith("pt") else _TWIPS_IN_A_POINT) if number else 0
