import json
from pathlib import Path

import pytest

import crossfoot

EXAMPLES = Path(__file__).parents[2] / "examples"
CASES = [
    line.split("\t")
    for line in Path(__file__).with_name("claims.tsv").read_text(encoding="utf-8").splitlines()
]


@pytest.fixture(scope="module")
def claims(tmp_path_factory):
    report = crossfoot.read(EXAMPLES / "report.html")
    path = tmp_path_factory.mktemp("memo") / "memo.md"

    def check(memo):
        path.write_text(memo, encoding="utf-8")
        return crossfoot.check(crossfoot.read(path), against=report).claims

    return check


@pytest.mark.parametrize(("verdicts", "memo"), CASES)
def test_each_figure_gets_its_verdict(claims, verdicts, memo):
    assert [claim.verdict for claim in claims(memo)] == verdicts.split()


def test_a_claim_has_the_workings_of_what_the_report_gives(claims):
    (claim,) = claims("Net income grew 13% in 2024.")
    record = json.loads(json.dumps(claim.to_dict()))
    assert (record["sentence"], record["figure"]) == ("Net income grew 13% in 2024.", "13%")
    assert record["answer"]["program"] == "subtract(552, 420), divide(#0, 420)"


def test_a_heading_gives_the_period_and_may_give_the_segment(claims):
    memo = "# Results for 2023\n\nNet income was $420 million.\n\n## Industrial\n\n"
    found = claims(memo + "Revenue was $1,495 million.\n")
    assert [claim.verdict for claim in found] == ["agrees", "agrees"]


def test_the_cells_of_a_memo_are_claims_too(claims):
    memo = "| In $ millions | 2024 | 2023 |\n|---|---|---|\n| Net income | 552 | 402 |\n"
    assert [(c.figure, c.verdict) for c in claims(memo)] == [("552", "agrees"), ("402", "differs")]


def test_a_memo_may_rest_on_several_reports():
    reports = crossfoot.read([EXAMPLES / "report.html", EXAMPLES / "sales.csv"])
    memo = crossfoot.read(b"Net income was $552 million in 2024.")
    assert [claim.verdict for claim in crossfoot.check(memo, against=reports).claims] == ["agrees"]


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [("$2.3 million", "agrees"), ("$2.6 million", "differs"), ("$2.3 billion", "unknown")],
)
def test_a_report_that_gives_no_scale_may_be_in_units_or_in_thousands(figure, verdict):
    report = crossfoot.read(
        b'Item,2024,2023\nRevenue,"$2,304,854","$1,907,311"\nWages,"$911,402","$850,117"'
    )
    memo = crossfoot.read(f"Revenue was {figure} in 2024.".encode())
    assert [claim.verdict for claim in crossfoot.check(memo, against=report).claims] == [verdict]
