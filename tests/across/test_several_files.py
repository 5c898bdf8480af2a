from pathlib import Path

import pytest

import crossfoot
from crossfoot.cli import main
from crossfoot.pipeline import asking
from crossfoot.pipeline.filers import filers_of
from crossfoot.pipeline.routing import MOST_SEARCHED


def guess(document, question):
    return crossfoot.ask(document, question, min_confidence=0)


def annual(year, sales, *, name="Larch Tools, Inc.", scale="millions"):
    years = " | ".join(f"Year ended December 31, {year - n}" for n in range(len(sales)))
    rows = {"Net sales": sales, "Cost of sales": [each // 2 for each in sales]}
    return "\n".join(
        [
            f"# {name} Annual Report\n\n## Consolidated Statements of Income\n\n(In {scale})\n",
            f"| | {years} |\n|---|{'--:|' * len(sales)}",
            *(f"| {k} | {' | '.join(f'${each:,}' for each in v)} |" for k, v in rows.items()),
        ]
    )


def written(**files):
    for name, content in files.items():
        Path(f"{name}.md").write_text(content)
    return crossfoot.read([f"{name}.md" for name in files])


def test_tables_are_numbered_on_and_each_source_keeps_its_file_and_facts(filings):
    answer = crossfoot.execute("subtract(T1!B6, T4!D2)", filings)
    first, second = (source.to_dict() for source in answer.sources)
    assert (answer.value, first["file"], second["file"]) == (2163, "report.html", "quarter.md")
    alone = crossfoot.execute("lookup(T1!D2)", crossfoot.read("quarter.md")).sources[0].to_dict()
    assert second == alone | {"reference": "T4!D2", "table": 4}


def test_a_list_of_one_is_that_file_and_a_bad_list_is_refused(report):
    assert not crossfoot.read(["report.html"]).reports
    for files, cause in (([], "empty"), ([["a", 1]], "rows"), ([report, "gone.csv"], "gone.csv")):
        with pytest.raises(crossfoot.CrossfootError, match=cause):
            crossfoot.read(files)


def test_files_of_one_name_or_of_none_are_told_apart():
    Path("peers/sales.csv").write_bytes(data := Path("sales.csv").read_bytes())
    whole = crossfoot.read(["sales.csv", "peers/sales.csv", data])
    assert [each.name for each in whole.reports] == ["sales.csv", "peers/sales.csv", "#3"]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("LTM revenue", 4680 + 2517 - 2263),
        ("net income for the trailing twelve months", 552 + 320 - 255),
        ("revenue in Q1 2025", 2517 - 1291),
        ("revenue in the second half of 2024", 4680 - 2263),
        ("revenue in 2023", 4152),
        ("revenue in Q2 2025", 1291),
    ],
)
def test_periods_across_filings(filings, question, value):
    answer = crossfoot.ask(filings, question)
    assert (answer.value, answer.document) == (value, filings)


def test_a_trailing_margin_is_of_trailing_flows(filings):
    assert guess(filings, "LTM operating margin").amount == pytest.approx(830 / 4934)


@pytest.mark.parametrize("question", ["LTM revenue", "revenue in the second half of 2024"])
def test_a_quarter_and_a_half_may_have_a_statement_each(filings, question):
    head, _, table = Path("quarter.md").read_text().partition("|")
    rows = [line.split("|") for line in f"|{table}".splitlines()]
    halves = ("\n".join("|".join([*r[:2], *r[n : n + 2], ""]) for r in rows) for n in (2, 4))
    Path("split.md").write_text(head + f"\n\n{head.partition(chr(10))[2]}".join(halves))
    split = crossfoot.read(["report.html", "split.md"])
    assert guess(split, question).value == guess(filings, question).value


def test_amounts_per_share_are_not_added_up(filings):
    assert crossfoot.ask(filings, "LTM diluted earnings per share").status == "not_found"


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_filing_wins_a_restatement_and_the_other_is_shown(order):
    files = {"old": annual(2023, [912, 804]), "new": annual(2024, [1034, 898])}
    answer = guess(written(**dict(list(files.items())[::order])), "net sales in 2023")
    assert (answer.value, answer.alternatives[0].value) == (898, 912)
    assert "restates the $912 million in old.md" in " ".join(answer.notes)


