"""Every gold program of FinQA and MultiHiertt executes to its stated answer."""

import json

from crossfoot.datasets.finqa import page
from crossfoot.errors import CrossfootError
from crossfoot.pipeline.result import execute

EXCEPTIONS = {
    # The program names a row that the table has twice.
    "DISH/2014/page_64.pdf-1",
    "DISH/2014/page_64.pdf-2",
    "PNC/2013/page_158.pdf-1",
    # The stated answer counts a dash, mangled to its code point, as 2014.
    "GS/2013/page_167.pdf-1",
}


def gives(program, document, answer):
    try:
        value = execute(program, document).value
    except CrossfootError:
        return False
    return value is (answer == "yes") if isinstance(value, bool) else abs(value - answer) <= 6e-6


def test_finqa(data):
    wrong, count = set(), 0
    for split in ("train", "dev", "test"):
        for record in json.loads((data / "finqa" / f"{split}.json").read_bytes()):
            program = record["qa"]["program"]
            # Only a row name needs the page, and then only its table.
            table = record | {"pre_text": [], "post_text": []}
            document = page(table) if "table_" in program else None
            count += 1
            if not gives(program, document, record["qa"]["exe_ans"]):
                wrong.add(record["id"])
    assert count == 8281
    assert wrong <= EXCEPTIONS


def test_multihiertt(data):
    records = json.loads((data / "multihiertt" / "programs_and_answers.json").read_bytes())
    assert len(records) == 7148
    assert [each for each in records if not gives(each["program"], None, each["answer"])] == []
