import pytest

from crossfoot.grammar.check import check
from crossfoot.question.analysis import analyse
from crossfoot.question.expressions import slots
from crossfoot.question.glossary import MAX_BYTES, GlossaryError, load_glossary


@pytest.fixture
def extended(tmp_path):
    def load(text, encoding="utf-8"):
        path = tmp_path / "ours.toml"
        path.write_text(text, encoding)
        return load_glossary(path)

    return load


@pytest.mark.parametrize(
    ("label", "synonym"),
    [
        ("Purchases of property, plant and equipment", "capex"),
        ("Total net sales", "top line"),
        ("NET INCOME (LOSS)", "bottom line"),
        ("Total share-based compensation (1)", "SBC"),
        ("CostOfRevenue", "COGS"),
        ("Research & development", "R&D"),
        ("U.S.", "United States"),
    ],
)
def test_a_printed_label_has_synonyms(label, synonym):
    assert synonym in load_glossary().synonyms(label)


def test_a_phrase_is_not_its_own_synonym_and_an_unknown_one_has_none():
    assert "capex" not in load_glossary().synonyms("CAPEX")
    assert load_glossary().synonyms("Widgets") == ()


def test_the_longest_phrase_is_found():
    question = analyse("Free cash flow and cost of sales, over $5 million, in 2024")
    assert [question.said(term) for term in question.terms] == ["Free cash flow", "cost of sales"]
    assert question.terms[0].formula.name == "free cash flow"
    assert "cog" in question.synonym_stems
    assert [figure.value for figure in question.figures] == [5]


def test_every_built_in_formula_is_a_program_over_known_terms():
    glossary = load_glossary()
    for formula in glossary.formulas.values():
        for recipe in formula.recipes:
            names = {slot.name for slot in slots(recipe.expression)}
            assert names <= {*glossary.terms, *glossary.formulas, *glossary.concepts}, formula.name
            check(recipe.program)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_extends_the_built_in_glossary(extended, encoding):
    glossary = extended(
        """version = 1
        [terms]
        sales = ["Umsatzerlöse"]
        carloads = ["cars moved"]
        [formulas.ROE]
        programs = ["divide({operating income}, {shareholders' equity})"]
        """,
        encoding,
    )
    assert "Umsatzerlöse" in glossary.synonyms("top line")
    assert glossary.synonyms("Carloads") == ("cars moved",)
    (recipe,) = analyse("return on equity", glossary).terms[0].formula.recipes
    assert str(recipe.expression) == "divide(operating income, shareholders' equity)"
    assert load_glossary().synonyms("carloads") == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "version = 1"),
        ("version = 2", "version = 1"),
        ("version = 1\n[terms", "not TOML"),
        ("version = 1\n[synonyms]", "unknown key 'synonyms'"),
        ("version = 1\nterms = 3", "not a table"),
        ("version = 1\n[terms]\nsales = 'turnover'", "list of strings"),
        ("version = 1\n[terms]\nsales = ['the']", "no word"),
        ("version = 1\n[formulas.yield]\nalso = ['return']", "needs programs"),
        ("version = 1\n[formulas.yield]\nprograms = ['over({cash}, 2)']", "'yield' is wrong"),
        ("version = 1\n[formulas.yield]\nprograms = ['add({cash}, #4)']", "'yield' is wrong"),
        ("version = 1\n[formulas.yield]\nprograms = ['add({cash}, T1!A1)']", "names a place"),
        ("version = 1\n[formulas.yield]\nprograms = ['greater({cash}, 1)']", "no number"),
        ("version = 1\n[formulas.yield]\nprograms = ['abs({cash})']\nunit = 3", "unknown unit"),
        pytest.param("#" * (MAX_BYTES + 1), "over 1,000,000 bytes", id="huge"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(extended, text, cause):
    with pytest.raises(GlossaryError, match=r"ours\.toml") as raised:
        extended(text)
    assert cause in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(GlossaryError, match="Cannot read"):
        load_glossary(tmp_path / "none.toml")
