"""The finance glossary: the ways to say one line item, and named formulas over such terms.

A glossary is a TOML file. The built-in one lies beside this module; a user's file extends it::

    version = 1

    [terms]
    "capital expenditures" = ["capex", "purchases of property and equipment"]

    [formulas."capex intensity"]
    programs = ["abs({capital expenditures}), divide(#0, {revenue})"]
"""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from crossfoot.errors import CrossfootError
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.syntax import CellRef, Constant, Number, Operand, Program, StepRef
from crossfoot.question.expressions import Apply, Expression, Slot, Way, slots
from crossfoot.question.words import Word, words

VERSION = 1
UNITS = ("times", "days")
MAX_BYTES = 1_000_000
DEEPEST = 4
"""How far formulas are followed into each other. A user's may go round in a circle."""

_BUILT_IN = Path(__file__).with_name("glossary.toml")
_SLOT = re.compile(r"\{([^{}]+)\}")
_PLACE = re.compile(r"[!\"]|\bS\d|table_", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)")
_SILENT = frozenset({"a", "an", "and", "the", "its", "their", "our"})

Key = tuple[str, ...]


class GlossaryError(CrossfootError):
    """A glossary file cannot be used."""


@dataclass(frozen=True)
class Recipe:
    """One way to compute a formula: a program with ``{term}`` where a cell goes."""

    text: str

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_SLOT.findall(self.text)))

    @cached_property
    def program(self) -> Program:
        """With a cell of its own for each term."""
        # Imported here, so that analysing a question does not load the parser.
        from crossfoot.grammar.parser import parse

        return parse(_SLOT.sub(lambda slot: f"T1!A{self.terms.index(slot[1]) + 1}", self.text))

    @cached_property
    def expression(self) -> Expression:
        results: list[Expression] = []

        def part(operand: Operand) -> Expression:
            if isinstance(operand, Number | Constant):
                return operand
            if isinstance(operand, StepRef):
                return results[operand.index]
            assert isinstance(operand, CellRef)
            way, _, name = self.terms[operand.row].rpartition(": ")
            return Slot(name, Way(way)) if way in tuple(Way) else Slot(self.terms[operand.row])

        for step in self.program.steps:
            results.append(Apply(step.operation, tuple(map(part, step.operands))))
        return results[-1]


@dataclass(frozen=True, slots=True)
class Formula:
    name: str
    also: tuple[str, ...]
    """Its other names."""
    recipes: tuple[Recipe, ...]
    """In order of preference: the first whose terms a document prints is used."""
    unit: str | None = None
    """One of `UNITS`, for a quotient that is not shown as a percentage."""
    parts: tuple[str, ...] = ()
    """Concepts: it is the sum of all the lines of one statement that have any of them."""
    unless: tuple[str, ...] = ()
    """Concepts that mark a business for which the recipes would leave something out."""

    @property
    def divides(self) -> bool:
        return any("divide" in _SLOT.sub("", recipe.text) for recipe in self.recipes[:1])


@dataclass(frozen=True, slots=True)
class Term:
    """A glossary phrase found in a text."""

    start: int
    end: int
    synonyms: tuple[str, ...]
    """The other ways to say it."""
    formula: Formula | None = None


