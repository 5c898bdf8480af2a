"""The keys of a trace as JSON, for type checkers. Every value is one that `json.dumps` takes."""

from typing import NotRequired, TypedDict

JsonValue = int | float | bool | str | list[int | float] | list[str]


class PeriodDict(TypedDict):
    year: int
    end: str | None
    months: int | None
    quarter: int | None
    fiscal_year: int | None


class SourceDict(TypedDict):
    """A sentence's figure has `sentence` and `text`, and a cell has the five keys after them."""

    reference: str
    raw: str
    value: int | float | None
    unit: str | None
    scale: int | float | None
    period: PeriodDict | None
    concept: str | None
    scope: list[str] | None
    file: str | None
    sheet: str | None
    page: int | str | None
    heading: str | None
    line: int | None
    span: list[int] | None
    sentence: NotRequired[int]
    text: NotRequired[str]
    table: NotRequired[int]
    title: NotRequired[str]
    address: NotRequired[str]
    row_path: NotRequired[list[str]]
    column_path: NotRequired[list[str]]


class OperandDict(TypedDict):
    operand: str
    value: JsonValue | None
    source: str | None
    candidates: list[str]


class StepDict(TypedDict):
    step: int
    operation: str
    operands: list[OperandDict]
    result: JsonValue
    labels: list[str] | None
    members: int | None
    unit: str | None
    scale: int | float | None
    display: str
    notes: list[str]


class WorkingsDict(TypedDict):
    value: JsonValue | None
    labels: list[str] | None
    amount: float | None
    scale: int | float | None
    unit: str | None
    display: str | None
    program: str | None
    reference_program: str | None
    steps: list[StepDict]
    sources: list[SourceDict]
