"""Seeded questions about invented records, each with the program that its writer meant.

The program is written from the meaning, and owes nothing to how the words would be linked.
"""

from calendar import month_name
from collections.abc import Callable
from random import Random

from crossfoot.datasets.example import Example, Examples
from crossfoot.datasets.synthetic import accounts
from crossfoot.datasets.synthetic.dressing import typed
from crossfoot.datasets.synthetic.kinds import KINDS, OTHER_KINDS
from crossfoot.datasets.synthetic.ledgers import (
    SIZES,
    Ledger,
    invented_budget,
    invented_ledger,
    listed,
)
from crossfoot.datasets.synthetic.marking import (
    Marked,
    book,
    choose,
    fill,
    marked,
    slots_of,
    wordings,
)
from crossfoot.datasets.synthetic.times import Unfit
from crossfoot.datasets.synthetic.topics import require
from crossfoot.executor.terms import Term, node, program_of
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Constant, Number, Text
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.records.filters import Filter, Filters, column, keeping, whole
from crossfoot.pipeline.records.nature import Nature, nature_of
from crossfoot.pipeline.records.search.searching import MOST_ROWS
from crossfoot.question.frame import frame_of
from crossfoot.question.glossary import load_glossary
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Lean, Test

EACH = 8
"""Questions for each table."""
MISSED = 0.24
"""The share of them that their table cannot answer."""
_LEDGER = {name: kind.share for name, kind in OTHER_KINDS.items() if name.startswith("rows_")}
_LEDGER |= {"value": 1.6, "from_member": 0.8, "spent": 0.3, "growth": 0.5, "change": 0.3}
_LEDGER |= {"which_member": 0.8, "which_member_ranked": 0.4, "top_members": 0.3, "breakdown": 0.4}
_LEDGER |= {"member_share": 0.4, "member_difference": 0.3, "member_exceeds": 0.3}
_LEDGER |= {"which_of_members": 0.3, "count_members": 0.2}
_BUDGET = dict.fromkeys(
    ("over_budget", "variance", "under_variance", "variance_percent", "budget_used"), 1.0
) | dict.fromkeys(("which_over_budget", "list_over_budget", "value", "which_member"), 1.0)
_FILTERS = ("",) * 5 + ("filter",) * 8 + ("filter_two",) * 2 + ("filter_either", "filter_not")
_MISSES = ("value", "value", "measure", "measure", "qualifier", "qualifier", "year")
_ONE = Constant("1")


def examples(name: str, count: int, seed: int, *, held_out: bool = False) -> Examples:
    """With `held_out`, most are in wordings that nothing trains on. Those alone are too few."""
    rng, found = Random(seed), Examples(name)
    # The judge must also see tables that are too long to be searched.
    sizes = (*SIZES, MOST_ROWS + 1) if held_out else SIZES
    while len(found.kept) < count:
        if (roll := rng.random()) > 0.9:
            room, is_new = min(EACH, count - len(found.kept)), held_out and rng.random() < 0.6
            found.kept += accounts.questions(f"{name}-{len(found.kept)}", room, rng, is_new)
            continue
        is_budget = roll < 0.08
        ledger = invented_budget(rng) if is_budget else invented_ledger(rng, sizes)
        shares, goal = _BUDGET if is_budget else _LEDGER, min(len(found.kept) + EACH, count)
        if not ledger.document.tables[0].records:
            found.dropped["the table was not read as records"] += 1
            continue
        if ledger.numbers == ["amount"]:
            shares = shares | {"value": 4, "spent": 4}
        for kind in rng.choices(list(shares), list(shares.values()), k=4 * EACH):
            if len(found.kept) < goal:
                writer = _Writer(ledger, kind, rng, held_out and rng.random() < 0.6)
                try:
                    found.kept.append(writer.example(f"{name}-{len(found.kept)}"))
                except Unfit as unfit:
                    found.dropped[str(unfit)] += 1
    return found