class Glossary:
    def __init__(
        self,
        terms: Mapping[str, Sequence[str]],
        formulas: Iterable[Formula],
        concepts: Mapping[str, str],
    ) -> None:
        self.concepts = concepts
        self._concept_by_key = {
            phrase_key(phrase): concept
            for name, concept in concepts.items()
            for phrase in (name, *terms.get(name, ()))
        }
        self.terms = {name: tuple(others) for name, others in terms.items()}
        self.formulas = {formula.name: formula for formula in formulas}
        self._formula_by_key = {
            phrase_key(name): formula
            for formula in self.formulas.values()
            for name in (formula.name, *formula.also)
        }
        groups = [(name, *others) for name, others in self.terms.items()]
        groups += [(formula.name, *formula.also) for formula in self.formulas.values()]
        self._synonyms: dict[Key, dict[Key, str]] = {}
        for group in groups:
            keyed = {phrase_key(phrase): phrase for phrase in reversed(group)}
            for key in keyed:
                others = self._synonyms.setdefault(key, {})
                others.update(item for item in reversed(keyed.items()) if item[0] != key)
        self._longest = max(map(len, self._synonyms), default=0)

    def synonyms(self, phrase: str) -> tuple[str, ...]:
        """The other ways to say a whole label, which may carry a "Total" or an aside."""
        for key in label_keys(phrase):
            if key in self._synonyms:
                return tuple(self._synonyms[key].values())
        return ()

    def formula(self, phrase: str) -> Formula | None:
        """The one that a whole label names."""
        return next(filter(None, map(self._formula_by_key.get, label_keys(phrase))), None)

    def concept(self, phrase: str) -> str | None:
        """The XBRL concept that a whole label names."""
        return next(filter(None, map(self._concept_by_key.get, label_keys(phrase))), None)

    def concepts_for(
        self, phrase: str, senses: Mapping[str, float], depth: int = DEEPEST
    ) -> Iterator[tuple[str, float]]:
        """What a phrase names and what its formula needs. `senses` serve where it has no entry."""
        concept, formula = self.concept(phrase), self.formula(phrase)
        if concept or formula:
            senses = dict.fromkeys(filter(None, (concept, formula.name if formula else None)), 1.0)
        for sense, chance in senses.items():
            if not (formula := self.formulas.get(sense)):
                yield sense, chance
                continue
            yield from ((part, chance) for part in formula.parts[:8])
            for recipe in formula.recipes[:1] if depth else ():
                for slot in slots(recipe.expression):
                    yield from ((c, chance) for c, _ in self.concepts_for(slot.name, {}, depth - 1))

    def find(self, text_words: Sequence[Word]) -> tuple[Term, ...]:
        """The phrases among the words of a text, from the left, the longest at each place."""
        spoken = [word for word in text_words if word.stem not in _SILENT]
        said = tuple(word.stem for word in spoken)
        found, at = [], 0
        while at < len(said):
            keys = (said[at : at + length] for length in range(self._longest, 0, -1))
            key = next((key for key in keys if key in self._synonyms), ())
            if key:
                start, end = spoken[at].start, spoken[at + len(key) - 1].end
                others = tuple(self._synonyms[key].values())
                found.append(Term(start, end, others, self._formula_by_key.get(key)))
            at += len(key) or 1
        return tuple(found)


def phrase_key(phrase: str) -> Key:
    """What two spellings of one phrase have in common."""
    return tuple(word.stem for word in words(phrase) if word.stem not in _SILENT)


@lru_cache(maxsize=1 << 14)
def label_keys(label: str) -> tuple[Key, ...]:
    """The keys that a printed label answers to: as it is, then without asides and "Total"."""
    keys = [phrase_key(label), phrase_key(_ASIDE.sub(" ", label))]
    keys += [key[1:] for key in keys if key[:1] in (("total",), ("less",))]
    return tuple(dict.fromkeys(key for key in keys if key))


def load_glossary(
    path: str | os.PathLike[str] | None = None, base: Glossary | None = None
) -> Glossary:
    """The built-in glossary or `base`, extended by the file at `path` if one is given."""
    if path is None:
        return base or _built_in()
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise GlossaryError(
            f"Cannot read the glossary {path}: {error.strerror}. Check the path."
        ) from error
    try:
        return _with_file(base or _built_in(), content)
    except GlossaryError as error:
        raise GlossaryError(f"The glossary {path} cannot be used: {error}") from error


@cache
def _built_in() -> Glossary:
    return Glossary(*_entries(_parsed(_BUILT_IN.read_bytes())))


@lru_cache(maxsize=8)
def _with_file(base: Glossary, content: bytes) -> Glossary:
    return extended(base, _parsed(content))


