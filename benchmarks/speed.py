"""How quick answers are, against the paper's smallest pipeline on the same pages and machine.

    python benchmarks/speed.py FINQA_DEV.json FILING.html FILING.pdf

The baseline, B, is BERT-base in torch over every row and sentence paired with the question, then
once more over three of them. Its weights are random, which does not change its time.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from reading import ledger, ten_filings

import crossfoot
from crossfoot.modeling.folder import SHIPPED, ModelFolder

PAGES = 30
EXAMPLES = Path(__file__).parents[1] / "examples"
COMMAND = [sys.executable, "-m", "crossfoot"]
QUESTIONS = [
    template.format(item)
    for item in ("net income", "total assets", "interest expense", "revenue", "income taxes")
    for template in ("What was {}?", "{} yoy growth", "By how much did {} change?")
]


def median_seconds(jobs: Iterable[Callable[[], object]]) -> float:
    times = []
    for job in jobs:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def baseline(records: list[dict]) -> float:
    import torch
    from transformers import BertConfig, BertModel

    bert, tokenizer = BertModel(BertConfig()).eval(), ModelFolder(SHIPPED).tokenizer()
    tokenizer.enable_padding()
    tokenizer.enable_truncation(512)

    @torch.inference_mode()
    def encode(question: str, texts: list[str]) -> None:
        for start in range(0, len(texts), 16):
            batch = tokenizer.encode_batch([(question, text) for text in texts[start : start + 16]])
            bert(*(torch.tensor([getattr(e, n) for e in batch]) for n in ("ids", "attention_mask")))

    def page(record: dict) -> None:
        header, *body = record["table"]
        rows = [
            " ".join(
                f"the {row[0]} of {h} is {v} ;" for h, v in zip(header[1:], row[1:], strict=False)
            )
            for row in body
        ]
        facts = rows + record["pre_text"] + record["post_text"]
        encode(record["qa"]["question"], facts)
        encode(record["qa"]["question"], [" ".join(facts[:3])])

    return median_seconds(partial(page, record) for record in records)


def process(*arguments: object, runs: int = 3) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole command, the least of several runs."""
    results = []
    for _ in range(runs):
        start = time.perf_counter()
        command = [*COMMAND, *map(str, arguments)]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert os.waitstatus_to_exitcode(status) in (0, 1), command
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        results.append((time.perf_counter() - start, megabytes))
    seconds, megabytes = map(min, zip(*results, strict=True))
    return seconds, megabytes


def growth(name: str, small: Path, large: Path, question: str) -> None:
    before, after = process("ask", small, question), process("ask", large, question, runs=1)
    print(
        f"{name}: {after[0] / before[0]:.1f} times the time, {after[1] / before[1]:.1f} the memory"
    )


def batch_speed_up(records: list[dict], folder: Path) -> float:
    rows = []
    for number, record in enumerate(records):
        table = "\n".join(f"| {' | '.join(row)} |" for row in record["table"])
        text = "\n\n".join([*record["pre_text"], table, *record["post_text"]])
        (folder / f"{number}.md").write_text(text, encoding="utf-8")
        rows.append(json.dumps({"file": f"{number}.md", "question": record["qa"]["question"]}))
    (folder / "questions.jsonl").write_text("\n".join(rows))
    batch = ("batch", folder / "questions.jsonl", "--out", folder / "answers.jsonl", "--jobs")
    return process(*batch, 1, runs=1)[0] / process(*batch, 2, runs=1)[0]


def installed_megabytes() -> float:
    """Crossfoot and all that it needs to answer."""
    files, wanted, seen = set(SHIPPED.parent.rglob("*")), ["crossfoot"], set()
    while wanted:
        package = metadata.distribution(wanted.pop())
        if package.name not in seen:
            seen.add(package.name)
            files.update(Path(file.locate()) for file in package.files or ())
            needs = map(Requirement, package.requires or ())
            wanted += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("finqa", "html", "pdf"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()

    # A child's peak memory starts from its parent's, so these come before anything is loaded.
    times, question = {}, "What was the growth of net income?"
    times["cold ask, HTML"], memory = process("ask", args.html, question)
    times["cold ask, PDF"], _ = process("ask", args.pdf, question)
    times["cold ask, small CSV"], _ = process("ask", EXAMPLES / "sales.csv", "Europe in 2023")
    print(f"peak memory on the HTML filing: {memory:.0f} MB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        growth("ten times the tables", args.html, ten_filings(args.html, folder), question)
        ledgers = ledger(10_000, folder), ledger(100_000, folder)
        growth("100,000 rows against 10,000", *ledgers, "Account 4321 in 2023")
        records = json.loads(args.finqa.read_bytes())
        print(f"batch --jobs 2 against 1: {batch_speed_up(records, folder):.2f} times as fast")

    pages = list({record["id"].rpartition("-")[0]: record for record in records}.values())[:PAGES]
    filing = crossfoot.read(args.html)
    crossfoot.ask(filing, question)
    times["a new FinQA page"] = median_seconds(
        partial(crossfoot.answer, r["table"], r["pre_text"] + r["post_text"], r["qa"]["question"])
        for r in pages
    )
    times["a further question"] = median_seconds(
        partial(crossfoot.ask, filing, q) for q in QUESTIONS
    )
    programs = (f"subtract({n}, 811), divide(#0, 811)" for n in range(3000))
    each = median_seconds(partial(crossfoot.execute, program) for program in programs)
    print(f"executor: {1 / each:,.0f} programs a second, parsing included")
    print(f"installed: {installed_megabytes():.0f} MB")
    b = baseline(pages)
    print(f"B: {b * 1000:,.0f} ms")
    for name, seconds in times.items():
        share = f"B / {b / seconds:.1f}" if seconds < b else f"{seconds / b:.2f} B"
        print(f"{name}: {seconds * 1000:,.0f} ms, {share}")


if __name__ == "__main__":
    main()
