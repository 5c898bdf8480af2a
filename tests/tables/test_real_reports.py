"""The real reports: every figure that an acceptance question needs is read, with its scale."""

import json
import re
from collections import defaultdict
from fractions import Fraction
from functools import cache

import pytest

from crossfoot.readers import read

# What a derivation supplies itself: the 100 of a percentage, a count to average over, a root.
ITS_OWN = re.compile(r"'[^']*'|/100\b|(?<=\))/[23]$|\*\*.*")


@pytest.fixture(scope="module")
def report(shared):
    return cache(lambda name: read(shared / "reports" / name))


def scales_by_magnitude(document):
    found = defaultdict(set)
    cells = [cell for table in document.tables for cell in table.cells if cell.value is not None]
    for figure in [*cells, *(f for sentence in document.sentences for f in sentence.figures)]:
        signed_percent = figure.unit == "percent" and figure.scale == 1
        found[abs(figure.value) * (100 if signed_percent else 1)].add(figure.scale)
    return found


def test_every_figure_of_a_derivation_is_read_with_its_scale(shared, report):
    questions = [
        json.loads(line)
        for path in sorted((shared / "questions").glob("*.jsonl"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    found = cache(lambda name: scales_by_magnitude(report(name)))
    wrong, checked = [], 0
    for question in (q for q in questions if q["answer"] is not None):
        for digits in re.findall(r"\d*\.?\d+", ITS_OWN.sub("", question["derivation"])):
            scales = {scale or 1 for scale in found(question["file"])[Fraction(digits)]}
            checked += 1
            if not scales or (question["scale"] and question["scale"] not in scales):
                wrong.append((question["file"], digits, question["scale"], scales))
    assert checked > 300
    assert wrong == []


def cells(document, *names):
    return [
        cell
        for table in document.tables
        for cell in table.cells
        if cell.row_path[-len(names) :] == names
    ]


def test_one_label_under_two_parents(report):
    oracle = report("oracle_10q_income_excerpt.html")
    assert cells(oracle, "Revenues", "Hardware")[0].value == 655
    assert cells(oracle, "Operating expenses", "Hardware")[0].value == 162
    assert [cell.scale for cell in cells(oracle, "Diluted")] == [1, 1, 10**6, 10**6]


def test_twin_tables_differ_in_months(report):
    fuel = cells(report("union_pacific_10q_2025q2.html"), "Operating expenses", "Fuel")
    assert [(cell.value, cell.period.year, cell.period.months) for cell in fuel] == [
        (576, 2025, 3),
        (625, 2024, 3),
        (1179, 2025, 6),
        (1283, 2024, 6),
    ]


def test_fiscal_2024_is_the_column_dated_2023(report):
    period = cells(report("nvidia_10q_2023q3.pdf"), "Revenue")[0].period
    assert (period.year, period.fiscal_year, period.quarter) == (2023, 2024, 3)


def test_a_section_of_shares_does_not_run_on_over_products(report):
    apple = report("apple_10q_2025q2_financial_report.xlsx")
    cost = cells(apple, "Products", "Cost of sales")[0]
    assert (cost.row_path, cost.unit, cost.scale) == (("Products", "Cost of sales"), "USD", 10**6)


def test_a_header_that_starts_again_changes_the_year(report):
    written = cells(report("gainsco_10k_2009.html"), "Gross premiums written")
    nonstandard = [cell for cell in written if "Nonstandard" in " ".join(cell.column_path)]
    assert [(cell.value, cell.period.year, cell.scale) for cell in nonstandard] == [
        (179571, 2009, 1000),
        (181849, 2008, 1000),
    ]
