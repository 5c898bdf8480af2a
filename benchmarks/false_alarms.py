"""How often the rules for declining fire on questions that have an answer.

    python benchmarks/false_alarms.py data

`data` holds the unpacked sets. Each question is reviewed with its gold program, so every alarm
counts as false, though some are faults of the gold. No model is used.
"""

import argparse
from collections import Counter
from pathlib import Path

from crossfoot.datasets import finqa, hitab, tatqa
from crossfoot.datasets.example import Example
from crossfoot.executor.interpreter import run
from crossfoot.pipeline.checks import missing, review, wants_prose
from crossfoot.pipeline.formulas import by_formula
from crossfoot.question.analysis import analyse

SETS = {
    "finqa/dev.json": finqa.examples,
    "tatqa/tatqa_dataset_dev.json": tatqa.examples,
    "hitab/dev_samples.jsonl": hitab.examples,
}


def alarms(example: Example) -> list[str]:
    assert example.program is not None
    question, document = analyse(example.question), example.document
    gold = run(example.program, document)
    worked = by_formula(question, document, lambda _: [])
    fired = {
        "missing": missing(question, document),
        "prose": wants_prose(question),
        "period": review(question, document, gold).conflict,
        "formula": worked,
        "formula unlike gold": worked and worked.run(document).value != gold.value,
    }
    return [name for name, alarm in fired.items() if alarm]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    for file, load in SETS.items():
        examples = [example for example in load(folder / file).kept if example.program]
        counts = Counter(name for example in examples for name in alarms(example))
        print(file, len(examples), "questions:", dict(counts))


if __name__ == "__main__":
    main()
