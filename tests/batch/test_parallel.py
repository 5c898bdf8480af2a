"""The shipped model gives the same answers in threads, in processes and on a cluster."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pexpect
import pytest

import crossfoot
from crossfoot.cli import main
from crossfoot.cli.workers import worker_pool

REGIONS = ("North America", "Europe", "Asia Pacific", "Latin America")
QUESTIONS = [
    f"What {what} in {region} in {year}?"
    for what in ("were sales", "was the growth of sales", "was the change in sales")
    for region in REGIONS
    for year in (2023, 2024)
]


@pytest.fixture(scope="module")
def expected():
    sales = crossfoot.read(Path(__file__).parents[2] / "examples" / "sales.csv")
    return [crossfoot.ask(sales, question, min_confidence=0).to_dict() for question in QUESTIONS]


def test_answer_gives_identical_results_from_eight_threads(expected):
    table, shared, start = Path("sales.csv"), crossfoot.read("sales.csv"), Barrier(8)

    def work(thread):
        start.wait()
        return [
            crossfoot.answer(table, None, QUESTIONS[0], min_confidence=0).to_dict(),
            crossfoot.answer(table, None, QUESTIONS[8 + thread], min_confidence=0).to_dict(),
            crossfoot.ask(shared, QUESTIONS[16 + thread], min_confidence=0).to_dict(),
        ]

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(work, range(8)))
    assert results == [[expected[0], expected[8 + n], expected[16 + n]] for n in range(8)]


def test_a_killed_batch_resumes_with_no_row_lost_or_doubled(expected, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    # A pipe that nobody writes to holds the first run short of its end, however fast it is.
    os.mkfifo("late.csv")
    rows = [*(f"sales.csv,{question}" for question in QUESTIONS), f"late.csv,{QUESTIONS[0]}"]
    Path("q.csv").write_text("\n".join(["file,question", *rows]))
    arguments = ["batch", "q.csv", "--out", "a.jsonl", "--min-confidence", "0"]
    first = pexpect.spawn(
        sys.executable, ["-m", "crossfoot", *arguments, "--jobs", "2"], timeout=300
    )
    first.expect(re.compile(rb"[1-9]\d%"))
    first.kill(9)
    first.expect(pexpect.EOF)
    first.close()
    assert first.signalstatus == 9 and not Path("a.jsonl").exists()

    os.remove("late.csv")
    asked, ask = [], crossfoot.ask
    monkeypatch.setitem(vars(crossfoot), "ask", lambda *a, **k: asked.append(a) or ask(*a, **k))
    assert main(arguments) == 1
    *answers, late = map(json.loads, Path("a.jsonl").read_text().splitlines())
    assert [{key: row[key] for key in expected[0]} for row in answers] == expected
    assert [row["row"] for row in (*answers, late)] == list(range(1, 26))
    assert late["status"] == "error" and len(asked) < len(QUESTIONS)


def test_workers_leave_when_their_parent_is_killed():
    program = (
        "import os; from crossfoot.cli.workers import worker_pool\n"
        "with worker_pool(1) as pool: pool.submit(os.getpid).result(); os.kill(os.getpid(), 9)"
    )
    # The output ends only when every process that shares it has.
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120).returncode
        == -9
    )


def test_each_worker_has_one_thread():
    with worker_pool(1) as pool:
        assert pool.submit(os.getenv, "CROSSFOOT_THREADS").result() == "1"


def test_a_dask_cluster_gives_the_same_answers(expected):
    from distributed import Client, LocalCluster

    pairs = [("sales.csv", question) for question in QUESTIONS[:8]]
    with (
        LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        records = crossfoot.ask_many(pairs, executor=client.get_executor(), min_confidence=0)
        checks = crossfoot.check_many(["sales.csv"], executor=client.get_executor())
    assert records == expected[:8]
    assert checks == crossfoot.check_many(["sales.csv"]) and checks[0]["checked"]


def test_an_answer_does_not_depend_on_how_many_threads_numpy_has():
    program = (
        "import crossfoot\n"
        f"print(crossfoot.ask(crossfoot.read('sales.csv'), {QUESTIONS[0]!r}).to_dict())"
    )
    one, several = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"OPENBLAS_NUM_THREADS": threads}
        )
        for threads in "14"
    )
    assert one == several and b"8940" in one
