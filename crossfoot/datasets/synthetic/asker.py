"""One question being written: it draws topics and periods, and fills a wording with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from crossfoot.datasets.synthetic import rows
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
    wordings,
)
from crossfoot.datasets.synthetic.times import COUNTS, Clock, duration
from crossfoot.datasets.synthetic.topics import (
    PRONOUNS,
    STATEMENTS,
    Members,
    Source,
    Topic,
    near_miss,
    require,
)
from crossfoot.document.model import Period
from crossfoot.question.glossary import Formula, load_glossary
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Join, Lean, Move, Test

_PHRASES = {
    "phrase_share": Join.SHARE,
    "phrase_ratio": Join.RATIO,
    "phrase_sum": Join.SUM,
    "phrase_difference": Join.DIFFERENCE,
}
_NTH = {2: "[second|second|2nd]", 3: "[third|third|3rd]", 4: "[fourth|4th]"}
_YEARLY = re.compile(r"yoy|y/y|y-o-y|year|annual|yr\b|cagr", re.IGNORECASE)
_BOTH = re.compile(r"(?<!between )\{p[01]\},? (?:and|or|\+|&|plus|vs?\.?) \{p[01]\}")
_DISPLAYS = "[|||USD |US$ |$ ][millions|millions|billions|billions|thousands][|||| of dollars]"


@dataclass(frozen=True)
class Twist:
    """What makes a question a near miss."""

    qualifier: str = ""
    """A wording around ``{x}``, with the words that the report lacks in angle brackets."""
    topic: Topic | None = None
    company: str = ""
    currency: str = ""
    years_off: int = 0
    quarter: bool = False


class Asker:
    def __init__(
        self, name: str, kind: Kind, source: Source, rng: Random, held_out: bool, twist: Twist
    ) -> None:
        self._name, self._kind, self._source, self._rng = name, kind, source, rng
        self._held_out, self._twist = held_out, twist
        lean = rng.choice((Lean.HIGH, Lean.HIGH, Lean.LOW)) if kind.polar else kind.task.lean
        self.task = kind.task._replace(lean=lean)
        self._wording = self._draw(name, lean is Lean.HIGH)
        self._terse = not self._wording.endswith(("?", "."))
        self._slots: dict[str, Marked] = {}
        self._extras: list[tuple[str, str]] = []
        self._company = twist.company or source.company()
        self.topics: list[Topic] = []
        self.group: Members | None = None
        self.periods: list[Period] = []
        self._defines: Formula | None = None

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
                rng.random() < chance and (is_amount or not wrapper == "display")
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

    def _draw(self, section: str, high: bool = True) -> str:
        return choose(self._rng.choice(wordings(section, self._held_out)), self._rng, high)

    def _cast(self) -> None:
        source, rng, cast, slots = self._source, self._rng, self._kind.cast, self._slots
        second = Role.MEASURE if self.task.across is Across.NAMED else Role.BASE
        if cast in (Cast.ROWS, Cast.BUDGET):
            slots |= rows.slots(self._name, cast, rng, self._held_out)
            self.topics.append(Topic(""))
        elif cast is Cast.QUANTITY:
            slots["x"] = self._quantity()
        elif cast is Cast.LINE and "s" not in slots_of(self._wording):
            slots["x"] = self._said(source.topic(self._name))
        elif cast is Cast.LEFT_OUT:
            slots["y"] = self._excluding(Role.BASE)
        elif cast is Cast.HEADS:
            slots["x"] = self._said(source.topic("earned"))
            staff = replace(
                source.term("employees"), name=choose("[employee|employee|head|worker|FTE]", rng)
            )
            slots["y"] = self._said(staff, Role.BASE)
        elif cast is Cast.PART:
            part, whole = source.part_and_whole()
            slots |= {"x": self._said(part, scope=Role.MEMBER if not whole.scope else Role.SCOPE)}
            slots["y"] = self._said(whole, Role.BASE, scope=None)
            if not (part.printing or part.scope) and rng.random() < 0.08:
                other = marked(source.part_and_whole()[0].name, Role.MEASURE)
                slots["x"] = joined([slots["x"], other], rng) + marked(
                    choose("[| together| combined]", rng)
                )
        elif cast in (Cast.TWO_LINES, Cast.LINES, Cast.TESTED):
            first = source.topic(self._name)
            others = [
                source.beside(first) for _ in range(1 + (cast is Cast.LINES and rng.random() < 0.3))
            ]
            require(
                len({each.name.lower() for each in (first, *others)}) > len(others),
                "one line twice",
            )
            if cast is Cast.TESTED:
                require(not first.scope, "a scope for one line alone")
            if first.scope:
                slots["s"] = marked(first.scope[0], Role.SCOPE)
                require(len(first.scope) == 1, "too long a scope")
                self._extras.append(("scoped", "tail_scope"))
            slots["x"] = self._said(first, scope=None)
            role = {Cast.LINES: Role.MEASURE, Cast.TESTED: Role.TESTED}.get(cast, second)
            said = [self._said(other, role, scope=None) for other in others]
            slots |= {"y": said[0], "t": said[0], "xs": joined([slots["x"], *said], rng)}
        else:
            self._members(cast)

    def _quantity(self) -> Marked:
        source, rng, roll = self._source, self._rng, self._rng.random()
        is_rate = self._name == "points"
        if roll < 0.13 or (is_rate and roll < 0.6):
            return self._formula(source.formula())
        if roll < 0.21 or is_rate:
            section = "phrase_share" if is_rate or roll < 0.18 else rng.choice(list(_PHRASES))
            self.task = self.task._replace(join=_PHRASES[section])
            first = source.topic("")
            first, other = (
                source.part_and_whole()
                if section == "phrase_share"
                else (first, source.beside(first))
            )
            require(not other.scope and first.name.lower() != other.name.lower(), "a shared scope")
            role = Role.MEASURE if section == "phrase_sum" else Role.BASE
            said = {"x": self._said(first, scope=Role.MEMBER), "y": self._said(other, role)}
            return fill(self._draw(section), said.__getitem__)
        if roll < 0.27:
            whole = self._excluding()
            if rng.random() < 0.5:
                self._extras.append(("leaving_out", "tail_excluding"))
                return whole
            return fill(self._draw("phrase_excluding"), (self._slots | {"x": whole}).__getitem__)
        return self._said(source.topic(self._name))

    def _formula(self, topic: Topic) -> Marked:
        rng, said = self._rng, self._said(topic)
        if rng.random() < 0.3:
            formula = load_glossary().formulas[topic.sense or ""] if rng.random() < 0.75 else None
            if not formula:
                topic = Topic(near_miss("measures", rng), None)
                self.topics.pop()
                said = self._said(topic)
            self._slots["defined"] = marked(topic.name, Role.ASIDE)
            self._defines = formula
            self._extras.append(("defined", "tail_defined"))
        return said

    def _excluding(self, role: Role = Role.MEASURE) -> Marked:
        rng = self._rng
        if rng.random() < 0.5:
            part, whole = self._source.part_and_whole()
            require(not part.scope, "a part with a scope")
        else:
            group = self._source.members()
            member, whole = rng.choice(group.members), group.measure
            part = Topic(member.scope[0], None, (), member.printing)
            self.topics.append(member)
            if whole.sense == "Revenues" and role is Role.MEASURE and rng.random() < 0.25:
                whole = self._source.term(choose("[operating margin|gross margin]", rng))
        said = self._said(whole, role)
        self.topics.reverse()
        self._slots["e"] = self._said(part, Role.EXCLUDED)
        return said

    def _members(self, cast: Cast) -> None:
        rng, slots = self._rng, self._slots
        group = self.group = self._source.members()
        some = rng.sample(list(group.members), len(group.members))
        singular, plural = group.noun.split("/")
        slots |= {"n": marked(singular, Role.NOUN), "ns": marked(plural, Role.NOUN)}
        is_main = group.measure.sense == "Revenues" or not some[0].printing
        require(is_main or not self._name.startswith("bare"), "another measure is meant")
        measure, labels = group.measure, [member.scope[0] for member in some]
        if measure.sense == "OperatingIncomeLoss" and rng.random() < 0.3 and not self.task.join:
            measure = self._source.term("operating margin")
            some = [replace(measure, scope=member.scope) for member in some]
        self.topics += some
        if self._name == "member_share":
            slots |= {
                "x": self._said(measure, Role.BASE),
                "s": marked(labels[0], Role.MEASURE, None),
            }
            return
        slots["x"] = self._said(measure)
        if cast is Cast.SOME_MEMBERS:
            listed = [marked(label, Role.MEMBER) for label in labels[: rng.choice((2, 2, 3))]]
            slots |= {"s": listed[0], "s2": marked(labels[1], Role.BASE_MEMBER)}
            slots |= {"ss": joined(listed, rng), "ss_or": joined(listed, rng, "or")}
        elif cast is not Cast.ALL_MEMBERS:
            slots["s"] = marked(labels[0], Role.SCOPE)
        elif len(labels) > 2 and rng.random() < 0.14:
            slots["e"] = marked(labels[0], Role.EXCLUDED, None)
            self._extras.append(("leaving_out", "tail_excluding"))

    def _said(
        self, topic: Topic, role: Role = Role.MEASURE, scope: Role | None = Role.SCOPE
    ) -> Marked:
        twist, is_first = self._twist, role is Role.MEASURE and "x" not in self._slots
        self.topics.append(topic)
        if is_first and twist.topic:
            topic = twist.topic
        said = marked(topic.name, Role.ASKING if topic.name in PRONOUNS else role, topic.sense)
        if is_first and twist.qualifier:
            name, parts = said, re.split("[<>]", twist.qualifier)
            said = Marked()
            for number, part in enumerate(parts):
                said += fill(part, lambda _: name, Role.SCOPE if number % 2 else Role.ASKING)
        for text in topic.scope if scope else ():
            parts_said = {"x": said, "s": marked(text, scope or Role.SCOPE), "n": marked("segment")}
            wording = "{s} {x}" if self._rng.random() < 0.4 else self._draw("phrase_scope")
            said = fill(wording, parts_said.__getitem__)
        return said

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
        if unit == "year" and len(run) > 2 and not self.task.move and rng.random() < 0.12:
            if "e" not in self._slots:
                left_out = rng.choice(run)
                self._slots["e"] = marked(
                    str(left_out.fiscal_year or left_out.year), Role.EXCLUDED, None
                )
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
