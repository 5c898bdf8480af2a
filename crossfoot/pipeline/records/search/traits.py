"""What the ranker is told. None of it has a weight until the ranker is fitted.

A candidate is a few parts, which it shares with many others, so each part is described once.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import or_

from crossfoot.pipeline.records.search.asked import Asked
from crossfoot.pipeline.records.search.sheet import Column, bits

_ASKING = frozenset({"what", "which", "who", "many", "much", "nam", "list", "whose", "when"})
_PASSED = frozenset({"total", "number", "nam", "amount", "only", "other"})
_HIGH = ("top", "max", "argmax", "above", "at_least", "after", "since", "greater")
_LOW = ("bottom", "min", "argmin", "below", "at_most", "before", "until", "less")
_WAYS = dict.fromkeys(_HIGH, "high") | dict.fromkeys(_LOW, "low")
"""Operations that lean the same way share what is learnt of words such as "more"."""


@dataclass(frozen=True, eq=False, slots=True)
class Part:
    traits: Sequence[str]
    manners: Sequence[str] = ()
    """Traits that are also weighed against each cue of the question."""


def size_of(count: int) -> int:
    return bisect_left((0, 1, 2, 4, 9), count)


class Describer:
    def __init__(self, asked: Asked) -> None:
        self.asked = asked
        links, names = asked.links, asked.names
        self._kinds = {
            "value": {k.words for k in links if k.manner in ("exact", "loose")},
            "phrase": {k.words for k in links if k.manner == "part" and k.words.bit_count() > 1},
            "word": {k.words for k in links if k.manner == "part" and k.words.bit_count() == 1},
            "number": {own.words for own in asked.numerals if own.manner in ("digits", "year")},
            "name": {own for c, own in names.items() if asked.coverage[c] > 0.75},
            "some name": {own for c, own in names.items() if 0 < asked.coverage[c] <= 0.75},
        }
        self._masks = {kind: _union(own) for kind, own in self._kinds.items()}
        self._linked = _union(self._masks.values())
        self._named = self._masks["name"] | self._masks["some name"]
        opening = next((n for n, stem in enumerate(asked.stems) if stem in _ASKING), -1)
        nouns = [n for n in bits(asked.content) if n > opening and asked.at(n) not in _PASSED]
        self._opening, self._noun = opening, nouns[0] if nouns else -1

    def cues(self) -> list[str]:
        """The question's words and pairs of words, with its names and numbers made general."""
        asked = self.asked
        plain = [self._general(n, ("value", "phrase", "number")) for n in range(len(asked.stems))]
        bare = [self._general(n, self._kinds) for n in range(len(asked.stems))]
        found = ["", *plain, f"noun {asked.at(self._noun)}"]
        for own in (plain, bare):
            found += map(" ".join, pairwise(("|", *(s for s in own if s != "the"), "|")))
        found.append(f"asks {asked.at(self._opening)} {self._general(self._noun, self._kinds)}")
        found.append(f"unlinked {min((asked.content & ~self._linked).bit_count(), 6)}")
        return list(dict.fromkeys(found))

    def nothing(self) -> Part:
        """For the choice that no candidate is right."""
        asked = self.asked
        traits = [f"none {kind} {min(len(own), 3)}" for kind, own in self._kinds.items()]
        strays = bits(asked.content & ~self._linked)
        traits += [f"none stray {asked.at(n)}" for n in strays]
        traits += [f"none after {asked.at(n - 1)}" for n in strays]
        traits += [f"none before a name {self._named >> n + 1 & 1}" for n in strays]
        for column, coverage in asked.coverage.items():
            traits += [f"none {column.kind} {column.shape}"] * (coverage > 0.4)
        return Part(traits, ["none"])

    def column(self, role: str, operation: str, column: Column) -> Part:
        """`role` is shared by operations that want the same of a column."""
        asked, sheet = self.asked, self.asked.sheet
        own, coverage = asked.names[column], asked.coverage[column]
        named = f"named {round(4 * coverage)}"
        place = "key" if column is sheet.key else min(sheet.columns.index(column), 3)
        facts = [named, f"{bool(own)} {column.kind}", f"{bool(own)} {column.variety}"]
        facts += [f"{bool(own)} at {place}", f"blanks {size_of(column.blank.bit_count())}"]
        traits = [f"{operation} {named}", f"{operation} {named} {column.kind} {column.variety}"]
        if own:
            rivals = [asked.coverage[c] for c, other in asked.names.items() if other & own]
            facts += [f"outdone {max(rivals) > coverage} {rivals.count(coverage) > 1}"]
            facts += [f"order {min((self._named & (own & -own) - 1).bit_count(), 3)}"]
            facts += [f"noun {self._noun in bits(own)} {asked.at(self._opening)}"]
            facts += [f"in a value {not own & ~(self._masks['value'] | self._masks['phrase'])}"]
            facts += [f"by {asked.at(n)}" for n in bits(own)]
            far, before, after, _ = asked.around(own)
            for name in dict.fromkeys((role, operation)):
                traits += [f"{name} < {before}", f"{name} << {far}", f"{name} > {after}"]
        else:
            facts += [f"noun elsewhere {self._noun in bits(self._named)} {column.kind}"]
        manners = [operation, f"{operation} {column.kind}", f"{role} shape {column.shape}"]
        manners += [f"{role} at {place}", f"{role} named {bool(own)}"]
        manners += [f"{operation} of {stem}" for stem in sorted(column.name)[:4]]
        manners += [f"{operation} {column.trend}"] * (role == "rank")
        if way := _WAYS.get(operation.split()[0]):
            manners += [way, f"{way} {column.kind}"]
        return Part([*traits, *(f"{role} {fact}" for fact in facts)], manners)

    def condition(self, operation: str, manner: str, column: Column, own: int, rows: int) -> Part:
        asked = self.asked
        name, size = asked.names[column] & ~own, size_of(rows.bit_count())
        gaps = (n - k for n in bits(name) for k in bits(own))
        gap = max(-5, min(min(gaps, key=abs), 4)) if name else None
        far, before, after, beyond = asked.around(own)
        rivals = {link.column for link in asked.links if link.words & own}
        is_outdone = any(own != other and other & own == own for other in self._kinds["value"])
        facts = [operation, f"words {min(own.bit_count(), 4)}", f"gap {gap}", column.kind]
        facts += [f"named {round(4 * asked.coverage[column])}", f"rivals {len(rivals) > 1}"]
        facts += [f"rows {'all' if rows == asked.sheet.every else size}", column.variety]
        facts += [f"a name {not own & ~self._named}", f"outdone {is_outdone}"]
        facts += [f"said {asked.at(own.bit_length() - 1)}" if own.bit_count() == 1 else "phrase"]
        facts += [f"key {column is asked.sheet.key}"]
        near = [f"< {before}", f"<< {far}", f"< {far} {before}", f"> {after}", f">> {beyond}"]
        near += [f"> {after} {beyond}", f"< {before} {column.kind}", f"gap {gap}"]
        traits = [f"{manner} {fact}" for fact in facts] + [f"{operation} {each}" for each in near]
        manners = [f"if {operation}", f"if {operation} {column.kind}"]
        if way := _WAYS.get(operation.split()[0]):
            traits += [f"if {way} {each}" for each in near]
            manners.append(f"if {way}")
        return Part(traits, manners + [f"if of {stem}" for stem in sorted(column.name)[:3]])

    def usage(self, used: int) -> Part:
        """What the question names and the candidate has no part for."""
        traits = [f"left {self.asked.at(n)}" for n in bits(self._linked & ~used)]
        for kind, each in self._kinds.items():
            left = sum(not own & used for own in each)
            traits += [f"unused {kind} {min(left, 3)}", *[f"an unused {kind}"] * min(left, 3)]
            traits += [f"partly used {kind}"] * any(0 != own & used != own for own in each)
        traits.append(f"words left {min((self.asked.content & ~used).bit_count(), 8)}")
        traits.append(f"linked words left {min((self._linked & ~used).bit_count(), 5)}")
        return Part(traits)

    def _general(self, position: int, kinds: Iterable[str]) -> str:
        found: Iterator[str] = (k for k in kinds if self._masks[k] >> max(position, 0) & 1)
        return next((f"<{kind}>" for kind in found), self.asked.at(position))


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)
