"""The words of a question that name a column of some records, or a value in any of its rows.

The frame's network never sees the table, so a word is tried whatever role it was given.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice, takewhile
from unicodedata import normalize
from weakref import WeakKeyDictionary

from crossfoot.document.scales import MONEY
from crossfoot.pipeline.records.nature import EMPTY, SPENDING, is_flag, spelled
from crossfoot.question.frame import Frame
from crossfoot.question.roles import Role
from crossfoot.question.words import Word, abbreviates, resembles, stems, words
from crossfoot.records.model import Field, Records, Type

MOST_COVERS = 6
_MOST_HITS = 500
"""A word that is in more of a column's texts than this singles none of them out."""
_LONGEST_VALUE = 200
_JOINING = frozenset({"the", "of", "and"})
_SEXES = {"woman": "femal", "man": "mal"}
_OF_AGE = ("aged", "older", "younger")
_NO_NAMES = (Role.ASKING, Role.PERIOD, Role.BASE_PERIOD, Role.RANK, Role.FIGURE, Role.UNIT)
_ASIDE = re.compile(r"\(.*\)|\[.*\]")
_SEARCHED: WeakKeyDictionary[Field, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class Mention:
    words: frozenset[int]
    """Positions among the question's words."""
    field: Field
    values: tuple[str, ...] = ()
    """Empty if it names the column itself."""
    coverage: float = 1.0
    """The share of the name's words, or of the value's, that were said."""
    loose: bool = False
    """Whether a word is misspelt, in another form, or a synonym."""

    @property
    def is_exact(self) -> bool:
        return self.coverage == 1 and not self.loose


class Said:
    """A question's words, each with its role."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.words = frame, frame.question.words
        self.roles = [
            next((s.role for s in frame.spans if s.start <= word.start < s.end), Role.ASKING)
            for word in self.words
        ]

    def within(self, start: int, end: int) -> frozenset[int]:
        return frozenset(
            n for n, word in enumerate(self.words) if word.start < end and start < word.end
        )

    def text(self, positions: Sequence[int] | frozenset[int]) -> str:
        first, last = self.words[min(positions)], self.words[max(positions)]
        return self.frame.question.text[first.start : last.end]

    def has(self, wanted: frozenset[str]) -> bool:
        return not wanted.isdisjoint(word.stem for word in self.words)

    def names(self, position: int) -> bool:
        """Whether a word does more than ask."""
        word = self.words[position]
        is_named = self.roles[position] not in _NO_NAMES and position not in self.dated
        return word.content and (is_named or word.stem in self.frame.strange)

    def plays(self, mention: Mention, *roles: Role) -> bool:
        return any(self.roles[n] in roles for n in mention.words)

    @cached_property
    def dated(self) -> frozenset[int]:
        return frozenset().union(
            *(self.within(p.start, p.end) for p in self.frame.question.periods)
        )


def covers(said: Said, records: Records) -> list[tuple[Mention, ...]]:
    """The ways to give the words to columns and values with none used twice, the fullest first."""
    found = [
        m for field in records.fields for m in (*_of_name(said, field), *_of_values(said, field))
    ]
    named = {m.field for m in found if not m.values and m.coverage == 1}
    found = [m for m in found if _is_meant(said, m, found)]
    found = [m for m in found if not any(_outdoes(other, m, named) for other in found)]
    found.sort(key=lambda m: (-len(m.words), -m.coverage, m.loose, bool(m.values), m.field.index))

    def extended(chosen: tuple[Mention, ...], left: list[Mention]) -> Iterator[tuple[Mention, ...]]:
        if not left:
            yield tuple(sorted(chosen, key=lambda m: min(m.words)))
            return
        rivals = [m for m in left if m.words & left[0].words]
        for mention in rivals:
            yield from extended(
                (*chosen, mention), [m for m in left if not m.words & mention.words]
            )
        # "High" may be a value, and yet only be asking here.
        if left[0].values and not any(map(said.names, left[0].words)):
            yield from extended(chosen, [m for m in left if m not in rivals])

    return list(dict.fromkeys(islice(extended((), found), MOST_COVERS)))


def _is_meant(said: Said, mention: Mention, found: Sequence[Mention]) -> bool:
    if not mention.values:
        is_spent = any(said.words[n].stem in SPENDING for n in mention.words)
        is_spent = is_spent or (mention.field.type is Type.TIME and not mention.loose)
        return mention.is_exact or is_spent or any(map(said.names, mention.words))
    columns = (m for m in found if not m.values and m.is_exact and m.words == mention.words)
    if said.plays(mention, Role.NOUN, Role.ROWS) and any(columns):
        return False
    has_content = any(said.words[n].content for n in mention.words)
    if is_flag(mention.field) or not has_content:
        # "No" and "a" are values only beside the name of their column, or as a capital letter.
        beside = (n for m in found if m.field is mention.field and not m.values for n in m.words)
        is_beside = any(abs(n - own) <= 2 for n in beside for own in mention.words)
        is_capital = min(mention.words) > 0 and said.text(mention.words) in mention.values
        is_letter = is_capital and said.text(mention.words) not in ("I", "a")
        return mention.is_exact and (is_beside or (is_letter and not has_content))
    telling = (n for n in mention.words if said.words[n].stem not in EMPTY)
    return mention.is_exact or any(map(said.names, telling))


def _outdoes(other: Mention, mention: Mention, named: set[Field]) -> bool:
    if other.words > mention.words:
        return other.is_exact or not (mention.is_exact or other.loose)
    if other.words != mention.words:
        return False
    if other.values and mention.values and other.field in named and mention.field not in named:
        return other.coverage >= mention.coverage
    return other.is_exact and not mention.is_exact


def _of_name(said: Said, field: Field) -> Iterator[Mention]:
    name = spelled(field)
    own = {word.stem for word in words(name) if word.content}
    core = {word.stem for word in words(_ASIDE.sub("", name)) if word.content}
    core = {stem for stem in core if stem.upper() not in MONEY and stem != "nam"} or own
    years = {n for n in said.dated if said.words[n].stem in own and said.words[n].stem.isdigit()}
    synonyms = [stems(each) for each in said.frame.question.glossary.synonyms(name)]
    content = [n for n, word in enumerate(said.words) if word.content and n not in years]
    whole = "".join(word.stem for word in words(field.name))

    def meant(n: int) -> set[str]:
        stem = said.words[n].stem
        if "age" in own and stem in _OF_AGE:
            return {"age"}
        if stem in own or stem == whole:
            return {stem} if stem in own else core
        return {each for each in own if said.names(n) and _is_like(stem, each)}

    for run in _runs(content, [bool(meant(n)) for n in content]):
        covered = set().union(*map(meant, run)) | {said.words[n].stem for n in years}
        loose = any(said.words[n].stem not in (*own, whole, *_OF_AGE) for n in run)
        if covered & core or covered == {"nam"}:
            yield Mention(
                frozenset({*run, *years}), field, (), len(covered & core) / len(core), loose
            )
    for synonym in synonyms:
        for run in _runs(content, [said.words[n].stem in synonym for n in content]):
            if len(run) == len(synonym):
                yield Mention(frozenset(run), field, loose=True)


def _is_misspelt(stem: str, other: str) -> bool:
    """Or in another form. Among short words, one letter makes another word."""
    is_shuffled = stem[0] == other[0] and stem.isalpha() and sorted(stem) == sorted(other)
    return max(len(stem), len(other)) > 4 and (is_shuffled or resembles(stem, [other]))


def _is_like(stem: str, other: str) -> bool:
    return _is_misspelt(stem, other) or abbreviates(*sorted((stem, other), key=len))


def _of_values(said: Said, field: Field) -> Iterator[Mention]:
    if field.type is not Type.TEXT:
        return
    matches: dict[frozenset[int], list[Mention]] = defaultdict(list)
    for text in _candidates(said, field):
        for mention in _of_value(said, field, text):
            matches[mention.words].append(mention)
    for positions, own in matches.items():
        typed = _bare(said.text(positions))
        best = (
            [m for m in own if _bare(m.values[0]) == typed]
            or [m for m in own if m.is_exact]
            or [m for m in own if not m.loose]
            or own
        )
        values = {" ".join(m.values[0].casefold().split()): m.values[0] for m in reversed(best)}
        yield replace(max(best, key=lambda m: m.coverage), values=tuple(reversed(values.values())))


def _bare(text: str) -> str:
    """ "Leeds." is Leeds, but "C++" is not C."""
    return " ".join(normalize("NFKC", text).casefold().split()).strip(" .,;:*_")


def _of_value(said: Said, field: Field, text: str) -> Iterator[Mention]:
    own = [word.stem for word in words(text)]
    core = set(own) - _JOINING or set(own)
    positions = [
        n for n, word in enumerate(said.words) if word.stem in core or word.stem not in _JOINING
    ]

    def meant(n: int) -> set[str]:
        stem = said.words[n].stem
        if stem in core or said.text([n]).casefold() == text.casefold():
            return {stem} if stem in core else core
        if _SEXES.get(stem) in core:
            return {_SEXES[stem]}
        return {each for each in core if said.names(n) and _is_misspelt(stem, each)}

    for run in _runs(positions, [bool(meant(n)) for n in positions]):
        # "A store" is not "Store A".
        if not said.words[run[0]].content and said.words[run[0]].stem != own[0]:
            run = run[1:]
        if run:
            loose = any(said.words[n].stem not in (*core, *_SEXES) for n in run)
            loose = loose and said.text(run).casefold() != text.casefold()
            coverage = len(set().union(*map(meant, run))) / len(core)
            yield Mention(frozenset(run), field, (text,), coverage, loose)


def _runs(positions: Sequence[int], flags: Sequence[bool]) -> Iterator[list[int]]:
    for flag, run in groupby(zip(positions, flags, strict=True), key=lambda pair: pair[1]):
        if flag:
            yield [position for position, _ in run]


def _candidates(said: Said, field: Field) -> list[str]:
    """The texts worth cutting into words. A column may have a million."""
    texts = [field.texts[n] for n in field.used.tolist()] if len(field.texts) <= _MOST_HITS else []
    if not texts:
        if field not in _SEARCHED:
            own = map(field.texts.__getitem__, field.used.tolist())
            _SEARCHED[field] = "\0".join(("", *own, ""))
        texts = list(_holding(_SEARCHED[field], said))
    return [text for text in dict.fromkeys(texts) if 0 < len(text) <= _LONGEST_VALUE]


def _holding(lines: str, said: Said) -> Iterator[str]:
    # "İ" is the one letter that is longer in lower case, and offsets must hold.
    lower = lines.replace("İ", "I").lower()
    content = [n for n, word in enumerate(said.words) if word.content]
    starts = [_start(said.words[n], said.text([n])) for n in content]
    # A value is found whole even where each of its words is in very many others.
    spans = (said.text([a, b]) for a in content for b in content if 0 <= b - a < 5)
    for wanted in dict.fromkeys((*starts, *(f"\0{span.lower()}\0" for span in spans))):
        found = re.finditer(re.escape(wanted), lower) if wanted in lower else ()
        hits = list(islice(found, _MOST_HITS))
        for hit in hits if len(hits) < _MOST_HITS else ():
            inside = hit.start() + 1
            yield lines[lower.rfind("\0", 0, inside) + 1 : lower.find("\0", inside)]


def _start(word: Word, typed: str) -> str:
    """What the word shares with its stem, and so with its other forms."""
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(word.stem, typed.lower(), strict=False))
    return "".join(letter for letter, _ in shared) or typed.lower()