def extended(base: Glossary, tables: Mapping[str, Any]) -> Glossary:
    """A term of the same name gains the new phrases; a formula of the same name is replaced."""
    added, formulas, concepts = _entries(tables)
    for formula in formulas:
        _check_programs(formula)
    terms = dict(base.terms)
    for phrase, others in added.items():
        key = phrase_key(phrase)
        known = (name for name, old in base.terms.items() if key in map(phrase_key, (name, *old)))
        name = next(known, phrase) if base.synonyms(phrase) else phrase
        terms[name] = (*terms.get(name, ()), *others)
    for at, formula in enumerate(formulas):
        if old := base._formula_by_key.get(phrase_key(formula.name)):
            formulas[at] = replace(formula, name=old.name, also=(*old.also, *formula.also))
    return Glossary(terms, [*base.formulas.values(), *formulas], {**base.concepts, **concepts})


def _parsed(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise GlossaryError(f"it is over {MAX_BYTES:,} bytes. Keep only the terms that you need.")
    try:
        file = tomllib.loads(content.decode("utf-8-sig"))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise GlossaryError(f"it is not TOML in UTF-8 ({error}). Correct it there.") from error
    if file.get("version") != VERSION:
        raise GlossaryError(f"its format version is missing or unknown. Write version = {VERSION}.")
    return _table(file, "the file", ("version", "terms", "concepts", "formulas"))


def _entries(
    file: Mapping[str, Any],
) -> tuple[dict[str, tuple[str, ...]], list[Formula], dict[str, str]]:
    terms = {
        name: _phrases(name, others)
        for name, others in _table(file.get("terms", {}), "[terms]").items()
    }
    formulas = _table(file.get("formulas", {}), "[formulas]")
    concepts = _table(file.get("concepts", {}), "[concepts]")
    for name, concept in concepts.items():
        if not isinstance(concept, str):
            raise GlossaryError(f'{name!r} needs one concept. Write it as "Revenues".')
    return terms, [_formula(name, entry) for name, entry in formulas.items()], concepts


def _formula(name: str, entry: object) -> Formula:
    fields = _table(entry, f"the formula {name!r}", ("also", "programs", "unit", "parts", "unless"))
    recipes = tuple(map(Recipe, _phrases(name, fields.get("programs", []))))
    parts, unless = (_phrases(name, fields.get(key, [])) for key in ("parts", "unless"))
    if not (recipes or parts) or not all(recipe.terms for recipe in recipes):
        raise GlossaryError(
            f"the formula {name!r} needs programs over terms. "
            'Write, for example, programs = ["divide({net income}, {revenue})"].'
        )
    unit = fields.get("unit")
    if unit not in (None, *UNITS):
        raise GlossaryError(f"{name!r} has an unknown unit. Use {' or '.join(UNITS)}, or none.")
    return Formula(name, _phrases(name, fields.get("also", [])), recipes, unit, parts, unless)


def _table(entry: object, what: str, keys: Sequence[str] = ()) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise GlossaryError(f"{what} is not a table. Write it under a [header] of its own.")
    unknown = [key for key in entry if keys and key not in keys]
    if unknown:
        raise GlossaryError(f"{what} has the unknown key {unknown[0]!r}. Use {', '.join(keys)}.")
    return entry


def _phrases(name: str, entry: object) -> tuple[str, ...]:
    if not isinstance(entry, list) or not all(isinstance(each, str) for each in entry):
        raise GlossaryError(f'{name!r} needs a list of strings. Write it as ["one", "another"].')
    for phrase in (name, *entry):
        if not any(word.content for word in words(phrase)):
            raise GlossaryError(f"the phrase {phrase!r} has no word to look for. Remove it.")
    return tuple(entry)


def _check_programs(formula: Formula) -> None:
    from crossfoot.grammar.check import check

    for recipe in formula.recipes:
        try:
            program = recipe.program
            check(program)
        except CrossfootError as error:
            cause = str(error).splitlines()[0]
            raise GlossaryError(f"a program of {formula.name!r} is wrong. {cause}") from error
        if _PLACE.search(_SLOT.sub("", recipe.text)):
            raise GlossaryError(f"a program of {formula.name!r} names a place. Write a {{term}}.")
        if OPERATIONS[program.steps[-1].operation].gives is not Kind.NUMBER:
            raise GlossaryError(f"a program of {formula.name!r} gives no number. End it with one.")