def test_a_change_takes_the_restated_figure_though_the_old_filing_has_both():
    whole = written(old=annual(2023, [912, 804]), new=annual(2024, [1034, 898]))
    answer = guess(whole, "change in net sales from 2022 to 2023")
    assert answer.value == 898 - 804
    assert "may not be comparable" in " ".join(answer.notes)


def test_rounding_is_no_restatement_and_scales_are_converted():
    old = annual(2023, [912_310, 804_000], scale="thousands")
    whole = written(old=old, new=annual(2024, [1034, 912]))
    assert not guess(whole, "net sales in 2023").notes
    assert guess(whole, "change in net sales from 2022 to 2024").amount == 230e6


def test_filings_of_one_date_that_disagree_give_no_answer():
    whole = written(one=annual(2024, [1034, 898]), other=annual(2024, [1043, 898]))
    answer = crossfoot.ask(whole, "net sales in 2024")
    assert answer.status == "unsure"
    assert {each.value for each in answer.alternatives[:2]} == {1034, 1043}


def test_files_that_name_no_company_go_by_their_own_names():
    for name, value in (("acme-2023", 512), ("acme-2024", 587), ("bolt-2024", 733)):
        Path(f"{name}.csv").write_text(f"Item,{name[-4:]}\nSales,{value}\nWages,{value // 3}\n")
    whole = crossfoot.read(["acme-2023.csv", "bolt-2024.csv", "acme-2024.csv"])
    groups = [[each.name for each in filer.reports] for filer in filers_of(whole.reports)]
    assert groups == [["acme-2024.csv", "acme-2023.csv"], ["bolt-2024.csv"]]
    assert guess(whole, "Bolt's sales in 2024").value == 733
    assert guess(whole, "change in Acme's sales from 2023 to 2024").value == 75
    assert "Several files" in crossfoot.ask(whole, "sales in 2024").reason


@pytest.mark.parametrize(
    ("question", "display"),
    [
        ("Bramley's net income in 2024", "$188,960 thousand"),
        ("revenue of Corvid Metrology in fiscal 2025", "$7,935 million"),
        ("dunmore revenue 2023", "€2,711 million"),
        ("Alderwick's revenue minus Bramley's revenue in 2024", "$2,806,588 thousand"),
        ("Was Corvid's 2025 net income higher than Alderwick's 2024 net income?", "yes"),
        ("Which company has the highest operating margin?", "Corvid Metrology, Inc."),
        ("How many employees were there in 2024?", "14,200"),
    ],
)
def test_companies(peers, question, display):
    assert guess(peers, question).display == display


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("revenue in 2024", "Several companies fit"),
        ("What was Acme's revenue?", "Name Alderwick"),
        ("combined revenue of Alderwick and Dunmore in 2024", "USD and EUR"),
    ],
)
def test_no_company_is_guessed_and_no_currencies_are_mixed(peers, question, reason):
    assert reason in guess(peers, question).reason


def test_only_a_few_of_many_filings_are_searched(monkeypatch):
    whole = written(**{f"y{n}": annual(2000 + n, [500 + 7 * n, 493 + 7 * n]) for n in range(20)})
    heard, hear = [], asking.hear
    monkeypatch.setattr(asking, "hear", lambda *given: heard.append(given) or hear(*given))
    assert guess(whole, "change in net sales from 2003 to 2018").value == 105
    assert len(heard) <= MOST_SEARCHED


def test_the_command_parts_files_from_an_unquoted_question(capsys):
    assert main(["ask", "report.html", "quarter.md", "LTM", "revenue"]) == 0
    shown = capsys.readouterr().out
    assert shown.startswith("$4,934 million") and "(quarter.md, line" in shown
    assert main(["ask", "report.html", "quartr.md", "LTM revenue"]) == 2
    assert "quartr.md" in capsys.readouterr().err
    assert main(["ask", "report.html", "quarter.md"]) == 2
