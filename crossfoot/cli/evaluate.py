"""crossfoot eval"""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rich.progress import track
from rich.text import Text

import crossfoot
from crossfoot.cli.exits import Exit
from crossfoot.cli.options import add_overwrite_option, positive_integer
from crossfoot.cli.screen import Screen
from crossfoot.destination import Destination
from crossfoot.errors import CrossfootError
from crossfoot.explain.words import printable

if TYPE_CHECKING:
    from crossfoot.evaluation.case import Case
    from crossfoot.evaluation.report import Outcome

_SETS = ("questions", "finqa", "convfinqa", "tatqa", "hitab", "multihiertt", "wtq")

Each = TypeVar("Each")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("set", choices=_SETS, metavar="SET", help=", ".join(_SETS))
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="in the set's layout; labels optional"
    )
    parser.add_argument(
        "--predictions", type=Path, metavar="OUT", help="write the set's prediction file"
    )
    add_overwrite_option(parser)
    parser.add_argument(
        "--model", type=Path, metavar="FOLDER", help="a model that `crossfoot train` exported"
    )
    parser.add_argument(
        "--limit", type=positive_integer, metavar="N", help="only the first N questions"
    )
    parser.add_argument(
        "--raw", action="store_true", help="FinQA only: leave its text tokenised, as published"
    )
    parser.add_argument(
        "--reports", type=Path, metavar="FOLDER", help="questions only: where their files are"
    )
    parser.add_argument("--misses", action="store_true", help="list each wrong answer")
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")


def run(args: argparse.Namespace) -> int:
    _check_options(args)
    (_score_questions if args.set == "questions" else _score_set)(args)
    return Exit.OK


def _score_questions(args: argparse.Namespace) -> None:
    from crossfoot.evaluation import questions

    cases = [case for file in args.files for case in questions.cases(file)][: args.limit]
    if not cases:
        raise CrossfootError(f"{args.files[0]} has no questions; check the file")
    found = list(_tracked(questions.results(cases, args.reports, args.model), len(cases)))
    _print(args, questions.summary(found), (questions.miss(r) for r in found if r.is_miss))


def _score_set(args: argparse.Namespace) -> None:
    from crossfoot.evaluation.report import miss, outcome, summary

    cases = _cases(args)
    outcomes: list[Outcome] = []
    for case in _tracked(cases, len(cases)):
        after = outcomes[-1].answer if case.follows else None
        answer = crossfoot.ask(
            case.document, case.question, after=after, min_confidence=0, model=args.model
        )
        outcomes.append(outcome(case, answer, every_recall=args.set == "finqa"))
    _print(args, summary(outcomes), (miss(each) for each in outcomes if each.cause))
    if args.predictions:
        _write_predictions(_predictions(args), outcomes, by_id=args.set == "tatqa")


def _tracked(each: Iterable[Each], count: int) -> Iterable[Each]:
    errors = Screen(stderr=True)
    hidden = not errors.is_terminal
    return track(each, "Answering", count, console=errors, transient=True, disable=hidden)


def _print(args: argparse.Namespace, scores: dict[str, Any], misses: Iterable[object]) -> None:
    if args.misses:
        scores["misses"] = list(misses)
    if args.json:
        print(json.dumps(scores))
    else:
        Screen().show(Text(printable(line)) for line in _lines(scores))


def _check_options(args: argparse.Namespace) -> None:
    """Before any question is answered, since a whole set takes minutes."""
    if args.raw and args.set != "finqa":
        raise CrossfootError("only FinQA's text is tokenised; leave out --raw")
    if args.reports and args.set != "questions":
        raise CrossfootError("a public set holds its own pages; leave out --reports")
    if args.predictions and args.set == "questions":
        raise CrossfootError("to write the answers to your own questions, use `crossfoot batch`")
    if args.predictions:
        _predictions(args).check(args.files)


def _predictions(args: argparse.Namespace) -> Destination:
    return Destination(args.predictions, "prediction file", args.overwrite)


def _cases(args: argparse.Namespace) -> list["Case"]:
    read = import_module(f"crossfoot.evaluation.{args.set}").cases
    options = {"raw": True} if args.raw else {}
    cases = [case for file in args.files for case in read(file, args.limit, **options)]
    if not cases:
        raise CrossfootError(f"{args.files[0]} has no questions; check the file")
    return cases[: args.limit]


def _write_predictions(out: Destination, outcomes: Sequence["Outcome"], by_id: bool) -> None:
    from crossfoot.evaluation.case import best_guess

    entries = [(each.case.id, each.case.predict(best_guess(each.answer))) for each in outcomes]
    content = dict(entries) if by_id else [entry for _, entry in entries]
    out.write_text(json.dumps(content, indent=1) + "\n")


def _lines(scores: dict[str, Any]) -> Iterator[str]:
    for wrong in scores.get("misses", ()):
        yield from (f"{key:>12}  {value}" for key, value in wrong.items() if value is not None)
        yield ""
    yield f"{scores['questions']:,} questions answered, {scores['scored']:,} scored"
    for heading, key in (("Metrics", "metrics"), ("By kind of question", "kinds")):
        yield from ("", heading) if scores[key] else ()
        for name, mean in scores[key].items():
            yield f"  {name:<26}{mean['score']:6.2f}  of {mean['questions']:,}"
    yield from ("", "Errors by cause") if scores["errors"] else ()
    for name, count in scores["errors"].items():
        yield f"  {name:<26}{count:6,}"
