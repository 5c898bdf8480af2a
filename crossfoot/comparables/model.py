"""A finished grid."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from crossfoot.batch.work import Record
from crossfoot.errors import CrossfootError
from crossfoot.executor.display import is_currency

FORMAT_VERSION = 1
SCALES = {"units": 1, "thousands": 10**3, "millions": 10**6, "billions": 10**9}

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class GridCell:
    status: str
    """That of an answer, or "error". Unless it is "answered", there is only a `reason`."""
    reason: str | None = None
    value: float | bool | str | None = None
    """A number is in `scale`, and 0.05 for 5%."""
    scale: int = 1
    """The grid's for money and shares, and 1 for ratios and amounts per share."""
    amount: float | None = None
    unit: str | None = None
    display: str | None = None
    period: str | None = None
    end: str | None = None
    months: int | None = None
    confidence: float | None = None
    reference_program: str | None = None
    formula: str | None = None
    """Gives `value` from the sources as they are printed: ``=[T1!B7]/[T1!B3]``."""
    notes: Sequence[str] = ()
    sources: Sequence[Record] = field(default=(), repr=False)


@dataclass(frozen=True)
class GridRow:
    file: str
    company: str | None
    period: str | None
    """That of most of its cells."""
    currency: str | None
    cells: Mapping[str, GridCell]
    error: str | None = None
    """Why the file cannot be read."""

    @property
    def title(self) -> str:
        return self.company or Path(self.file).name

    def remark(self, measure: str) -> str | None:
        """Why a cell is empty, or how it differs from the rest of its row."""
        cell = self.cells[measure]
        if cell.status != "answered":
            return cell.reason
        # A balance belongs with the flows that end on its date.
        is_closing = cell.end and not cell.months and cell.end in (self.period or "")
        differences = [
            cell.period if cell.period != self.period and not is_closing else None,
            f"in {cell.unit}" if is_currency(cell.unit) and cell.unit != self.currency else None,
        ]
        return ", ".join(filter(None, differences)) or None

    @property
    def remarks(self) -> str:
        own = (f"{name}: {said}" for name in self.cells if (said := self.remark(name)))
        return self.error or "; ".join(said.rstrip(".") for said in own)


@dataclass(frozen=True)
class Grid:
    measures: tuple[str, ...]
    scale: str
    rows: tuple[GridRow, ...]

    @property
    def header(self) -> list[str]:
        return ["file", "company", "period", "currency", "scale", *self.measures, "notes"]

    def table(self) -> list[list[Any]]:
        """A list of values for each row, under `header`."""
        return [
            [
                *(row.file, row.company, row.period, row.currency, self.scale),
                *(row.cells[measure].value for measure in self.measures),
                row.remarks or None,
            ]
            for row in self.rows
        ]

    def to_dict(self) -> dict[str, Any]:
        """Only what `json.dumps` takes."""
        return {
            "version": FORMAT_VERSION,
            "measures": list(self.measures),
            "scale": self.scale,
            "rows": [asdict(row) for row in self.rows],
        }

    def to_frame(self) -> Any:
        """A pandas DataFrame, indexed by file. An empty cell is NaN."""
        try:
            import pandas
        except ImportError:
            raise CrossfootError("A data frame needs pandas: pip install pandas.") from None
        return pandas.DataFrame(self.table(), columns=self.header).set_index("file")


def grid_of(
    files: Sequence[Path],
    measures: Sequence[str],
    records: Sequence[Sequence[Record]],
    scale: str | None,
) -> Grid:
    answered = [
        [r for r in column if r["status"] == "answered"] for column in zip(*records, strict=True)
    ]
    # One column is in one scale, though a report may not show that its figure is money.
    scaled = [2 * sum(record["is_amount"] for record in own) > len(own) for own in answered]
    printed = (r["scale"] or 1 for own in answered for r in own if r["is_amount"])
    named = {size: name for name, size in SCALES.items()}
    scale = scale or _commonest(map(named.get, printed)) or "units"
    rows = (
        _row(file, measures, own, [SCALES[scale] if each else 1 for each in scaled])
        for file, own in zip(files, records, strict=True)
    )
    return Grid(tuple(measures), scale, tuple(rows))


def _row(
    file: Path, measures: Sequence[str], records: Sequence[Record], scales: Sequence[int]
) -> GridRow:
    cells = list(map(_cell, records, scales))
    errors = {cell.reason if cell.status == "error" else None for cell in cells}
    return GridRow(
        str(file),
        _commonest(record.get("company") for record in records),
        _commonest(c.period for c in cells if c.months) or _commonest(c.period for c in cells),
        _commonest(cell.unit for cell in cells if is_currency(cell.unit)),
        dict(zip(measures, cells, strict=True)),
        errors.pop() if len(errors) == 1 else None,
    )


def _cell(record: Record, scale: int) -> GridCell:
    if record["status"] != "answered":
        return GridCell(record["status"], record["reason"])
    value, formula = record["value"], record["formula"]
    if record["amount"] is None or record["unit"] in ("percent", "points"):
        scale = 1
    if record["amount"] is not None:
        factor = Fraction(str(record["scale"] or 1)) / scale
        value, formula = float(Fraction(str(value)) * factor), formula and _times(formula, factor)
    kept = ("amount", "unit", "display", "period", "end", "months", "confidence", "notes")
    same = {name: record[name] for name in (*kept, "reference_program", "sources")}
    return GridCell("answered", value=value, scale=scale, formula=formula, **same)


def _times(formula: str, factor: Fraction) -> str:
    if factor == 1:
        return formula
    is_one_place = formula.count("[") == 1 and formula.startswith("=[") and formula.endswith("]")
    steps = f"*{factor.numerator}" * (factor.numerator > 1)
    steps += f"/{factor.denominator}" * (factor.denominator > 1)
    return formula + steps if is_one_place else f"=({formula[1:]}){steps}"


def _commonest(items: Iterable[_Item | None]) -> _Item | None:
    return next((item for item, _ in Counter(filter(None, items)).most_common(1)), None)
