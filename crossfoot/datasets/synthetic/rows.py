"""The slots of questions about make-believe records and budgets."""

from random import Random

from crossfoot.datasets.synthetic.kinds import Cast
from crossfoot.datasets.synthetic.marking import Marked, book, choose, fill, marked, wordings
from crossfoot.datasets.synthetic.topics import near_miss
from crossfoot.question.roles import Role

_FILTERS = ("",) * 6 + ("filter",) * 7 + ("filter_two",) * 2 + ("filter_either", "filter_not")
_ACCOUNTS = (
    "[marketing|payroll|travel|rent|IT|sales|revenue|utilities|total spend|salaries|R&D|net income"
    "|Facilities|Engineering|legal fees|operating expenses|software|training|cost of sales]"
)


def slots(name: str, cast: Cast, rng: Random, held_out: bool) -> dict[str, Marked]:
    if cast is Cast.BUDGET:
        singular, plural = near_miss("nouns", rng).split("/")
        return {
            "x": marked(choose(_ACCOUNTS, rng), Role.MEASURE),
            "b": marked(
                choose("[budget|budget|budget|forecast|plan|target]", rng), Role.BASE_MEMBER
            ),
            "n": marked(choose(f"[{singular}|department|account|cost centre]", rng), Role.NOUN),
            "ns": marked(choose(f"[{plural}|departments|accounts|lines]", rng), Role.NOUN),
        }
    schema = rng.choice(book("records")["schemas"])
    x, y = rng.sample(schema["numbers"], 2)
    (noun, own), *others = rng.sample(list(schema["texts"].items()), 3)
    row, rows = schema["rows"].split("/")
    found = {
        "x": marked(x, Role.MEASURE),
        "y": marked(y, Role.MEASURE),
        "t": marked(y, Role.TESTED),
        "row": marked(row, Role.ROWS),
        "rows": marked(rows, Role.ROWS),
        "n": marked(noun.split("/")[0], Role.NOUN),
        "ns": marked(noun.split("/")[1], Role.NOUN),
        "s": marked(rng.choice(others[0][1] if name == "rows_text" else own), Role.SCOPE),
        "f": _filter(others, rng, held_out),
    }
    # Where rows are only counted, nothing tells their name from any other measure's.
    if name == "rows_count":
        found |= {"row": marked(row, Role.MEASURE), "rows": marked(rows, Role.MEASURE)}
    if name == "rows_share":
        found |= {"rows": marked(rows, Role.BASE), "row": marked(row, Role.BASE)}
        found["s"] = marked(found["s"].text, Role.MEASURE)
    return found


def _filter(columns: list[tuple[str, list[str]]], rng: Random, held_out: bool) -> Marked:
    if not (section := rng.choice(_FILTERS)):
        return Marked()
    (noun, values), (_, others) = columns
    first, second = rng.sample(values, 2)
    role = Role.EXCLUDED if section == "filter_not" else Role.SCOPE
    said = {
        "s": marked(first, role),
        "s2": marked(rng.choice(others) if section == "filter_two" else second, role),
        "n": marked(noun.split("/")[0]),
        "ns": marked(noun.split("/")[1]),
    }
    return fill(
        choose(rng.choice(wordings(section, held_out)), rng), lambda n: said.get(n, Marked())
    )
