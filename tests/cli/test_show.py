import json
from pathlib import Path

from tests.facts.filings import page, statement


def cells(output, table):
    return {cell["address"]: cell for cell in json.loads(output)["tables"][table]["cells"]}


def test_json_gives_each_cell_its_paths_scale_and_period(cli):
    output = cli("show", "report.html", "--json").out
    pension = cells(output, 2)["B13"]
    assert (pension["raw"], pension["value"]) == ("112", 112)
    assert (pension["unit"], pension["scale"]) == ("USD", 1_000_000)
    assert pension["row_path"] == ["Change in plan assets", "Actual return on plan assets"]
    assert pension["column_path"] == ["Defined benefit pension plans", "U.S.", "2024"]
    period = cells(output, 0)["C18"]["period"]
    assert (period["year"], period["end"], period["months"]) == (2023, "2023-12-31", 12)
    figures = [figure for each in json.loads(output)["sentences"] for figure in each["figures"]]
    assert (figures[0]["raw"], figures[0]["value"]) == ("$214 million", 214)
    assert cli("run", f"lookup({figures[0]['address']})", "report.html").out.startswith("$214 m")


def test_the_drawing_has_scale_and_period_and_notes_exceptions(cli):
    output = cli("show", "report.html", "--table", "T1").out
    assert "USD millions" in output and "2024-12-31" in output and "Pension" not in output
    per_share = next(line for line in output.splitlines() if "per share" in line)
    assert "  USD, EarningsPerShareDiluted" in per_share


def test_find_keeps_the_rows_and_sentences_with_every_word(cli):
    output = cli("show", "report.html", "--find", "PLAN", "return").out
    assert "Actual return" in output and "Service cost" not in output and "T1" not in output
    assert "$1.9 billion" in cli("show", "report.html", "--find", "backlog").out
    assert set(cells(cli("show", "sales.csv", "--find", "5,575", "--json").out, 0)) == {
        "B3",
        "C3",
        "D3",
    }
    assert cli("show", "report.html", "--find", "zebra").status == 1


def test_a_long_table_is_cut_in_the_overview_only(cli):
    Path("long.csv").write_text("Item,2024\n" + "".join(f"Item {n},{n}\n" for n in range(120)))
    assert "(100 of 120 rows)" in cli("show", "long.csv").out
    assert "Item 119" in cli("show", "long.csv", "--table", "1").out


def test_file_options_reach_the_reader(cli):
    Path("cz.csv").write_bytes("Položka;2024\nTržby v Plzni ř;1.234\n".encode("cp1250"))
    output = cli("show", "cz.csv", "--json", "--encoding", "cp1250", "--decimal", ",").out
    cell = cells(output, 0)["B2"]
    assert (cell["row_path"], cell["value"]) == (["Tržby v Plzni ř"], 1234)


def test_the_example_report_foots(cli):
    output = cli("show", "report.html", "--json").out
    sums = {
        0: {6: [4, 5], 10: [8, 9], 11: [6, -10], 16: [13, 14, 15], 17: [11, -16], 22: [20, -21]}
        | {20: [17, 18, 19]},
        1: {7: [3, 4, 5, 6]},
        2: {10: [5, 6, 7, 8, 9], 16: [12, 13, 14, 15], 17: [16, -10]},
    }
    for table, totals in sums.items():
        values = {address: cell["value"] for address, cell in cells(output, table).items()}
        for column in {address[0] for address in values}:
            for total, rows in totals.items():
                terms = [values[f"{column}{abs(row)}"] * (1 if row > 0 else -1) for row in rows]
                assert values[f"{column}{total}"] == sum(terms)


def test_show_gives_a_tables_kind_and_each_rows_concept(cli):
    Path("filing.html").write_text(page(statement()))
    shown = cli("show", "filing.html").out.splitlines()
    assert any("[income statement]" in line for line in shown)
    assert any("Net loss" in line and line.endswith("NetIncomeLoss") for line in shown)
