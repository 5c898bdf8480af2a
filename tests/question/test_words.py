import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.question.words import spaced, stems, words


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Purchases", "purchased"),
        ("liabilities", "Liability"),
        ("taxes", "tax"),
        ("losses", "loss"),
        ("operating", "operations"),
        ("amortisation", "amortized"),
        ("shipping", "ships"),
        ("U.S.", "the US"),
        ("u.s", "us"),
        ("Apple’s", "apple"),
        ("women", "woman"),
        ("Québec", "quebec"),
        ("5%", "5 percent"),
        ("NetIncomeLoss", "net income (loss)"),
        ("OperatingIncome", "operating income"),
        ("EPSDiluted", "diluted EPS"),
        ("net_sales", "Net sales"),
        ("FY2024", "fy 2024"),
        ("2004 (a)", "in 2004"),
        ("RSUs", "rsu"),
    ],
)
def test_two_spellings_have_the_same_stems(one, other):
    assert stems(one) == stems(other) != frozenset()


@pytest.mark.parametrize(("one", "other"), [("United", "units"), ("U.S.", "use"), ("AR", "area")])
def test_other_words_stay_apart(one, other):
    assert not stems(one) & stems(other)


def test_words_keep_their_places_and_mark_stop_words():
    text = "What was R&D in 2024?"
    assert [(text[w.start : w.end], w.content) for w in words(text)] == [
        ("What", False),
        ("was", False),
        ("R&D", True),
        ("in", False),
        ("2024", True),
    ]


def test_labels_are_spaced_and_names_are_not():
    assert spaced("NetIncome net_sales iPhone CapEx") == "Net Income net sales iPhone CapEx"
    assert stems("airpods") <= stems("AirPods")


@given(st.text())
def test_words_of_any_text_are_in_order(text):
    offsets = [offset for word in words(text) for offset in (word.start, word.end)]
    assert offsets == sorted(offsets)
    assert all(offset <= len(text) for offset in offsets)
    assert {word.stem for word in words(text) if word.content} <= stems(text)
