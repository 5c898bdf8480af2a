"""Random statements with known totals and periods are rendered, and give the same facts back."""

from dataclasses import dataclass
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from crossfoot.readers.inputs import to_document

SECTIONS = ["Products", "Services", "Licences"]
ITEMS = ["Northern", "Southern", "Eastern", "Western", "Other"]


@dataclass
class Statement:
    years: list[int]
    sections: dict[str, dict[str, list[int]]]
    totals_named: bool

    def rows(self):
        yield ["(In thousands)", *(f"Year ended June 30, {year}" for year in self.years)]
        for name, items in self.sections.items():
            yield [f"{name}:", *[""] * len(self.years)]
            yield from ([label, *map(printed, values)] for label, values in items.items())
            label = f"Total {name.lower()}" if self.totals_named else ""
            yield [label, *map(printed, summed(items.values()))]
        sums = [summed(items.values()) for items in self.sections.values()]
        yield ["Total", *map(printed, summed(sums))]


def summed(rows):
    return [sum(column) for column in zip(*rows, strict=True)]


def printed(value):
    return f"{value:,}" if value >= 0 else f"({-value:,})"


@st.composite
def statements(draw):
    years = draw(st.lists(st.integers(2001, 2030), min_size=2, max_size=4, unique=True))
    # Left to itself, Hypothesis would choose figures that really do add up in several ways.
    random = draw(st.randoms(use_true_random=True))
    sections = {
        name: {
            label: [random.randint(3_000, 900_000) * random.choice([1, 1, 1, -1]) for _ in years]
            for label in ITEMS[: draw(st.integers(2, 5))]
        }
        for name in SECTIONS[: draw(st.integers(2, 3))]
    }
    return Statement(years, sections, draw(st.booleans()))


def as_html(rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def as_markdown(rows):
    head, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(statements(), st.sampled_from([list, as_html, as_markdown]))
def test_a_rendered_statement_gives_its_facts_back(statement, render):
    document = to_document(render(statement.rows()), None)
    facts, (table,) = document.facts, document.tables
    lines = {line.row_path: line for line in facts.lines}
    for name, items in statement.sections.items():
        for label, values in items.items():
            found = {
                (cell.period.end, cell.period.months): cell.value * cell.scale
                for cell in lines[name, label].cells
            }
            periods = [(date(year, 6, 30), 12) for year in statement.years]
            assert found == {period: 1000 * v for period, v in zip(periods, values, strict=True)}
    for at in range(len(statement.years)):
        grand = table.at(table.rows[-1].index, table.columns[at].index)
        found = [
            [sign * outer * part.value for sign, part in facts.parts(subtotal)]
            for outer, subtotal in facts.parts(grand)
        ]
        sections = statement.sections.values()
        assert found == [[values[at] for values in items.values()] for items in sections]
    assert len(facts.totals(table)) == len(statement.sections) + 1


def test_years_down_the_side_make_each_column_a_series():
    rows = [["Year", "Sales", "Wages"], ["2022", 310, 120], ["2023", 355, 131], ["2024", 402, 150]]
    lines = to_document(rows, None).facts.lines
    assert {line.label: [cell.value for cell in line.cells] for line in lines} == {
        "Sales": [310, 355, 402],
        "Wages": [120, 131, 150],
    }


def test_rows_of_one_name_are_separate_series():
    rows = [["", "2024", "2023"], ["Other", 5, ""], ["Rent", 9, 8], ["Other", 7, 6]]
    lines = to_document(rows, None).facts.lines
    assert [[cell.value for cell in line.cells] for line in lines] == [[5], [9, 8], [7, 6]]


def test_a_table_of_data_has_no_lines():
    rows = [["", *(f"Site {n}" for n in range(70))], *([f"Part {n}", *[7] * 70] for n in range(90))]
    assert to_document(rows, None).facts.lines == ()
