"""One example about one report: its question, its program, and what the retriever must find."""

from collections.abc import Iterator, Sequence
from random import Random

from crossfoot.datasets.example import Example, LookUp
from crossfoot.datasets.printings import places_of, printings_of, twins_of
from crossfoot.datasets.synthetic.answers import Meant, composed
from crossfoot.datasets.synthetic.asker import Asker
from crossfoot.datasets.synthetic.casting import Twist
from crossfoot.datasets.synthetic.dressing import typed
from crossfoot.datasets.synthetic.kinds import KINDS
from crossfoot.datasets.synthetic.misses import MISSES, Misser
from crossfoot.datasets.synthetic.page import Page
from crossfoot.datasets.synthetic.times import Unfit
from crossfoot.datasets.synthetic.topics import require
from crossfoot.executor.terms import Term, leaves
from crossfoot.facts.build import without_tags
from crossfoot.facts.model import Printing
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Program, Reference
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.lines import place_of, series_of
from crossfoot.question.frame import Frame, Subject, frame_of
from crossfoot.question.glossary import load_glossary

UNTAGGED = 0.65
"""The share of a filing's questions that are asked of it with its tags taken out."""
UNPARTED = 0.25
"""The share of look-ups whose scope is run into their name, as a frame may have it."""
_MISSED_KINDS = ("value",) * 8 + ("growth", "growth", "change", "share", "period_average", "moved")


class Writer:
    def __init__(self, page: Page, rng: Random, held_out: bool) -> None:
        self._page, self._rng, self._held_out = page, rng, held_out
        self._misser, self._tagged = Misser(page, rng), page.document
        self._untagged = without_tags(page.document) if page.document.tags else page.document

    def example(self, identifier: str, kind: str) -> Example:
        page, rng, is_miss = self._page, self._rng, kind in MISSES
        name = "how_many" if kind == "count" else rng.choice(_MISSED_KINDS) if is_miss else kind
        twist = self._misser.twist(kind) if is_miss else Twist()
        asker = Asker(name, KINDS[name], page, rng, self._held_out, twist)
        question = asker.question()
        frame, linker = (
            frame_of(question.text, question.spans(), asker.task, load_glossary()),
            Meant(page, asker),
        )
        program, look_ups = None, []
        if not is_miss:
            program = composed(page, asker, frame, linker).program
            try:
                trace = executed(program, self._tagged, frame)
            except ProgramError:
                raise Unfit("the program does not run") from None
            sizes = [abs(float(source.item.value or 0)) for source in trace.sources]
            require(any(sizes), "nothing but zeros")
            require(name != "member_share" or sizes[0] <= max(sizes[1:], default=0), "no part")
            look_ups = list(self._look_ups(frame, linker, program))
        else:
            require(self._misser.is_absent(twist, asker.topics[0]), "it is there after all")
            if twist.years_off or twist.quarter:
                require(
                    frame.question.periods and not self._answers(asker, frame),
                    "it is there after all",
                )
            if twist.qualifier or (twist.topic and not twist.topic.printing):
                require(frame.subjects and not frame.defining, "nothing is missed")
                look_ups = [LookUp(frame.about(frame.subjects[0]), ())]
        document = self._untagged if rng.random() < UNTAGGED else self._tagged
        twins = {place: twins_of(self._tagged, place) for place in places_of(program)}
        text = typed(question, rng).text
        return Example(identifier, document, text, program, twins, kind, tuple(look_ups), frame)

    def _answers(self, asker: Asker, frame: Frame) -> bool:
        asker.periods = []
        try:
            composed(self._page, asker, frame, Meant(self._page, asker))
        except Unfit:
            return False
        return True

    def _look_ups(self, frame: Frame, linker: Meant, program: Program) -> Iterator[LookUp]:
        """What the retriever is asked on the way, with the figures that it should find."""
        used = {self._printings(place)[0].spot for place in places_of(program)}
        for (subject, noun), links in linker.asked.items():
            wanted = []
            for link in links:
                series = series_of(self._tagged, frame, link)
                own = [p for term in series.terms.values() for p in _places_in(term)]
                own = [p for p in dict.fromkeys(own) if self._printings(p)[0].spot in used]
                years = frame.question.years
                named = [
                    p
                    for p in own
                    if (when := self._printings(p)[0].item.period)
                    and {when.year, when.fiscal_year} & years
                ]
                wanted += [tuple(map(place_of, self._printings(p))) for p in named or own]
            if wanted or (subject.sense and not links):
                if subject.scope and self._rng.random() < UNPARTED:
                    subject = Subject(subject.text)
                yield LookUp(frame.about(subject, by=noun), tuple(wanted))

    def _printings(self, place: Reference) -> Sequence[Printing]:
        return printings_of(self._tagged, place)


def _places_in(term: Term) -> list[Reference]:
    return [leaf for leaf in leaves(term) if isinstance(leaf, Reference)]
