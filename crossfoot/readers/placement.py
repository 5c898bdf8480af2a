"""Where tables stand in a text that was passed apart from them.

A table takes its title and scale from the sentence above it, so each goes after the sentence that
most likely introduces it.
"""

import re
from dataclasses import replace

from crossfoot.document.raw import Block, Grid, Paragraph
from crossfoot.document.scales import read_note
from crossfoot.readers.sentences import split_sentences

_PLACEHOLDER = re.compile(r"[#\[<{]+ ?table ?\d+ ?[#\]>}]+", re.I)
_POINTS_AHEAD = re.compile(r"\bas follows|\b(?:following|below)\b|\btable\b", re.I)
_NOTE_WORDING = re.compile(r"\bin |\(|^\w+ of ", re.I)
_WORD = re.compile(r"[a-z]{4,}")


def interleaved(passages: list[str], tables: list[list[Block]]) -> list[Block]:
    """`tables` holds each one's blocks. A passage such as "[Table 1]" says where one stands."""
    sentences = [text for passage in passages for text in _sentences(passage)]
    marked = [number for number, text in enumerate(sentences) if _PLACEHOLDER.fullmatch(text)]
    after = marked if len(marked) == len(tables) else _introductions(sentences, tables)
    note = _common_note(sentences)
    following: dict[int, list[Block]] = {}
    for number, table in zip(after, tables, strict=True):
        if 0 <= number < len(sentences) - 1 and _is_bare_note(sentences[number + 1]):
            number += 1
        above = [] if number in following else sentences[max(number - 1, 0) : number + 1]
        introduced = any(read_note(text).scale for text in above)
        following.setdefault(number, []).extend(_noted(table, "" if introduced else note))
    blocks = following.get(-1, [])
    for number, text in enumerate(sentences):
        if not _PLACEHOLDER.fullmatch(text):
            blocks.append(Paragraph(text))
        blocks += following.get(number, [])
    return blocks


def _sentences(passage: str) -> list[str]:
    return [text for text, _ in split_sentences(Paragraph(passage))]


def _introductions(sentences: list[str], tables: list[list[Block]]) -> list[int]:
    """For each table in order, the number of the sentence before it; -1 for none."""
    cues = {number: cue for number, text in enumerate(sentences) if (cue := _cue(text))}
    chosen: list[int] = []
    for position, table in enumerate(tables):
        last = chosen[-1] if chosen else -1
        later = [number for number in cues if number > last]
        # Leave a sentence for each table still to come, where there are enough.
        candidates = later[: max(len(later) - (len(tables) - position - 1), 1)]
        words = _words_of(table)
        fit = {n: cues[n] + _shared(sentences[n], words) for n in candidates}
        chosen.append(max(fit, key=fit.__getitem__, default=last))
    return chosen


def _cue(text: str) -> int:
    """How strongly a sentence's wording points to a table."""
    colon = text.rstrip(". ").endswith(":")
    return 2 * colon + 2 * bool(_POINTS_AHEAD.search(text)) + bool(read_note(text).scale)


def _words_of(table: list[Block]) -> set[str]:
    cells = (cell for block in table if isinstance(block, Grid) for cell in block.cells[:500])
    return {word for cell in cells for word in _WORD.findall(cell.text.lower())}


def _shared(text: str, words: set[str]) -> float:
    own = set(_WORD.findall(text.lower()))
    return 3 * len(own & words) / (len(own) + 3)


def _common_note(sentences: list[str]) -> str:
    """A sentence such as "Amounts are in millions", if it is not one table's and none disagrees."""
    notes = [text for text in sentences if read_note(text).scale]
    if len({read_note(text).scale for text in notes}) != 1:
        return ""
    return next(filter(_is_bare_note, notes), "")


def _is_bare_note(text: str) -> bool:
    return len(text) < 100 and _cue(text) == 1 and _NOTE_WORDING.search(text) is not None


def _noted(table: list[Block], note: str) -> list[Block]:
    if not note:
        return table
    caption = f"({note.replace('(', '').replace(')', '')})"
    return [
        replace(block, caption=caption) if isinstance(block, Grid) and not block.caption else block
        for block in table
    ]
