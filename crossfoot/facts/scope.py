"""The words for the part of a company that a line is about."""

from crossfoot.facts.concepts import Concepts, in_words
from crossfoot.facts.links import stems_of
from crossfoot.facts.model import Line, Meaning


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
