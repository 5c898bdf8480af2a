"""Whatever the model says, only programs that parse and check come out."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crossfoot
from crossfoot.document.evidence import Ranked
from crossfoot.generator.choices import DECLINE, END, Choices
from crossfoot.generator.inputs import model_input
from crossfoot.generator.search import search
from crossfoot.generator.selection import select
from crossfoot.generator.target import UnreachableError, target
from crossfoot.grammar.check import check
from crossfoot.grammar.next import Prefix
from crossfoot.grammar.parser import parse
from crossfoot.grammar.printer import to_text
from crossfoot.grammar.syntax import Number
from crossfoot.modeling.folder import SHIPPED, ModelFolder
from crossfoot.question.frame import plain_frame
from crossfoot.readers.inputs import to_document

TOKENIZER = ModelFolder(SHIPPED).tokenizer()
ROWS = [["", "2024", "2023", "Basis"], ["Sales", 946, 811, "audited"], ["Rent", 35, "n/a", "cash"]]
PAGE = to_document(ROWS, "Freight cost $12 million in 2024, up 4%.")


def everything(document):
    cells = [cell for table in document.tables for cell in table.cells]
    return tuple(Ranked(item, 0.5) for item in (*cells, *document.sentences))


def read(question, document=PAGE):
    return model_input(TOKENIZER, document, plain_frame(question), everything(document))


CHOICES = Choices(read("What if sales grow by 7.5% in 2025?").pointers)


@given(st.randoms(use_true_random=True))
def test_any_walk_that_the_mask_allows_parses_and_checks(random):
    prefix, choice = Prefix(), None
    while choice != END:
        choice = random.choice([c for c in np.flatnonzero(CHOICES.mask(prefix)) if c != DECLINE])
        prefix = CHOICES.after(prefix, choice)
    assert parse(to_text(prefix.program())) == prefix.program()
    check(prefix.program())


@given(st.integers(0, 1000))
def test_search_under_random_logits_writes_no_digit_of_its_own(seed):
    noise = np.random.default_rng(seed)
    readings = search(CHOICES, lambda chosen, _: noise.normal(0, 4, (len(chosen), CHOICES.size)))
    programs = [reading.program for reading in readings if reading.program]
    assert programs and sum(reading.probability for reading in readings) <= 1 + 1e-9
    for program in programs:
        check(program)
        operands = {operand for step in program.steps for operand in step.operands}
        assert {o.text for o in operands if isinstance(o, Number)} <= {"7.5%"}


def test_search_finds_the_program_that_the_logits_spell():
    program = parse("subtract(T1!B2, T1!C2), divide(#0, T1!C2)")
    right = target(CHOICES, program, {}).right

    def decode(chosen, _):
        return np.tile(20.0 * right[min(chosen.shape[1], len(right)) - 1], (len(chosen), 1))

    assert search(CHOICES, decode)[0].program == program


def test_every_place_that_holds_an_operand_is_right():
    program = parse("lookup(T1!B2)")
    place, twin = parse("add(T1!B2, S1.1)").steps[0].operands
    right = target(CHOICES, program, {place: [twin]}).right[1]
    assert {CHOICES.meanings[choice] for choice in np.flatnonzero(right)} == {place, twin}


@pytest.mark.parametrize(
    ("program", "reason"),
    [("lookup(T1!C3)", "missed an operand"), ("add(T1!B2, 77)", "not in the question")],
)
def test_a_program_out_of_reach_says_why(program, reason):
    with pytest.raises(UnreachableError, match=reason):
        target(CHOICES, parse(program), {})


def test_the_input_hides_digits_and_looks_the_same_in_any_year():
    older = to_document([["", "1998", "1997"], ["Sales", 123, 101]], None)
    newer = to_document([["", "2031", "2030"], ["Sales", 946, 811]], None)
    one, other = read("sales growth in 1998", older), read("sales growth in 2031", newer)
    assert np.array_equal(one.tokens, other.tokens) and np.array_equal(one.features, other.features)
    assert TOKENIZER.decode(one.tokens.tolist()) == "sales growth in 2015 2015 | 2014 | sales # #"


def test_a_confident_retriever_makes_a_short_input():
    report = crossfoot.read(Path(__file__).parents[2] / "examples" / "report.html")
    items = [ranked.item for ranked in everything(report)]
    doubtful = select(tuple(Ranked(item, 0.1) for item in items))
    confident = select(tuple(Ranked(item, 1e-6 if n else 0.99) for n, item in enumerate(items)))
    assert len(confident) == 4 and 40 < len(doubtful) < len(items)
