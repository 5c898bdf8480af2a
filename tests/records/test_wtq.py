import crossfoot
from crossfoot.datasets import wtq
from crossfoot.evaluation.wtq import cases


def test_the_tables_that_are_measured_are_never_fitted_on(tmp_path):
    (tmp_path / "data").mkdir()
    lines = ["id\tutterance\tcontext\ttargetValue"]
    for n in range(40):
        (tmp_path / f"table{n * 37}.tsv").write_text("Team\tWins\nRed\t17\nGreen\t4\n")
        lines.append(f"q{n}\thow many wins?\ttable{n * 37}.csv\t17 wins")
    (path := tmp_path / "data/training.tsv").write_text("\n".join(lines))
    judged, measured = list(wtq.questions(path, measured=False)), cases(path)
    every = [each.id for each in (*wtq.for_searcher(path), *judged, *measured)]
    assert judged and sorted(every) == sorted(f"q{n}" for n in range(40))
    case = measured[0]
    assert case.judge(crossfoot.execute("lookup(T1!B2)", case.document))
    assert not case.judge(crossfoot.execute("lookup(T1!B3)", case.document))
