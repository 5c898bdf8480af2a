from datetime import date

import pytest

import crossfoot
from crossfoot.document.model import Company
from crossfoot.facts.build import without_tags
from tests.facts.filings import page, statement, table, tag


@pytest.fixture
def filing(tmp_path):
    def read(body):
        (tmp_path / "filing.html").write_text(page(body))
        return crossfoot.read(tmp_path / "filing.html")

    return read


def test_tags_give_concept_scale_sign_and_period(filing):
    document = filing(statement())
    loss = document.facts.of(document.tables[0].cells[2])
    assert (loss.meaning.concept, loss.amount) == ("NetIncomeLoss", -1_832_000)
    assert (loss.period.end, loss.period.months) == (date(2024, 6, 30), 12)
    assert document.facts.kind(1).kind == "income statement"


def test_a_segment_is_not_the_company(filing):
    segment = table(["Turnover", tag("9,140", "Revenues", "china"), "8,000"], ["Staff", "5", "6"])
    document = filing(segment + "<p>The statement follows.</p>" + statement())
    assert document.facts.of(document.tables[0].cells[0]).members == ("Greater China",)
    line, chance = document.facts.lines_for("Revenues")[0]
    assert (line.table.number, chance) == (2, 1)


def test_a_fact_is_cited_from_the_statement_before_a_summary_or_rounded_prose(filing):
    summary = table(["Turnover", "48,217", "41,903"], ["Stores", "212", "198"])
    prose = "<p>Turnover rose to $48.2 million, and we spent $48.2 million on nothing like it.</p>"
    document = filing(summary + prose + statement())
    fact = document.facts.of(document.tables[0].cells[0])
    assert [each.spot[0] for each in fact.printings[:3]] == [2, 1, 0]
    assert document.facts.of(document.sentences[0].figures[0], document.sentences[0]) is fact
    assert document.facts.meaning(document.tables[0].cells[0]).concept == "Revenues"


def test_equal_digits_of_different_concepts_are_different_facts(filing):
    other = table(
        ["Turnover", tag("48,217", "CostOfRevenue"), tag("41,903", "CostOfRevenue", "before")],
        ["Stores", "212", "198"],
    )
    document = filing(statement() + "<p>Costs follow.</p>" + other)
    assert len(document.facts.of(document.tables[0].cells[0]).printings) == 1


def test_a_scale_word_beside_the_digits_outweighs_a_tag(filing):
    rent = tag("3.1", "OperatingLeaseCost", more='scale="9"')
    (sentence,) = (document := filing(f"<p>Rent was ${rent} million.</p>")).sentences
    assert document.facts.of(sentence.figures[0], sentence).amount == 3_100_000


def test_prose_is_tagged_too(filing):
    rent = tag("3.1", "OperatingLeaseCost", more='scale="6"')
    document = filing(f"<p>Of 14 sites, rent was ${rent} million.</p>")
    (sentence,) = document.sentences
    fact = document.facts.of(sentence.figures[-1], sentence)
    assert (fact.meaning.concept, fact.amount) == ("OperatingLeaseCost", 3_100_000)


@pytest.mark.parametrize(
    "spoiled",
    [
        tag("48,217", "Revenues", "absent"),
        tag("48,217", "Revenues", "broken"),
        tag("48,217", "Revenues", more='scale="many"'),
        tag("48,217", "Revenues", more='scale="999999999"'),
        tag("48", "Revenues") + ",217",
        "<ix:nonFraction name=>48,217",
        tag("48,217", "Revenues", "before"),
    ],
)
def test_a_malformed_or_contradicted_tag_is_dropped(filing, spoiled):
    document = filing(statement(spoiled))
    cell = document.tables[0].cells[0]
    assert cell.spot not in document.tags
    assert (cell.value, cell.period.year) == (48_217, 2024)
    assert document.facts.meaning(document.tables[0].cells[2]).tagged


def test_tags_can_be_ignored_without_reading_again(filing):
    plain = without_tags(filing(statement()))
    cell = plain.tables[0].cells[0]
    assert not plain.tags and not plain.facts.meaning(cell).tagged
    assert (cell.value, cell.scale) == (48_217, None)


def test_the_company_comes_from_tags_or_else_the_cover(filing):
    document = filing(
        '<p><ix:nonNumeric name="dei:EntityRegistrantName"><b>Bolt &amp; Nut</b></ix:nonNumeric>'
        "</p><p>(Exact name of registrant as specified in its charter)</p><p>It trades under the "
        'symbol “<ix:nonNumeric name="dei:TradingSymbol">BOLT</ix:nonNumeric>”.</p>' + statement()
    )
    assert document.filer == Company(("Bolt & Nut",), ("BOLT",))
    assert without_tags(document).facts.company == document.filer


def test_a_table_in_millions_rounds_the_statement_in_thousands(filing):
    summary = table(["Turnover", "48.2", "41.9"], ["Net loss", "1.7", "2.6"])
    document = filing(summary + "<p>The statement follows.</p>" + statement())
    turnover, _, loss, _ = (document.facts.of(cell) for cell in document.tables[0].cells)
    assert [each.item.raw for each in turnover.printings] == ["48,217", "48.2"]
    assert len(loss.printings) == 1
