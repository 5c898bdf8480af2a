import pytest

from crossfoot.datasets import convfinqa, finqa, hitab, multihiertt, tatqa
from crossfoot.datasets.files import LEAK, DatasetError
from crossfoot.datasets.tokenised import plain, plain_rows
from crossfoot.grammar.printer import to_text
from tests.datasets import records
from tests.datasets.records import write


def programs(found):
    return [to_text(example.program).replace("T1!", "") for example in found.kept]


@pytest.mark.parametrize(
    ("tokenised", "expected"),
    [
        ("the firm 2019s margin was 5% ( 5 % ) . .", "the firm's margin was 5%."),
        ("$ -61.1 ( 61.1 )", "$(61.1)"),
        ("( 8 ) % (  % )", "(8)%"),
        ("stockholders 2019 equity in 2019 was $ .5", "stockholders' equity in 2019 was $.5"),
        (
            "2022 higher sales ; notes due 2022 were paid",
            "• higher sales; notes due 2022 were paid",
        ),
        ("injury 2013 the cost in 2013 the firm bore", "injury — the cost in 2013 the firm bore"),
        ("see 201crisk factors 201d", 'see "risk factors"'),
        ("at december 312016", "at december 31, 2016"),
    ],
)
def test_tokenising_is_undone(tokenised, expected):
    assert plain(tokenised) == expected


def test_a_cell_2014_is_a_dash_unless_it_stands_among_years():
    rows = [["", "2014", "expiry"], ["a", "2014", "n/a"], ["b", "5", "2014"], ["c", "7", "2016"]]
    assert [row[1:] for row in plain_rows(rows)[:3]] == [
        ["2014", "expiry"],
        ["—", "n/a"],
        ["5", "2014"],
    ]


def test_finqa(tmp_path):
    found = finqa.examples(write(tmp_path / "train.json", records.FINQA))
    assert programs(found) == [
        "subtract(B2, C2), divide(#0, C2)",
        "average(B2, C2, D2)",
        "divide(B3, B2), abs(#0)",
        "greater(C2, D2)",
    ]
    assert len({example.document for example in found.kept}) == 1


def test_a_training_table_that_is_also_held_out_is_dropped(tmp_path):
    train = write(tmp_path / "train.json", records.FINQA)
    dev = write(tmp_path / "dev.json", records.FINQA[:1])
    assert finqa.examples(train).dropped == {LEAK: 4}
    assert finqa.documents(train) == {}
    assert len(finqa.examples(dev).kept) == 1


def test_convfinqa_keeps_turns_that_stand_alone(tmp_path):
    turns = {
        "dialogue_break": [
            "what were net sales in 2011?",
            "and in 2010?",
            "what was the amount of net sales in 2009?",
        ],
        "turn_program": ["946", "811", "700"],
        "exe_ans_list": [946.0, 811.0, 700.0],
    }
    path = write(tmp_path / "train.json", [{**records.FINQA[0], "annotation": turns}])
    found = convfinqa.examples(path)
    assert (programs(found), found.dropped.total()) == (["lookup(B2)", "lookup(D2)"], 1)


def test_tatqa(tmp_path):
    found = tatqa.examples(write(tmp_path / "train.json", records.TATQA))
    assert programs(found) == [
        "subtract(B2, C2)",
        "subtract(B3, C3), divide(#0, C3)",
        "lookup(C2)",
        "argmax(B3, C3)",
        "count(B3, C3)",
    ]
    assert found.dropped.total() == 1


def test_multihiertt(tmp_path):
    found = multihiertt.examples(write(tmp_path / "train.json", records.MULTIHIERTT))
    assert programs(found) == ["add(B3, C3)", "argmax(B3, C3)", "lookup(C4)"]


def test_hitab(tmp_path):
    found = hitab.examples(write(tmp_path / "train_samples.jsonl", records.hitab(tmp_path)))
    assert programs(found) == ["lookup(D4)", "divide(B4, C4)", "argmax(D4, E4)"]


def test_a_hitab_table_that_dev_has_under_another_id_is_not_trained_on(tmp_path):
    asked = records.hitab(tmp_path)
    original = tmp_path / "tables" / "raw" / f"{asked[0]['table_id']}.json"
    original.with_name("copy.json").write_text(original.read_text())
    write(tmp_path / "dev_samples.jsonl", [{**asked[0], "table_id": "copy"}])
    found = hitab.examples(write(tmp_path / "train_samples.jsonl", asked))
    assert (found.kept, found.dropped) == ([], {LEAK: len(asked)})


@pytest.mark.parametrize("module", [finqa, tatqa, hitab, multihiertt, convfinqa])
@pytest.mark.parametrize("content", [None, "", "[{}]", "[1]", '{"a": 1}'])
def test_a_wrong_file_is_named(tmp_path, module, content):
    path = tmp_path / "wrong.json"
    if content is not None:
        path.write_text(content)
    with pytest.raises(DatasetError, match=r"wrong\.json"):
        module.examples(path)


@pytest.mark.parametrize(
    ("module", "file", "limit", "share"),
    [
        (finqa, "finqa/dev.json", 100, 0.95),
        (tatqa, "tatqa/tatqa_dataset_dev.json", 200, 0.65),
        (hitab, "hitab/dev_samples.jsonl", 200, 0.85),
        (multihiertt, "multihiertt/dev_tables_only.json", 50, 0.75),
    ],
)
def test_most_real_questions_are_kept_and_the_rest_counted(data, module, file, limit, share):
    found = module.examples(data / file, limit)
    assert len(found.kept) + found.dropped.total() == limit
    assert len(found.kept) >= share * limit
