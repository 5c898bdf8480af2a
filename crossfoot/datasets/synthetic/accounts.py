"""Invented management accounts, and questions about them with the programs that are meant."""

from calendar import month_abbr, month_name
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from crossfoot.datasets.example import Example
from crossfoot.datasets.synthetic.dressing import typed
from crossfoot.datasets.synthetic.kinds import KINDS, OTHER_KINDS
from crossfoot.datasets.synthetic.ledgers import listed
from crossfoot.datasets.synthetic.marking import choose, fill, marked, slots_of, wordings
from crossfoot.executor.terms import Term, node, program_of
from crossfoot.grammar.syntax import CellRef
from crossfoot.question.frame import frame_of
from crossfoot.question.glossary import load_glossary
from crossfoot.question.roles import Role
from crossfoot.question.task import Lean
from crossfoot.readers.inputs import to_document

_ASKED: tuple[str, ...] = (
    "value",
    "value",
    "value",
    "spent",
    "over_budget",
    "variance",
    "under_variance",
)
_ASKED += ("variance_percent", "budget_used")


def questions(identifier: str, count: int, rng: Random, held_out: bool) -> Iterator[Example]:
    """About one set of accounts. A few name a line or a month that it lacks."""
    year, size = rng.randint(2015, 2030), rng.choice((4, 6, 9, 12))
    *lines, absent = rng.sample(listed("accounts"), rng.randint(4, 8))
    scenarios = rng.sample(["Actual", rng.choice(("Budget", "Budget", "Forecast"))], 2)
    plan = next(name for name in scenarios if name != "Actual")
    rows = [
        ["", *(f"{month_abbr[n]} {year}" for n in range(1, size + 1) for _ in scenarios)],
        ["Account", *scenarios * size],
        *([line, *(f"{rng.randint(900, 60_000):,}" for _ in range(2 * size))] for line in lines),
    ]
    document = replace(to_document(rows, None), name=f"accounts{rng.randrange(10**6)}.xlsx")
    for number in range(count):
        name, line, month = rng.choice(_ASKED), rng.choice(lines), rng.randint(1, size)
        kind = (KINDS | OTHER_KINDS)[name]
        is_high = not kind.polar or rng.random() < 0.6
        own = wordings(name, held_out)
        drawn = (choose(w, rng, is_high) for w in rng.sample(own, len(own)))
        slots = {"x", "b", "when", "the", "was", "co"}
        wording = next((w for w in drawn if {"x", "when"} <= slots_of(w) <= slots), None)
        if wording is None:
            continue
        quarter = rng.randint(1, size // 3)
        when, months = rng.choice(
            (
                (f"in {month_name[month]}", range(month, month + 1)),
                (f"for {month_name[month]} {year}", range(month, month + 1)),
                (f"in Q{quarter} {year}", range(3 * quarter - 2, 3 * quarter + 1)),
                ("year to date", range(1, size + 1)),
            )
        )
        scenario = plan if name == "value" and rng.random() < 0.4 else "Actual"
        subject = choose(
            f"[{{}} {plan.lower()}|{plan.lower()} for {{}}]"
            if scenario == plan
            else "[{}|{}|actual {}]",
            rng,
        )
        miss = rng.choice(("",) * 16 + ("line", "qualifier", "year"))
        said = {
            "x": marked(
                subject.format(
                    {"line": absent, "qualifier": f"{rng.choice(listed('qualifiers'))} {line}"}.get(
                        miss, line
                    ).lower()
                ),
                Role.MEASURE,
            ),
            "b": marked(plan.lower(), Role.BASE_MEMBER),
            "when": marked(f"in March {year - 2}" if miss == "year" else when, Role.PERIOD),
            "the": marked("the"),
            "was": marked("was"),
            "co": marked("we"),
        }

        def amount(scenario: str, line: str = line, months: range = months) -> Term:
            columns = (2 * n - 1 + scenarios.index(scenario) for n in months)
            cells = [CellRef(1, 2 + lines.index(line), column) for column in columns]
            return node("sum", *cells) if cells[1:] else cells[0]

        actual, planned = amount(scenario), amount(plan)
        term = {
            "over_budget": node("greater", *((actual, planned) if is_high else (planned, actual))),
            "variance": node("subtract", actual, planned),
            "under_variance": node("subtract", planned, actual),
            "variance_percent": node("divide", node("subtract", actual, planned), planned),
            "budget_used": node("divide", actual, planned),
        }.get(name, actual)
        question = fill(wording, said.__getitem__).tidied()
        task = kind.task if is_high else kind.task._replace(lean=Lean.LOW)
        frame = frame_of(question.text, question.spans(), task, load_glossary())
        program, text = None if miss else program_of(term), typed(question, rng).text
        yield Example(
            f"{identifier}-{number}", document, text, program, kind=miss or name, frame=frame
        )
