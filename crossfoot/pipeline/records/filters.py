"""Conditions on rows, and the steps that apply them one after another."""

from collections.abc import Sequence
from dataclasses import dataclass

from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import RangeRef, Text
from crossfoot.records.model import Field


@dataclass(frozen=True)
class Filter:
    field: Field
    operation: str
    operands: tuple[Term, ...] = ()


Filters = tuple[Filter, ...]


class Refusal(Exception):
    """The question cannot be put to these records. The message is the reason, for the user."""


def keeping(field: Field, values: Sequence[str], operation: str = "keep") -> Filter:
    return Filter(field, operation, tuple(map(Text, values)))


def whole(field: Field) -> Term:
    return RangeRef(field.records.table.number, None, (field.index, field.index))


def column(field: Field, filters: Filters) -> Term:
    """Its members in the rows that pass."""
    if not filters:
        return whole(field)
    *earlier, last = filters
    passing = node(last.operation, column(last.field, tuple(earlier)), *last.operands)
    return passing if last.field is field else node("where", whole(field), passing)
