"""Who is in a question: the lines, members and formulas that its kind calls for, in words."""

import re
from dataclasses import dataclass, replace
from random import Random

from crossfoot.datasets.synthetic import rows
from crossfoot.datasets.synthetic.kinds import Cast, Kind
from crossfoot.datasets.synthetic.marking import (
    Marked,
    choose,
    fill,
    joined,
    marked,
    slots_of,
    wordings,
)
from crossfoot.datasets.synthetic.topics import (
    PRONOUNS,
    Members,
    Source,
    Topic,
    near_miss,
    require,
)
from crossfoot.question.glossary import Formula, load_glossary
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Join, Lean, Move

_IN_PERCENT = re.compile("percent|%|pct")
_PHRASES = {
    "phrase_share": Join.SHARE,
    "phrase_ratio": Join.RATIO,
    "phrase_sum": Join.SUM,
    "phrase_difference": Join.DIFFERENCE,
}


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


class Casting:
    def __init__(
        self, name: str, kind: Kind, source: Source, rng: Random, held_out: bool, twist: Twist
    ) -> None:
        self._name, self._kind, self._source, self._rng = name, kind, source, rng
        self._held_out, self._twist = held_out, twist
        lean = rng.choice((Lean.HIGH, Lean.HIGH, Lean.LOW)) if kind.polar else kind.task.lean
        self.task = kind.task._replace(lean=lean)
        self._wording = self._draw(name, lean is Lean.HIGH)
        self._slots: dict[str, Marked] = {}
        self._extras: list[tuple[str, str]] = []
        """The sections of wordings to put around the question, or else at its end."""
        self._defines: Formula | None = None
        self.topics: list[Topic] = []
        self.group: Members | None = None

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
        if self.task.move is Move.GROWTH and not _IN_PERCENT.search(self._wording):
            roll = max(roll, 0.24)  # A margin's "growth" may be in points.
        if roll < 0.15 or (is_rate and roll < 0.6):
            return self._formula(source.formula())
        if roll < 0.24 or is_rate:
            section = "phrase_share" if is_rate or roll < 0.205 else rng.choice(list(_PHRASES))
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
        if roll < 0.34:
            whole = self._excluding()
            if rng.random() < 0.5:
                self._extras.append(("leaving_out", "tail_excluding"))
                return whole
            return fill(self._draw("phrase_excluding"), (self._slots | {"x": whole}).__getitem__)
        return self._said(source.topic(self._name))

    def _formula(self, topic: Topic) -> Marked:
        rng, said = self._rng, self._said(topic)
        if rng.random() < 0.4:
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
        is_named = slots_of(self._wording) & {"n", "ns"} or cast is not Cast.ALL_MEMBERS
        require(is_named or group.is_alone, "another list may be meant")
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
