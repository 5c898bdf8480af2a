"""One question being written: it draws periods for its cast, and fills a wording with both."""

import re
from collections.abc import Sequence
from random import Random

from crossfoot.datasets.synthetic.casting import Casting, Twist
from crossfoot.datasets.synthetic.definitions import Speller
from crossfoot.datasets.synthetic.dressing import Dresser
from crossfoot.datasets.synthetic.figures import stated
from crossfoot.datasets.synthetic.kinds import Cast, Kind
from crossfoot.datasets.synthetic.marking import (
    Marked,
    book,
    choose,
    fill,
    joined,
    marked,
    slots_of,
)
from crossfoot.datasets.synthetic.times import COUNTS, Clock, duration
from crossfoot.datasets.synthetic.topics import (
    STATEMENTS,
    Source,
    Topic,
    near_miss,
    require,
)
from crossfoot.document.model import Period
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Lean, Move, Test

_NTH = {2: "[second|second|2nd]", 3: "[third|third|3rd]", 4: "[fourth|4th]"}
_YEARLY = re.compile(r"yoy|y/y|y-o-y|year|annual|yr\b|cagr", re.IGNORECASE)
_BOTH = re.compile(r"(?<!between )\{p[01]\},? (?:and|or|\+|&|plus|vs?\.?) \{p[01]\}")
_DISPLAYS = "[|||USD |US$ |$ ][millions|millions|billions|billions|thousands][|||| of dollars]"


