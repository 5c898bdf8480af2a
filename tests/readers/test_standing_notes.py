"""A note of scale over a whole part of a report, and which figures take it."""

import pytest

from crossfoot.readers.inputs import to_document
from tests.readers.files import page

NOTES = [
    "Notes to Consolidated Financial Statements",
    "(Dollars in millions, except per share data)",
]
BARE = "Receivables are net of an allowance of $9 and $8."
TABLE = "<table><tr><td></td><td>2024</td></tr><tr><td>Sales</td><td>$7,107</td></tr></table>"


def scales(document):
    return [figure.scale for sentence in document.sentences for figure in sentence.figures]


@pytest.mark.parametrize(
    "note",
    [
        NOTES,
        ["Management’s Discussion and Analysis", "Acme Inc.", "(In millions)"],
        ["Notes to Financial Statements (continued) (in millions, except per share)"],
        ["All dollar amounts are in millions."],
        ["Unless otherwise stated, amounts are in millions of dollars."],
    ],
)
def test_prose_and_tables_take_the_note_over_them(saved, note):
    document = saved("a.html", page(*note, *["We make bleach."] * 8, BARE, TABLE))
    assert scales(document) == [10**6, 10**6]
    assert document.tables[0].cells[0].scale == 10**6


@pytest.mark.parametrize(
    "note",
    [
        ["Statements of Income", "(In millions)", TABLE],
        [NOTES[0], "(Tabular amounts in millions)"],
        ["Notes to Financial Statements (columnar dollars in millions)"],
    ],
)
def test_a_note_about_tables_leaves_prose_alone(saved, note):
    assert scales(saved("a.html", page(*note, BARE))) == [None, None]


@pytest.mark.parametrize("written", ["$3.1 million", "$66,000"])
def test_prose_that_writes_its_sums_out_takes_no_note(saved, written):
    document = saved("a.html", page(*NOTES, BARE, f"We paid a fine of {written}."))
    assert scales(document)[:2] == [None, None]


@pytest.mark.parametrize(
    "sentence",
    [
        "Diluted earnings were $3.73.",
        "Each share has a par value of $1.",
        "The options have an exercise price of $25 and $30.",
        "Oil cost $70, $75 and $80 per barrel.",
        "The notes convert into shares per $1,000 of principal.",
        "We have 9,000 employees.",
        "We paid a director $123,456.",
    ],
)
def test_prices_counts_and_whole_dollars_take_no_note(saved, sentence):
    found = scales(saved("a.html", page(*NOTES, BARE, sentence)))
    assert found[:2] == [10**6, 10**6]
    assert set(found[2:]) == {None}


def test_a_note_ends_with_its_item(saved):
    item = "<h2>Item 7. Management's Discussion and Analysis</h2>"
    after = "<h2>Item 8. Other information</h2>"
    document = saved("a.html", page(item, NOTES[1], BARE, item, BARE, after, *[BARE] * 4, TABLE))
    assert scales(document) == [10**6] * 4 + [None] * 8
    assert document.tables[0].cells[0].scale is None


def test_a_note_about_the_report_outlasts_its_item(saved):
    note = "All dollar amounts in this report are in thousands."
    document = saved("a.html", page("<h2>Item 1. Business</h2>", note, "<h2>Item 2.</h2>", BARE))
    assert scales(document) == [1000, 1000]


def test_a_note_in_a_sentence_holds_from_there_on():
    text = "After a fee of $40, commitments are (in millions) $171 in 2025 and $135 in 2026."
    assert scales(to_document(None, text)) == [None, 10**6, 10**6]
