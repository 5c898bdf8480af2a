"""ConvFinQA (Chen et al. 2022): conversations over FinQA's pages.

Only turns that need no earlier turn are used. They bring the plain look-ups that FinQA lacks.
"""

import re
from functools import partial
from pathlib import Path

from crossfoot.datasets import finqa
from crossfoot.datasets.binding import bind
from crossfoot.datasets.example import Example, Examples, UnusableError
from crossfoot.datasets.files import LEAK, HeldOut, Record, layout, load
from crossfoot.datasets.gold import gold_term
from crossfoot.datasets.tokenised import plain
from crossfoot.document.model import Document

_REFERS_BACK = re.compile(
    r"^(?:and|so|now|then|what about|how about)\b|\b(?:it|its|that|this|these|those|they|them|then|"
    r"same|also|again|previous|prior|before|next|subsequent|following|the (?:value|amount) in)\b"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CONVERSION = re.compile(r"(?:multiply|divide)\([^,]+, const_1000+\)")
_FEWEST_WORDS = 8


def examples(path: Path, limit: int | None = None) -> Examples:
    found = Examples("convfinqa")
    with layout("ConvFinQA", path):
        same_split_of_finqa = path.resolve().parent.parent / "finqa" / path.name
        held_out = [HeldOut(file, finqa.tables) for file in (path, same_split_of_finqa)]
        seen = set()
        for record, document in finqa.pages(load(path)[:limit]):
            for turn, question in enumerate(record["annotation"]["dialogue_break"]):
                if any(record["table"] in tables for tables in held_out):
                    found.dropped[LEAK] += 1
                elif (document, question) in seen:
                    found.dropped["a repeated question"] += 1
                else:
                    seen.add((document, question))
                    found.attempt(_example, record, document, turn)
    return found


def _example(record: Record, document: Document, turn: int) -> Example:
    turns = record["annotation"]
    question, program = plain(turns["dialogue_break"][turn]), turns["turn_program"][turn]
    is_lookup = "(" not in program
    if turn and not (is_lookup and _stands_alone(question)):
        raise UnusableError("the turn depends on earlier ones")
    if _CONVERSION.fullmatch(program):
        raise UnusableError("the turn only converts a scale for a later one")
    if is_lookup:
        program = f"add({program}, const_0)"
    rows = partial(finqa.row_cells, record, document)
    gold = gold_term(program, turns["exe_ans_list"][turn], document, rows)
    return bind(f"{record['id']}:{turn}", document, question, gold)


def _stands_alone(question: str) -> bool:
    long_enough = len(question.split()) >= _FEWEST_WORDS
    return long_enough and bool(_YEAR.search(question)) and not _REFERS_BACK.search(question)
