"""Every program that is worth ranking for a question, as the parts that describe it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from crossfoot.pipeline.records.search.choices import Choice, choices
from crossfoot.pipeline.records.search.results import Result, Results
from crossfoot.pipeline.records.search.sheet import Outcome
from crossfoot.pipeline.records.search.traits import Describer, Part

MOST = 4000


class Candidate(NamedTuple):
    choice: Choice
    result: Result
    words: int
    """Those of the question that it has a part for."""
    parts: tuple[Part, ...]
    """Besides those of its choice."""


def candidates(describer: Describer) -> Iterator[Candidate]:
    asked, results = describer.asked, Results(describer.asked)
    column, usage = cache(describer.column), cache(describer.usage)
    joint, plain = cache(_joint), cache(lambda operation: Part((), (operation,)))
    named = {
        k.column.values[k.column.texts.index(k.texts[0])] for k in asked.links if k.coverage > 0.4
    }
    named |= {numeral.value for numeral in asked.numerals}
    kind = cache(_kind)

    @cache
    def outcome(own: Outcome, is_offered: bool) -> Part:
        return kind(_sort_of(own), min(len(own), 4), not named.isdisjoint(own), is_offered)

    left = MOST
    for choice in choices(describer):
        tested = {each.column: each.operation for each in choice.conditions}
        form = " ".join(sorted(tested.values()))
        size = min(len(choice.rows), 3)
        for result in results.of(choice):
            words, operation = choice.words, result.operation
            parts, again = [], ""
            for role, own in result.columns:
                name = asked.names[own]
                again += (
                    "ranked" if own is choice.by else tested.get(own) or "said" * bool(name & words)
                )
                words |= name
                parts.append(column(role, operation, own))
            parts += (
                usage(words),
                joint(operation, choice.pick, form, again, size),
                outcome(result.outcome, again == "either"),
            )
            if not result.columns:
                parts.append(plain(operation))
            yield Candidate(choice, result, words, tuple(parts))
            if not (left := left - 1):
                return


def _joint(operation: str, pick: str, form: str, again: str, size: int) -> Part:
    """`again` says what else is done with the columns that give the result."""
    traits = [f"{operation} / {pick} / {form}", f"{operation} / {pick} / rows {size}"]
    traits += [f"{operation} / {pick} / again {again}", f"{pick} / if {form}"]
    return Part(traits, [f"{operation} / {pick}", f"{operation} again {again}"])


def _kind(sort: str, size: int, is_echo: bool, is_offered: bool) -> Part:
    manners = [f"gives {sort}", f"gives {size}", f"echo {is_echo} {is_offered}"]
    return Part([f"gives {sort} {size} {is_echo}"], manners)


def _sort_of(outcome: Outcome) -> str:
    figures = [own for own in outcome if isinstance(own, float)]
    if len(figures) < len(outcome):
        texts = [own for own in outcome if isinstance(own, str)]
        if not any(map(str.isalnum, min(texts))):
            return "a mark"
        return "digits" if any(map(str.isdigit, min(texts))) else "words"
    value = max(figures)
    if value in (0, 1) or value < 0 or not value.is_integer():
        return str(value) if value in (0, 1) else "negative" if value < 0 else "a fraction"
    return "a year" if 1700 < value < 2100 else "small" if value < 30 else "large"
