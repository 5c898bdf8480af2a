"""The search over records: its rough results, its ranker, and what bars its readings."""

from itertools import pairwise

import numpy as np
import pytest

from crossfoot.datasets.example import Example
from crossfoot.executor.interpreter import run
from crossfoot.executor.terms import program_of
from crossfoot.pipeline.records.search.asked import Asked
from crossfoot.pipeline.records.search.candidates import candidates
from crossfoot.pipeline.records.search.offering import _reviewed
from crossfoot.pipeline.records.search.searching import MOST_ROWS, search, sheets_of
from crossfoot.pipeline.records.search.sheet import outcome_of
from crossfoot.pipeline.records.search.traits import Describer
from crossfoot.question.frame import plain_frame
from crossfoot.readers.inputs import to_document
from crossfoot.training import searcher

ROWS = [
    ["Rank", "Nation", "Region", "Gold", "Silver", "Average age"],
    [1, "Norway", "North", 9, 4, 24],
    [2, "Italy", "South", 7, 6, 27],
    [3, "Sweden", "North", 5, "DNF", 22],
    [4, "Spain", "South", 5, 1, 29],
    [5, "Poland", "East", 2, 8, 31],
    [6, "Finland", "North", 1, 3, 25],
]
MEDALS = to_document(ROWS, None)


def test_a_ranked_list_is_records():
    assert to_document([[row[0], row[1], row[3]] for row in ROWS], None).tables[0].records


@pytest.mark.parametrize(
    "question",
    [
        "other than italy, which nations in the same region had more than 4 silver?",
        "what is the difference in gold between the second nation and spain or poland?",
    ],
)
def test_the_executor_gives_what_the_search_worked_out(question):
    found = list(candidates(Describer(Asked(question, sheets_of(MEDALS)[0]))))
    assert len(found) > 100
    for each in found[:: len(found) // 100]:
        trace = run(program_of(each.result.term()), MEDALS, given=())
        assert outcome_of(trace.value) == each.result.outcome, trace.text


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("which nation is listed after italy?", "Sweden"),
        ("which nation won the same number of gold medals as sweden?", "Spain"),
        ("how many more gold medals did norway win than poland?", 7),
        ("who won more gold, poland or italy?", "Italy"),
        ("which region appears the most?", "North"),
    ],
)
def test_the_likeliest_result(question, right):
    assert next(iter(search(MEDALS, question).chances)) == {right}


@pytest.mark.parametrize(
    ("question", "result", "reason"),
    [
        ("total gold in the south", 29, 'use of "south"'),
        ("total gold of those not in the south", 12, 'use of "not"'),
        ("total gold by region", 29, 'use of "region"'),
        ("total of the average age in the north", 71, "does not add up"),
        ("total silver in the north", 7, '"DNF"'),
    ],
)
def test_a_program_that_ignores_or_misuses_something_is_barred(question, result, reason):
    found = search(MEDALS, question)
    review = _reviewed(found, frozenset({result}), MEDALS, plain_frame(question), None)
    assert reason in review.objection


def test_reports_and_long_tables_are_not_searched():
    assert not search(to_document(ROWS, ["It was a good year for us."] * 5), "most gold")
    rows = [["City", "Fee"], *([f"Town {n % 7}", n % 9] for n in range(MOST_ROWS + 1))]
    assert not search(to_document(rows, None), "highest fee")


def test_the_ranker_learns_from_answers_alone():
    asked = [(f"who trails {a[1]}", b[1]) for a, b in pairwise(ROWS[1:])]
    examples = [Example("", MEDALS, question, None, answers=(a,)) for question, a in asked]
    *taught, unseen = searcher.lessons(examples)
    assert unseen.right[np.argmax(searcher.fit(taught).probabilities(unseen.slate))]
