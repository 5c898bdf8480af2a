"""A question's words beside a sheet: which name its columns, its texts, or numbers.

It reads the text alone, and so does not depend on which network made the frame.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from crossfoot.grammar.syntax import Number
from crossfoot.pipeline.records.search.sheet import Column, Sheet, bits, mask_of
from crossfoot.question.analysis import analyse, literal
from crossfoot.question.words import stems, words

_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_COUNTS = {word.stem: n for n, word in enumerate(words(_CARDINALS))} | {"onc": 1, "twic": 2}
_RANKS = {word.stem: n for n, word in enumerate(words(_ORDINALS), 1)}
_NTH = re.compile(r"(\d{1,3})(?:st|nd|rd|th)")
_FORMS = {"won": "win", "lost": "loss", "los": "loss", "woman": "femal", "man": "mal"}
_FEW_OPENINGS = 5


@dataclass(frozen=True)
class Link:
    """Words that name some texts of a column. `words`, here and elsewhere, is a bit for each."""

    column: Column
    words: int
    texts: tuple[str, ...]
    manner: str
    """One of "exact", "loose" (misspelt), "part", "among" (exact or part) and "initial"."""
    coverage: float


@dataclass(frozen=True)
class Numeral:
    words: int
    value: float
    written: Number
    manner: str
    """One of "digits", "year", "word" or "ordinal"."""


class Asked:
    def __init__(self, text: str, sheet: Sheet) -> None:
        self.sheet, self.question = sheet, analyse(text)
        self.words = self.question.words
        self.stems = [word.stem for word in self.words]
        self.content = mask_of(n for n, word in enumerate(self.words) if word.content)
        self.numerals = list(self._numerals())
        self.names: dict[Column, int] = {}
        self.coverage: dict[Column, float] = {}
        for column in sheet.columns:
            self._name(column)
        self.links = [*self._links(), *self._initials()]

    def has(self, wanted: frozenset[str]) -> bool:
        return not wanted.isdisjoint(self.stems)

    def at(self, position: int) -> str:
        return self.stems[position] if 0 <= position < len(self.stems) else "|"

    def around(self, own: int) -> tuple[str, str, str, str]:
        """The two words before these and the two after, articles aside."""
        first, last = (own & -own).bit_length() - 1, own.bit_length()
        before = ["|", "|", *(s for s in self.stems[:first] if s not in ("the", "a"))]
        return before[-2], before[-1], self.at(last), self.at(last + 1)

    def within(self, start: int, end: int) -> int:
        return mask_of(n for n, w in enumerate(self.words) if w.start < end and start < w.end)

    def text(self, own: int) -> str:
        positions = bits(own)
        return self.question.text[self.words[positions[0]].start : self.words[positions[-1]].end]

    def _numerals(self) -> Iterator[Numeral]:
        taken = 0
        for figure in self.question.figures:
            own = self.within(figure.start, figure.end)
            if own and not _NTH.fullmatch(self.stems[bits(own)[0]]):
                taken |= own
                yield Numeral(own, float(figure.value), literal(figure), "digits")
        for n, stem in enumerate(self.stems):
            nth = _NTH.fullmatch(stem)
            if taken >> n & 1:
                continue
            if nth or stem in _RANKS:
                value, manner = int(nth[1]) if nth else _RANKS[stem], "ordinal"
            elif stem in _COUNTS:
                value, manner = _COUNTS[stem], "word"
            elif stem.isascii() and stem.isdecimal() and len(stem) < 16:
                value, manner = int(stem), "year" if len(stem) == 4 else "digits"
            else:
                continue
            yield Numeral(1 << n, value, Number(str(value)), manner)

    def _name(self, column: Column) -> None:
        found, covered, whole = 0, 0.0, "".join(word.stem for word in words(column.field.name))
        for part in column.name:
            own = mask_of(n for n, stem in enumerate(self.stems) if stem in (part, whole))
            like = mask_of(n for n in bits(self.content) if _stands_for(self.stems[n], part))
            found, covered = found | (own or like), covered + (1 if own else 0.8 if like else 0)
        self.names[column], self.coverage[column] = found, covered / len(column.name)

    def _meant(self, position: int) -> set[str]:
        stem, known = self.stems[position], self.sheet.holders
        found = {stem, _FORMS.get(stem, stem)} & known.keys()
        if rank := _RANKS.get(stem):
            found |= {f"{rank}{end}" for end in ("st", "nd", "rd", "th")} & known.keys()
        if stem not in known and len(stem) > 3 and self.words[position].content:
            found |= {other for other in known if other[0] == stem[0] and _is_like(stem, other)}
        return found

    def _links(self) -> Iterator[Link]:
        meant = [self._meant(n) for n in range(len(self.words))]
        telling = self.content | mask_of(n for n, s in enumerate(self.stems) if len(s) == 1)
        touched: dict[tuple[Column, str], int] = defaultdict(int)
        for n in bits(telling):
            for stem in sorted(meant[n]):
                for holder in self.sheet.holders[stem]:
                    touched[holder] |= 1 << n
        groups: dict[tuple[Column, int], dict[str, float]] = defaultdict(dict)
        for (column, text), own in touched.items():
            core = {s for s in self.sheet.stems[text] if len(s) == 1 or s in stems(text)}
            for run in self._runs(own):
                coverage = len(core & set().union(*(meant[n] for n in bits(run)))) / len(
                    core or "-"
                )
                if run & self.content or coverage == 1:
                    groups[column, run][text] = coverage
        for (column, run), texts in groups.items():
            exact = self._in_order([text for text, share in texts.items() if share == 1], run)
            wider = [c for c, other in groups if other != run and other & run == run]
            if column in wider or (wider and not exact):
                continue
            holding = [t for (c, t), own in touched.items() if c is column and own & run == run]
            every = self._in_order(holding, run)
            if exact:
                is_loose = any(self.stems[n] not in meant[n] for n in bits(run))
                yield Link(column, run, exact, "loose" if is_loose else "exact", 1)
            if set(every) - set(exact):
                yield Link(column, run, every, "among" if exact else "part", max(texts.values()))

    def _runs(self, own: int) -> Iterator[int]:
        run = 0
        for n in range(own.bit_length() + 1):
            if own >> n & 1:
                run |= 1 << n
            elif run and (n == own.bit_length() or self.content >> n & 1 or self.at(n) == "or"):
                yield run
                run = 0

    def _in_order(self, texts: list[str], run: int) -> tuple[str, ...]:
        """A score of 3-1 is not one of 1-3."""
        said = " ".join(("", *(self.stems[n] for n in bits(run)), ""))
        ordered = [text for text in texts if said in " ".join(("", *self.sheet.stems[text], ""))]
        return tuple(ordered or texts)

    def _initials(self) -> Iterator[Link]:
        """As "won" names the texts that open with a W."""
        for column in self.sheet.columns:
            openings: dict[str, list[str]] = defaultdict(list)
            for text in column.rows:
                openings[(self.sheet.stems.get(text) or ("",))[0]].append(text)
            for opening, texts in openings.items() if len(openings) <= _FEW_OPENINGS else ():
                for n in bits(self.content) if len(opening) == 1 and opening.isalpha() else ():
                    if self.stems[n][0] == opening:
                        yield Link(column, 1 << n, tuple(texts), "initial", 0)


def _is_like(stem: str, other: str) -> bool:
    """As "italian" is to "italy", or a word is to itself with one slip."""
    if min(len(stem), len(other)) < 4 or not (stem.isalpha() and other.isalpha()):
        return False
    shared, longest = _shared(stem, other), max(len(stem), len(other))
    if shared >= max(4, min(len(stem), len(other)) - 2) and longest - shared <= 4:
        return True
    ending = _shared(stem[shared:][::-1], other[shared:][::-1])
    return longest > 4 and (shared + ending >= longest - 1 or sorted(stem) == sorted(other))


def _shared(one: str, two: str) -> int:
    """How many letters they open with alike."""
    unlike = (n for n, (a, b) in enumerate(zip(one, two, strict=False)) if a != b)
    return next(unlike, min(len(one), len(two)))


@lru_cache(maxsize=1 << 14)
def _stands_for(stem: str, name: str) -> bool:
    """Names of columns are also cut short: "pos", "pts", "W"."""
    if _FORMS.get(stem) == name or (stem[:1] == name[:1] and _is_like(stem, name)):
        return True
    letters, short = iter(stem), name.removesuffix("s") or name
    is_terse = 1 < len(short) < 5 and not set(short[1:]) & set("aeiou")
    if is_terse and name.isalpha() and stem[0] == name[0] and all(c in letters for c in short):
        return True
    is_cut = stem.startswith(name) or name.startswith(stem)
    return is_cut and min(len(stem), len(name)) > 2 and stem.isalpha()