class _Writer:
    def __init__(self, ledger: Ledger, name: str, rng: Random, held_out: bool) -> None:
        self._ledger, self._name, self._rng, self._held_out = ledger, name, rng, held_out
        kind = (KINDS | OTHER_KINDS)[name]
        lean = rng.choice((Lean.HIGH, Lean.HIGH, Lean.LOW)) if kind.polar else kind.task.lean
        self._task, self._high = kind.task._replace(lean=lean), lean is Lean.HIGH
        self._miss = rng.choice(_MISSES) if rng.random() < MISSED else ""
        self._is_missed, self._is_budget = False, "actual" in ledger.numbers
        self._numbers = (
            ledger.numbers if self._is_budget else rng.sample(ledger.numbers, len(ledger.numbers))
        )
        self._nouns = rng.sample(list(ledger.texts), len(ledger.texts))
        self._values = rng.sample(own := ledger.texts[self._nouns[0]], len(own))
        self._rank, self._filters = rng.choice((2, 2, 3)), Filters()
        self._said: dict[str, Marked] = {}

    def example(self, identifier: str) -> Example:
        wording = self._draw(self._name, self._high)
        self._wanted = slots_of(wording)
        require(len(self._values) > 2, "too few values")
        is_grouped = self._name in KINDS and self._task.across is Across.MEMBERS
        require(self._wanted & {"n", "ns"} or not is_grouped, "it does not say by what")
        question = fill(wording, self._slot).tidied()
        # With some rows kept, nothing tells a wrong name for them from a right one.
        is_misnamed = self._name == "rows_count" and self._miss == "measure"
        require(not (is_misnamed and self._filters), "rows may go by any name")
        program = program_of(self._term())
        frame = frame_of(question.text, question.spans(), self._task, load_glossary())
        document = self._ledger.document
        try:
            require(executed(program, document, frame).value != (), "no row matches")
        except ProgramError:
            raise Unfit("the program does not run") from None
        text, kind = typed(question, self._rng).text, self._miss * self._is_missed or self._name
        return Example(
            identifier, document, text, None if self._is_missed else program, kind=kind, frame=frame
        )

    def _draw(self, section: str, high: bool = True) -> str:
        return choose(self._rng.choice(wordings(section, self._held_out)), self._rng, high)

    def _slot(self, name: str) -> Marked:
        if name not in self._said:
            self._said[name] = self._fresh(name)
        return self._said[name]

    def _fresh(self, name: str) -> Marked:
        ledger, rng, is_plural = self._ledger, self._rng, name.endswith("s")
        match name:
            case "x" if self._is_budget and self._name != "which_member":
                return self._value(self._values[0], Role.MEASURE)
            case "x" if self._numbers == ["amount"] and self._is_unnamed:
                return self._one_row()
            case "x":
                said = self._measure(self._numbers[0])
                is_scoped = self._name in ("value", "spent", "growth", "change")
                if is_scoped and "s" not in self._wanted and rng.random() < 0.85:
                    said += marked(choose("[ for | in | of ]", rng)) + self._one_row()
                return said
            case "y" | "t":
                require(len(self._numbers) > 1 or "x" not in self._wanted, "one column")
                return marked(self._numbers[-1], Role.TESTED if name == "t" else Role.MEASURE)
            case "rows" if self._name == "rows_count" and self._miss == "measure":
                self._is_missed = True
                return marked(
                    rng.choice(book("records")["schemas"])["rows"].split("/")[1], Role.ROWS
                )
            case "row" | "rows":
                return marked(ledger.row.split("/")[is_plural], Role.ROWS)
            case "n" | "ns":
                return marked(self._nouns[0].split("/")[is_plural], Role.NOUN)
            case "s" if self._name == "rows_text":
                require(ledger.names, "rows have no names")
                self._filters += (keeping(ledger.field("name"), [own := rng.choice(ledger.names)]),)
                return self._value(own)
            case "s" | "s2":
                return self._value(self._values[name == "s2"])
            case "ss_or":
                return self._slot("s") + marked(" or ") + self._slot("s2")
            case "b":
                return marked(self._numbers[1], Role.BASE_MEMBER)
            case "f":
                return self._filter()
            case "when" | "p":
                return self._when(bare=name == "p")
            case "span" | "p0" | "p1":
                require(len(ledger.years) > 1, "one year")
                old, new = ledger.years[-2:]
                return marked(
                    {"p0": f"{old}", "p1": f"{new}"}.get(name, f"from {old} to {new}"), Role.PERIOD
                )
            case "u":
                require(ledger.is_daily, "no dates")
                return marked(
                    rng.choice(("month", "quarter", "year")[: 2 + (len(ledger.years) > 1)])
                )
            case "k" | "nth":
                forms = {
                    "k": ("two", "2", "three", "3"),
                    "nth": ("second", "2nd", "third", "third"),
                }
                return marked(forms[name][2 * (self._rank - 2) + rng.randrange(2)], Role.RANK)
            case "bound":
                return self._bound()
            case "the" | "was" | "co":
                return marked(
                    choose({"the": "[the|our|]", "was": "[was|is]", "co": "we"}[name], rng)
                )
        raise Unfit(f"no {name} to fill in")

    @property
    def _is_unnamed(self) -> bool:
        """A table with one amount is asked "how much went on Travel?"."""
        is_plain = self._name in ("value", "spent", "growth", "change") and "s" not in self._wanted
        return is_plain and self._rng.random() < 0.8

    def _measure(self, name: str) -> Marked:
        rng, aliases = self._rng, book("ledgers")["aliases"].get(name)
        if self._miss == "measure":
            others = rng.choice(book("records")["schemas"])["numbers"]
            name, self._is_missed = rng.choice(others), True
            own = " ".join((*self._ledger.columns, *(aliases or ()))).lower()
            require(
                not any(word[:4] in own for word in name.lower().split()), "it is there after all"
            )
            require("amount" not in own and "value" not in own, "it may be there after all")
        elif self._miss == "qualifier":
            name, self._is_missed = f"{rng.choice(listed('qualifiers'))} {name}", True
        elif aliases and rng.random() < 0.5:
            name = rng.choice(aliases)
        elif rng.random() < 0.15 and " " in name:
            name = name.split()[-1]
            require(sum(name in own for own in self._ledger.columns) == 1, "either column")
        elif rng.random() < 0.08:
            name += choose(" [figures|levels|numbers|data|results]", rng)
        return marked(name, Role.MEASURE)

    def _value(self, value: str, role: Role = Role.SCOPE) -> Marked:
        rng = self._rng
        if self._miss == "value" and not self._is_missed:
            schema = rng.choice(book("records")["schemas"])
            value, self._is_missed = rng.choice(rng.choice(list(schema["texts"].values()))), True
            own = str((self._ledger.texts, self._ledger.columns)).lower()
            require(
                not any(word[:4] in own for word in value.lower().split()), "it is there after all"
            )
        return marked(value.lower() if rng.random() < 0.2 else value, role)

    def _one_row(self) -> Marked:
        ledger, rng = self._ledger, self._rng
        is_named = ledger.names and rng.random() < 0.5
        noun, value = (
            ("name", rng.choice(ledger.names)) if is_named else (self._nouns[0], self._values[0])
        )
        self._filters += (keeping(ledger.field(noun), [value]),)
        if is_named and rng.random() < 0.6:
            value = rng.choice(value.split())
            self._is_missed |= sum(value in name.split() for name in ledger.names) > 1
        return self._value(value)

    def _filter(self) -> Marked:
        rng, ledger, nouns = self._rng, self._ledger, self._nouns[::-1]
        if not (section := rng.choice(_FILTERS)):
            return Marked()
        own = rng.sample(ledger.texts[nouns[0]], len(ledger.texts[nouns[0]]))
        require(
            len(own) > 1 and (section != "filter_two" or nouns[2:] or "n" not in self._wanted),
            "too few values",
        )
        operation = "drop" if section == "filter_not" else "keep"
        self._filters += (
            keeping(ledger.field(nouns[0]), own[: 1 + (section == "filter_either")], operation),
        )
        if section == "filter_two":
            own[1] = rng.choice(ledger.texts[nouns[1]])
            self._filters += (keeping(ledger.field(nouns[1]), own[1:2]),)
        role = Role.EXCLUDED if section == "filter_not" else Role.SCOPE
        said = dict(zip(("n", "ns"), map(marked, nouns[0].split("/")), strict=True))
        return fill(self._draw(section), lambda n: said.get(n) or self._value(own[n == "s2"], role))

    def _when(self, *, bare: bool) -> Marked:
        ledger, rng = self._ledger, self._rng
        if self._task.move:
            require(len(ledger.years) > 1, "one year")
            return marked("in " * (not bare) + str(ledger.years[-1]), Role.PERIOD)
        if not (ledger.years and (bare or rng.random() < 0.5)):
            require(not bare, "no dates")
            return Marked()
        year = rng.choice(ledger.years)
        said = written = str(year)
        if ledger.is_daily and (roll := rng.random()) < 0.5 and "u" not in self._wanted:
            month, quarter = rng.randint(1, 12), rng.randint(1, 4)
            said = f"{month_name[month]} {year}" if roll < 0.3 else f"Q{quarter} {year}"
            written = said
        self._filters += (self._dated(written),)
        if self._miss == "year":
            said, self._is_missed = said.replace(str(year), str(ledger.years[0] - 2)), True
        return marked(choose("[in |in |for |during ]", rng) * (not bare) + said, Role.PERIOD)

    def _dated(self, period: str) -> Filter:
        if self._ledger.is_daily:
            return Filter(self._ledger.field("date"), "during", (Text(period),))
        return Filter(self._ledger.field("year"), "keep", (Number(period),))

    def _bound(self) -> Marked:
        rng, is_grouped = self._rng, self._name == "count_members"
        field = self._ledger.field(self._numbers[0 if is_grouped else -1])
        value = field.amounts.value(rng.randrange(len(field.texts))) or 1
        figure = f"{float(f'{float(value) * (1 + 2 * is_grouped):.2g}'):.0f}"
        is_strict, is_high = rng.random() < 0.7, rng.random() < 0.65
        test, lean = Test.BEYOND if is_strict else Test.REACHES, Lean.HIGH if is_high else Lean.LOW
        self._task = self._task._replace(test=test, lean=lean)
        operation = (("at_most", "at_least"), ("below", "above"))[is_strict][is_high]
        self._test = Filter(field, operation, (Number(figure),))
        self._filters += (self._test,) * (not is_grouped)
        wording = self._draw("bound_strict" if is_strict else "bound_inclusive", is_high)
        return fill(wording, lambda _: marked(figure, Role.FIGURE))

    def _term(self) -> Term:
        ledger, name, high, filters = self._ledger, self._name, self._high, self._filters
        x, y = ledger.field(self._numbers[0]), ledger.field(self._numbers[-1])
        key, end = ledger.field(self._nouns[0]), "max" if high else "min"
        lead, rank = "top" if high else "bottom", Constant(str(self._rank))
        adds = nature_of(x) is Nature.FLOW

        def total(*more: Filter) -> Term:
            return node("sum" if adds else "only", column(x, (*filters, *more)))

        def of(n: int) -> Filter:
            return keeping(key, [self._values[n]])

        def by(operation: str = "sum_by", keys: Term | None = None) -> Term:
            require(adds or operation != "sum_by", "it does not add up")
            return node(operation, column(x, filters), keys or whole(key))

        def by_period() -> Term:
            return by(keys=node("periods", whole(ledger.field("date")), Text(self._said["u"].text)))

        def change() -> Term:
            new, old = (total(self._dated(str(year))) for year in ledger.years[:-3:-1])
            difference = node("subtract", new, old)
            return node("divide", difference, old) if name == "growth" else difference

        def which() -> Term:
            if "n" in self._said or "ns" in self._said:
                if adds:
                    return node(f"arg{end}", by())
                return node("only", node("where", whole(key), node(lead, column(x, filters), _ONE)))
            require(ledger.names, "rows have no names")
            winner = node(lead, column(x, filters), _ONE)
            return node("only", node("where", whole(ledger.field("name")), winner))

        planned = node("sum", column(y, (of(0),)))
        over = (
            node("subtract", by(), node("sum_by", whole(y), whole(key)))
            if self._is_budget
            else planned
        )
        counts, rows = node("count_by", column(key, filters)), column(key, filters)
        variance = node("subtract", total(of(0)), planned)
        terms: dict[str, Callable[[], Term]] = {
            "value": lambda: total(*[of(0)] * (self._is_budget or "s" in self._said)),
            "spent": lambda: total(*[of(0)] * ("s" in self._said)),
            "from_member": lambda: total(of(0)),
            "rows_total": total,
            "rows_total_where": total,
            "rows_average": lambda: node("average", column(x, filters)),
            "rows_average_where": lambda: node("average", column(x, filters)),
            "rows_median": lambda: node("median", column(x, filters)),
            "rows_extreme": lambda: node(end, column(x, filters)),
            "rows_count": lambda: node("count", rows),
            "rows_count_where": lambda: node("count", rows),
            "rows_share": lambda: node(
                "divide", node("count", column(key, (of(0),))), node("count", rows)
            ),
            "rows_distinct": lambda: node("count", node("distinct", rows)),
            "rows_mode": lambda: node(f"arg{end}", counts),
            "rows_top_count": lambda: node("labels", node(lead, counts, rank)),
            "rows_count_by": lambda: counts,
            "rows_average_by": lambda: by("average_by"),
            "rows_which_average": lambda: node(f"arg{end}", by("average_by")),
            "rows_which": which,
            "rows_of_winner": lambda: node(
                "only", node("where", whole(x), node(lead, whole(y), _ONE))
            ),
            "rows_which_period": lambda: node(f"arg{end}", by_period()),
            "rows_by_period": by_period,
            "rows_product": lambda: node(
                "sum", node("multiply", column(x, filters), column(y, filters))
            ),
            "rows_text": lambda: node("only", rows),
            "growth": change,
            "change": change,
            "which_member": lambda: node(f"arg{end}", by()),
            "which_member_ranked": lambda: node(
                "arglargest" if high else "argsmallest", by(), rank
            ),
            "top_members": lambda: node("labels", node(lead, by(), rank)),
            "breakdown": by,
            "member_share": lambda: node("divide", total(of(0)), total()),
            "member_difference": lambda: node("subtract", total(of(0)), total(of(1))),
            "member_exceeds": lambda: node("greater", total(of(not high)), total(of(high))),
            "which_of_members": lambda: node(
                f"arg{end}", node("keep", by(), *map(Text, self._values[:2]))
            ),
            "count_members": lambda: node(
                "count", node(self._test.operation, by(), *self._test.operands)
            ),
            "over_budget": lambda: node("greater", *[total(of(0)), planned][:: 1 if high else -1]),
            "variance": lambda: variance,
            "under_variance": lambda: node("subtract", planned, total(of(0))),
            "variance_percent": lambda: node("divide", variance, planned),
            "budget_used": lambda: node("divide", total(of(0)), planned),
            "which_over_budget": lambda: node(f"arg{end}", over),
            "list_over_budget": lambda: node(
                "labels", node("above" if high else "below", over, Constant("0"))
            ),
        }
        return terms[name]()
