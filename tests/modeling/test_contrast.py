from math import exp, log
from random import Random

import pytest
import torch

from crossfoot.modeling.contrast import Contrast, Description, Part, Term, items_of, sample
from crossfoot.training.recipe import MAPPINGS, TERMS


def cell(row, column, value):
    return Description(*(tuple(map(Part, names)) for names in (row, column, [value])))


RETURN_2004 = cell(["plan assets", "actual return"], ["U.S.", "2004"], "946")
RETURN_2003 = cell(["plan assets", "actual return"], ["U.S.", "2003"], "811")
ABROAD = cell(["plan assets", "actual return"], ["Non-U.S.", "2004"], "163")
PAID = cell(["plan assets", "benefits paid"], ["U.S.", "2004"], "-415")


def texts(items):
    return {" ".join(part.text for name in item for part in name) for item in items}


def test_the_loss_against_a_case_worked_by_hand():
    questions = torch.tensor([[1.0, 0.0], [0.0, 2.0]])
    terms = [Term(0, ["p1", "p2"], ["n1", "n2"]), Term(1, ["p3"], ["n3"])]
    items = torch.tensor([[2.0, 0.0], [3.0, 4.0], [0.0, 1.0], [-1.0, 0.0], [3.0, 4.0], [4.0, 3.0]])
    # The cosines are 1, 0.6, 0 and -1 with the first question, and 0.8 and 0.6 with the second.
    negatives = exp(0 / 0.5) + exp(-1 / 0.5)
    by_hand = (
        -log(exp(1 / 0.5) / (exp(1 / 0.5) + negatives))
        - log(exp(0.6 / 0.5) / (exp(0.6 / 0.5) + negatives))
        - log(exp(0.8 / 0.5) / (exp(0.8 / 0.5) + exp(0.6 / 0.5)))
    )
    loss = Contrast(2, "identity", "identity", temperature=0.5)(questions, items, terms)
    assert loss.item() == pytest.approx(by_hand) == pytest.approx(0.9501, abs=1e-4)


def test_positives_are_each_level_and_their_combination_leaf_first():
    (row,) = sample(0, [RETURN_2004], [PAID], ["row"], Random(0))
    assert texts(row.positives) == {"actual return", "plan assets", "actual return plan assets"}
    assert texts(row.negatives) == {"benefits paid", "benefits paid plan assets"}


def test_a_name_that_both_sides_share_is_no_negative():
    terms = sample(0, [RETURN_2004, RETURN_2003], [ABROAD], ["row", "column"], Random(0))
    assert [texts(term.negatives) for term in terms] == [{"Non-U.S.", "2004 Non-U.S."}]


def test_each_term_has_a_switch():
    def sampled(names):
        return sample(0, [RETURN_2004], [ABROAD, PAID], names, Random(0))

    assert len(sampled(TERMS)) == 4 and sampled([]) == []
    assert texts(sampled(["value"])[0].negatives) == {"163", "-415"}
    assert texts(sampled(["coarse"])[0].positives) == {"actual return plan assets 2004 U.S. 946"}


def test_at_most_twenty_positives_and_ten_negatives():
    cells = [cell([f"row {n}"], ["2004"], str(n)) for n in range(60)]
    (term,) = sample(0, cells[:30], cells[30:], ["row"], Random(0))
    assert (len(term.positives), len(term.negatives)) == (20, 10)


@pytest.mark.parametrize("mapping", MAPPINGS)
def test_descent_draws_the_question_to_its_positives(mapping):
    torch.manual_seed(0)
    terms = sample(0, [RETURN_2004], [ABROAD, PAID], TERMS, Random(0))
    contrast = Contrast(8, mapping, mapping)
    question, items = torch.randn(1, 8), torch.randn(len(items_of(terms)), 8, requires_grad=True)
    optimiser = torch.optim.Adam([items, *contrast.parameters()], 0.05)
    before = contrast(question, items, terms).item()
    for _ in range(40):
        optimiser.zero_grad()
        contrast(question, items, terms).backward()
        optimiser.step()
    assert contrast(question, items, terms).item() < before / 10
