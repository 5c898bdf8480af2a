"""The words for the part of a company that a line is about."""

import re

from crossfoot.facts.concepts import Concepts, in_words
from crossfoot.facts.links import stems_of
from crossfoot.facts.model import Line, Meaning

_RECONCILING = re.compile(
    r"eliminat|reconcil|unallocated|inter-?segment|^corporate(?:$|\W+(?:and|other|item|cost|exp))",
    re.IGNORECASE,
)
_REST = re.compile(r"(?:all )?others?\b|rest of\b", re.IGNORECASE)


def is_reconciling(name: str) -> bool:
    """Whether a row among segments only ties them to their total."""
    return _RECONCILING.search(name) is not None


def is_the_rest(name: str) -> bool:
    """ "All other countries" is in a sum of countries, but is not one of them."""
    return _REST.match(name) is not None


def members_of(line: Line | None, meaning: Meaning, concepts: Concepts) -> tuple[str, ...]:
    """From the dimensions of its tags, or else its headers other than those for the measure."""
    if meaning.dimensions:
        return tuple(filter(None, (in_words(member) for _, member in meaning.dimensions)))
    if line is None or meaning.company_wide >= 0.5:
        return ()
    names = (*line.column_path, *line.row_path)
    if meaning.concept is None:
        return (*line.column_path, *line.row_path[:-1])
    measure = stems_of(" ".join(concepts.names(meaning.concept)))
    members = tuple(name for name in names if _names_a_part(name, measure))
    return members or tuple(filter(None, [line.table.title]))


def _names_a_part(name: str, measure: frozenset[str]) -> bool:
    stems = stems_of(name)
    return 2 * len(stems & measure) < len(stems) if stems else name.isupper()
