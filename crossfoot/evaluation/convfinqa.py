"""ConvFinQA: execution accuracy over all turns, each with Crossfoot's own answers before it."""

from functools import partial
from pathlib import Path

from crossfoot.datasets import finqa
from crossfoot.datasets.files import Record, layout, load
from crossfoot.datasets.tokenised import plain
from crossfoot.document.model import Document
from crossfoot.evaluation import official
from crossfoot.evaluation.case import Case, Scores
from crossfoot.evaluation.finqa import executes_to
from crossfoot.executor.trace import Trace


def cases(path: Path, limit: int | None = None) -> list[Case]:
    with layout("ConvFinQA", path):
        return [
            _case(record, page, turn)
            for record, page in finqa.pages(load(path)[:limit])
            for turn in range(len(record["annotation"]["dialogue_break"]))
        ]


def _case(record: Record, page: Document, turn: int) -> Case:
    said, name = record["annotation"], f"{record['id']}_{turn}"
    question, predict = plain(said["dialogue_break"][turn]), partial(_prediction, name, record)
    if "exe_ans_list" not in said:
        return Case(name, page, question, predict=predict, follows=turn > 0)
    answer, is_step = said["exe_ans_list"][turn], "(" in said["turn_program"][turn]
    kind = f"{'later' if turn else 'first'} turn, {'computed' if is_step else 'looked up'}"
    score = partial(_scores, answer)
    return Case(name, page, question, kind, answer, None, score, predict, follows=turn > 0)


def _scores(answer: object, trace: Trace | None) -> Scores:
    return {"execution accuracy": executes_to(trace, answer)}


def _prediction(name: str, record: Record, trace: Trace | None) -> Record:
    return {"id": name, "predicted": official.tokens(official.rewritten(trace, record["table"]))}
