"""Notes of scale in the heads and feet of pages: "Dollars in millions", page after page."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from crossfoot.document.scales import read_note
from crossfoot.readers.standing import Stretch
from crossfoot.readers.tables.entries import Line

PAGE = 60
"""About as many sentences as a page can hold."""
FEWEST = 3
"""How often a note must stand away from any table, to be taken for a running one."""
_NEAR = 4
"""A table's own note is among this many lines above it."""
_NOTE = re.compile(r"\bin (?:thousands|millions|billions)\b", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\d+")


class RunningNotes:
    def __init__(self, sentences: Sequence[str], tables: Sequence[int]) -> None:
        """`tables` says how many sentences come before each table."""
        seen: dict[str, list[int]] = defaultdict(list)
        for index, text in enumerate(sentences):
            if len(text) < 200 and text[-1] != ":" and _NOTE.search(text):
                seen[_PAGE_NUMBER.sub("", text).strip()].append(index)
        found = []
        for text, places in seen.items():
            apart = sum(not _heads_a_table(index, tables) for index in places)
            if apart >= FEWEST and (note := read_note(text)).scale:
                stretch = Stretch(note)
                found += [(index, stretch) for index in places]
        found.sort(key=lambda pair: pair[0])
        self._places = [index for index, _ in found]
        self._stretches = [stretch for _, stretch in found]

    def over(self, index: int) -> Stretch | None:
        """The note on the page of a sentence, or of a table that comes after so many."""
        if not self._places:
            return None
        after = bisect_left(self._places, index)
        near = [at for at in (after - 1, after) if 0 <= at < len(self._places)]
        at = min(near, key=lambda at: abs(self._places[at] - index))
        return None if abs(self._places[at] - index) > PAGE else self._stretches[at]


def is_page_foot(lines: list[Line]) -> bool:
    """Whether a grid is only a note of scale beside a page number."""
    if len(lines) != 1 or len(lines[0]) != 2:
        return False
    number, note = sorted((entry.text for entry in lines[0]), key=len)
    return len(number) < 4 and number.isdigit() and bool(_NOTE.search(note)) and "except" in note


def _heads_a_table(index: int, tables: Sequence[int]) -> bool:
    after = bisect_left(tables, index + 1)
    return after < len(tables) and tables[after] - index <= _NEAR