class Asker(Casting):
    def __init__(
        self, name: str, kind: Kind, source: Source, rng: Random, held_out: bool, twist: Twist
    ) -> None:
        super().__init__(name, kind, source, rng, held_out, twist)
        self._terse = not self._wording.endswith(("?", "."))
        self._company = twist.company or source.company()
        self.periods: list[Period] = []

    def question(self) -> Marked:
        self._cast()
        self._time()
        rng, dresser = self._rng, Dresser(self._rng, self._held_out, self._slot)
        question = fill(self._wording, self._slot).tidied()
        has_company = any(role is Role.COMPANY for role, _ in question.marks)
        is_long = rng.random() < 0.1
        extras = [
            (0.5 if is_long else 0.03, "statement", "tail_statement"),
            (0.5 if is_long else 0.04, "display", "tail_display"),
            (0 if has_company else 0.5 if is_long else 0.04, "company", "tail_company"),
            (0.5 if is_long else 0.03, "instruction", ""),
            (0.4 if is_long else 0.01, "role", ""),
            (0.08, "courtesy", "tail_courtesy"),
        ]
        forced = {
            "display": self._twist.currency,
            "company": self._twist.company and not has_company,
        }
        for chance, wrapper, tail in extras:
            is_amount = self.task.answer is Answer.NUMBER and self._kind.cast is not Cast.ROWS
            if forced.get(wrapper) or (
                rng.random() < chance and (is_amount or wrapper != "display")
            ):
                self._extras.append((wrapper, tail))
        is_bare = True
        for wrapper, tail in self._extras:
            before, question = (
                question,
                dresser.wrapped(question, wrapper, tail * (is_bare or not wrapper)).tidied(),
            )
            is_bare = (
                is_bare
                and question.text.startswith(before.text[:-1])
                and "." not in question.text[:-1]
            )
        return question

    def _time(self) -> None:
        rng, wanted, twist = self._rng, slots_of(self._wording), self._twist
        clock = self._source.clock(self.topics[0], self._terse)
        if twist.years_off or twist.quarter:
            clock = clock.missing(twist.years_off)
        times: dict[str, str] = {}
        if not clock.periods:
            require(
                not wanted & {"span", "run", "p0", "u", "us"} and not self.task.move, "no period"
            )
        elif self.task.across is Across.PERIODS or "run" in wanted:
            times = self._run(clock, wanted)
        elif self.task.move or wanted & {"span", "p0"}:
            old, new = self.periods = clock.pair(self.task.move is Move.COMPOUND)
            is_yearly = _YEARLY.search(self._wording) and self.task.move is not Move.COMPOUND
            require(clock.a_year_apart(old, new) or not is_yearly, "not a year apart")
            times = dict(zip(("p0", "p1"), clock.names([old, new]), strict=True))
            times |= {"span": clock.span(old, new), "p": times["p1"]}
            times["pa"], times["pb"] = rng.sample([times["p0"], times["p1"]], 2)
        else:
            self.periods = [clock.one()]
            if wanted & {"when", "p"}:
                preposition, times["p"] = clock.when(self.periods[0], implicit=True)
                times["when"] = f"{preposition} {times['p']}"
                if (
                    re.search(r"\d{4}", times["p"])
                    and "e" not in self._slots
                    and rng.random() < 0.012
                ):
                    other = self.periods[0].year + rng.choice((-2, -1, 1))
                    self._slots["e"] = marked(str(other), Role.EXCLUDED, None)
                    self._extras.append(("", "tail_not_period"))
            else:
                self.periods = []
        for name in wanted & {"when", "p", "span", "run", "p0", "p1", "pa", "pb"}:
            role = Role.BASE_PERIOD if name == "pb" else Role.PERIOD
            self._slots[name] = marked(times.get(name, ""), role)

    def _run(self, clock: Clock, wanted: set[str]) -> dict[str, str]:
        rng, is_two = self._rng, bool(_BOTH.search(self._wording))
        least = 3 if self.task.move or "nth" in wanted else 2
        run = clock.stretch(least, 2 if is_two else None, whole=not wanted & {"run", "p0"})
        unit = clock.unit(run)
        require(unit == "year" or not _YEARLY.search(self._wording), "not yearly")
        self.periods = [run[0], run[-1]] if self.task.move is Move.COMPOUND else run
        self._slots |= {"u": marked(unit), "us": marked(f"{unit}s")}
        count = len(run) - bool(self.task.move)
        self._slots["k"] = marked(choose(f"[{count}|{COUNTS[min(count, 10)]}]", rng))
        can_omit = unit == "year" and len(run) > 2 and not self.task.move
        if can_omit and "e" not in self._slots and rng.random() < 0.35:
            left_out = rng.choice(run)
            year = str(left_out.fiscal_year or left_out.year)
            self._slots["e"] = marked(year, Role.EXCLUDED, None)
            self._extras.append(("leaving_out", "tail_excluding"))
        first, *_, last = clock.names(run)
        return {"run": clock.run(run, ranged=bool(self.task.move)), "p0": first, "p1": last}

    def _slot(self, name: str) -> Marked:
        rng, slots = self._rng, self._slots
        if name == "x" and "defined" in slots and "asked" in slots:
            return slots["defined"]
        if name == "x":
            slots["asked"] = slots["x"]
        if name in slots:
            return slots[name]
        company = marked(self._company, Role.COMPANY)
        is_named = self._twist.company or rng.random() < 0.25
        match name:
            case "name":
                return company
            case "co":
                return (
                    company
                    if is_named
                    else marked(choose("[the company|the company|they|we|it]", rng))
                )
            case "the":
                return (
                    company + marked("'s")
                    if is_named
                    else marked(choose("[the|the|the|||the company's|our]", rng))
                )
            case "was":
                plural = re.search(r"[^s]s$", slots.get("x", Marked()).text)
                return marked(
                    choose("[were|were|were|was|is|are]" if plural else "[was|was|was|is]", rng)
                )
            case "k":
                return marked(
                    choose(
                        "[two|2|three|3|3|5|five]"
                        if not self.topics[0].printing
                        else "[two|2|three|3]",
                        rng,
                    ),
                    Role.RANK,
                )
            case "nth":
                return marked(choose(_NTH[rng.choice((2, 2, 2, 3, 3, 4))], rng), Role.RANK)
            case "v" | "v2":
                return marked(stated(self._tested(), self.task, rng, name == "v2"), Role.FIGURE)
            case "bound":
                return self._bound()
            case "def":
                year = max(
                    (p.fiscal_year or p.year for p in self.periods if duration(p) == 12),
                    default=None,
                )
                speller = Speller(self._source, rng, year if len(self.periods) == 1 else None)
                spelled = speller.spelled(self._defines)
                self.topics += speller.topics
                return spelled
            case "st":
                kinds = dict.fromkeys(
                    self._source.statement(t) for t in self.topics[:1] + self.topics[-1:]
                )
                listed = book("names")["near_misses"]["statements"]
                said = [
                    marked(choose(rng.choice(listed[key]), rng), Role.STATEMENT, str(kind))
                    for key, kind in STATEMENTS.items()
                    if kind in kinds
                ]
                require(said, "in no statement")
                return joined(said, rng, choose("[and|and the]", rng))
            case "d":
                shown = choose(f"[{_DISPLAYS}|{_DISPLAYS}|$m|$bn|$mm|USD|dollars]", rng)
                return marked(self._twist.currency or shown, Role.UNIT)
        return marked(near_miss("members", rng), Role.SCOPE)

    def _tested(self) -> Sequence[Topic]:
        if self.group:
            return self.group.members
        return self.topics[-1:] if self._kind.cast is Cast.TESTED else self.topics[:1]

    def _bound(self) -> Marked:
        rng = self._rng
        is_negated = self._name == "which_members_not"
        test = rng.choice(
            (Test.BEYOND,) * 5 + (Test.REACHES,) * 2 + (Test.BETWEEN,) * (not is_negated)
        )
        is_high = test is Test.BETWEEN or rng.random() < 0.65
        section = {Test.BEYOND: "strict", Test.REACHES: "inclusive", Test.BETWEEN: "between"}[test]
        if is_negated:
            test = Test.REACHES if test is Test.BEYOND else Test.BEYOND
        lean = Lean.HIGH if is_high != is_negated else Lean.LOW
        self.task = self.task._replace(test=test, lean=lean)
        return fill(self._draw(f"bound_{section}", is_high), self._slot)
