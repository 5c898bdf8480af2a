"""Seeded questions in many wordings, each with its frame, and of a real report, with its program."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from crossfoot.datasets.example import Example, Examples, Labelled, LookUp
from crossfoot.datasets.synthetic.answers import Meant, composed
from crossfoot.datasets.synthetic.asker import Asker, Twist
from crossfoot.datasets.synthetic.dressing import typed
from crossfoot.datasets.synthetic.imagined import Imagined
from crossfoot.datasets.synthetic.kinds import KINDS, OTHER_KINDS
from crossfoot.datasets.synthetic.marking import UNKNOWN_SENSE, Marked, book
from crossfoot.datasets.synthetic.misses import MISSES, Misser, any_twist
from crossfoot.datasets.synthetic.page import Page
from crossfoot.datasets.synthetic.times import Unfit
from crossfoot.datasets.synthetic.topics import Topic, require
from crossfoot.document.model import Document
from crossfoot.executor.terms import Term, leaves, referent
from crossfoot.facts.build import without_tags
from crossfoot.facts.model import Printing
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Program, Reference, TextRef
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.lines import place_of, series_of
from crossfoot.question.frame import Frame, frame_of
from crossfoot.question.glossary import load_glossary
from crossfoot.question.task import Task

UNTAGGED = 0.65
"""The share of a filing's questions that are asked of it with its tags taken out."""
_TRIES = 4
_MISSED_KINDS = ("value",) * 8 + ("growth", "growth", "change", "share", "period_average", "moved")


def imagined(documents: Iterable[Document], count: int, seed: int) -> list[Labelled]:
    """Questions with no report behind them. The documents lend them real labels."""
    rng, printed, members = Random(seed), [], []
    for document in documents:
        page = Page(document, rng)
        lines = rng.sample(document.facts.lines, min(len(document.facts.lines), 60))
        printed += [Topic(own.name, own.sense) for own in map(page.of_line, lines) if own]
        members += [member.scope[0] for group in page.groups for member in group.members]
    source, kinds = Imagined(rng, printed, list(dict.fromkeys(members))), KINDS | OTHER_KINDS
    harmless = " ".join(book("names")["near_misses"]["harmless"]).lower() + " net gross other"
    said = (word for topic in printed for word in topic.name.lower().split() if word.isalpha())
    words = sorted({word for word in said if len(word) > 4 and word not in harmless})
    shares = [kind.share for kind in kinds.values()]
    found: list[Labelled] = []
    while len(found) < count:
        (name,) = rng.choices(list(kinds), shares)
        for _ in range(_TRIES):
            asker = Asker(name, kinds[name], source, rng, False, any_twist(rng, words))
            try:
                found.append(_labelled(typed(asker.question(), rng), asker.task))
                break
            except Unfit:
                continue
    return found


def examples(
    name: str, documents: Iterable[Document], each: int, seed: int, *, held_out: bool = False
) -> Examples:
    """About `each` questions for each document. With `held_out`, in wordings that nothing trains on.

    `dropped` counts the draws that made no clear question, each of which was replaced by another.
    """
    rng, found = Random(seed), Examples(name)
    shares = {kind: own.share for kind, own in KINDS.items()} | MISSES
    made: Counter[str] = Counter()
    for document in documents:
        page, goal = Page(document, rng, held_out), len(found.kept) + each
        writer = _Writer(page, rng, held_out)
        # A kind that few reports suit falls behind its share, and is then tried more often.
        due = len(found.kept) / sum(shares.values())
        weights = [s * min(6, ((s * due + 3) / (made[k] + 3)) ** 3) for k, s in shares.items()]
        for kind in rng.choices(list(shares), weights, k=3 * each):
            for _ in range(_TRIES if len(found.kept) < goal else 0):
                try:
                    found.kept.append(writer.example(f"{name}-{len(found.kept)}", kind))
                except Unfit as unfit:
                    found.dropped[str(unfit)] += 1
                else:
                    made[kind] += 1
                    break
    return found


class _Writer:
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
                executed(program, self._tagged, frame)
            except ProgramError:
                raise Unfit("the program does not run") from None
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
        twins = {place: self._twins(place) for place in _places(program)}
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
        used = {self._printings(place)[0].spot for place in _places(program)}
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
                yield LookUp(frame.about(subject, by=noun), tuple(wanted))

    def _printings(self, place: Reference) -> Sequence[Printing]:
        document, item = self._tagged, referent(self._tagged, place)
        assert item
        within = document.sentences[place.sentence - 1] if isinstance(place, TextRef) else None
        return document.facts.of(item, within).printings

    def _twins(self, place: Reference) -> tuple[Reference, ...]:
        own = referent(self._tagged, place)
        same = (p for p in self._printings(place) if own and p.item.value == own.value)
        return tuple(other for other in map(place_of, same) if other != place)


def _places(program: Program | None) -> list[Reference]:
    operands = (operand for step in (program.steps if program else ()) for operand in step.operands)
    return list(dict.fromkeys(each for each in operands if isinstance(each, Reference)))


def _places_in(term: Term) -> list[Reference]:
    return [leaf for leaf in leaves(term) if isinstance(leaf, Reference)]


def _labelled(question: Marked, task: Task) -> Labelled:
    roles = [frozenset({int(role)}) for role, _ in question.marks]
    senses = [
        (span.start, span.end, sense)
        for span in question.spans()
        if (sense := question.marks[span.start][1]) != UNKNOWN_SENSE
    ]
    return Labelled(question.text, roles, senses, [frozenset({int(choice)}) for choice in task])
