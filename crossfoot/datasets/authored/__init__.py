"""Questions that a language model wrote, in its own words, about reports of the training sets.

Their programs and frames are model-labelled. They bring what templates lack: idiom, oblique names
for lines, and the things that people ask of notes, prose and statistics.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from random import Random

from crossfoot.datasets.authored.notation import Line, lines, parsed
from crossfoot.datasets.example import Example, Examples, Labelled, LookUp, UnusableError
from crossfoot.datasets.printings import places_of, printings_of, twins_of
from crossfoot.datasets.synthetic import labelled_as
from crossfoot.datasets.synthetic.dressing import typed
from crossfoot.datasets.synthetic.marking import Marked
from crossfoot.datasets.synthetic.topics import senses
from crossfoot.datasets.synthetic.writer import UNTAGGED
from crossfoot.document.model import Document
from crossfoot.facts.build import without_tags
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Program, Reference
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.lines import place_of
from crossfoot.question.frame import Frame, frame_of, plain_frame
from crossfoot.question.glossary import load_glossary
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Join, Lean, Task
from crossfoot.question.words import stems

SWAPPED = 0.3
"""The share of a question's names that are another's, so that no role rests on one name."""
_NAMES = (Role.MEASURE, Role.BASE, Role.SCOPE, Role.MEMBER, Role.BASE_MEMBER, Role.EXCLUDED)


def reports(source: str) -> list[str]:
    """The names of the reports of one set that have questions."""
    return [name.partition("/")[2] for name in lines() if name.startswith(f"{source}/")]


def examples(source: str, document: Document, random: Random) -> Examples:
    """Those about one report. Of a filing, most are asked with its tags taken out."""
    found, name = Examples(source), f"{source}/{document.name}"
    bare = without_tags(document) if document.tags and name in lines() else document
    for number, line in enumerate(lines().get(name, ())):
        asked = bare if random.random() < UNTAGGED else document
        found.attempt(_example, f"{name}:{number}", parsed(line), document, asked)
    return found


def _example(identifier: str, line: Line, document: Document, asked: Document) -> Example:
    text, program = line.question.text, line.program
    frame = line.task and frame_of(text, line.question.spans(), line.task, load_glossary())
    try:
        if program:
            executed(program, document, frame or plain_frame(text))
    except ProgramError:
        raise UnusableError("the program does not run") from None
    twins = {place: twins_of(document, place) for place in places_of(program)}
    look_ups = tuple(_look_ups(document, frame, program)) if frame and program else ()
    if frame and len(look_ups) == 1 and not frame.task.across:
        sense = _sense(document, frame, program)
        spans = (replace(s, senses=sense) if s.role is Role.MEASURE else s for s in frame.spans)
        frame = replace(frame, spans=tuple(spans))
    return Example(identifier, asked, text, program, twins, "", look_ups, frame)


def _look_ups(document: Document, frame: Frame, program: Program) -> Iterator[LookUp]:
    """Where it is plain which of the program's lines each of the question's subjects is."""

    def printed(places: Sequence[Reference]) -> tuple[tuple[Reference, ...], ...]:
        return tuple(tuple(map(place_of, printings_of(document, p))) or (p,) for p in places)

    by_line: dict[object, list[Reference]] = defaultdict(list)
    for place in places_of(program):
        own = printings_of(document, place)
        line = own and document.facts.of(own[0].item, own[0].within).line
        by_line[line or place].append(place)
    subjects, task = [*frame.subjects, *frame.bases], frame.task
    if frame.defining or frame.tested or frame.excluded:
        return
    if task.across is Across.MEMBERS:
        if len(subjects) == 1:
            noun = " ".join(frame.texts(Role.NOUN))
            yield LookUp(frame.about(subjects[0], by=noun), printed(places_of(program)))
    elif len(subjects) == len(by_line) and (task.join is Join.ONE or task.lean is Lean.HIGH):
        for subject, places in zip(subjects, by_line.values(), strict=True):
            yield LookUp(frame.about(subject), printed(places))


def _sense(document: Document, frame: Frame, program: Program | None) -> dict[str, float]:
    """The concept that the filer gave its one measure, unless the words also name a part of it."""
    printings = (p for place in places_of(program) for p in printings_of(document, place)[:1])
    meanings = [document.facts.meaning(each.item, each.within) for each in printings]
    concepts = {each.concept if each.tagged else None for each in meanings}
    is_whole = frame.said(Role.SCOPE) or not any(each.dimensions for each in meanings)
    if len(concepts) == len(frame.said(Role.MEASURE)) == 1 and is_whole:
        return {each: 1.0 for each in concepts if each and each in senses()}
    return {}


def framed(examples: Iterable[Example], count: int, random: Random) -> Iterator[Labelled]:
    """`count` of those that have frames, typed in other ways, and with some names exchanged."""
    own = list(_marked(examples))
    random.shuffle(own)
    names: dict[Role, list[Marked]] = defaultdict(list)
    for question, _ in own:
        for span in question.spans():
            names[span.role].append(question[span.start : span.end])
    for question, task in islice(cycle(own), count):
        for span in reversed(question.spans()):
            if span.role in _NAMES and random.random() < SWAPPED:
                other = random.choice(names[span.role])
                question = question[: span.start] + other + question[span.end :]
        yield labelled_as(typed(question, random), task)


def asking_words(examples: Iterable[Example]) -> set[str]:
    """The stems that they ask with. One that was left unmarked only once may be a slip."""
    spans = (span for question, _ in _marked(examples) for span in question.spans())
    counts = Counter(stem for s in spans if s.role is Role.ASKING for stem in stems(s.text))
    return {stem for stem, count in counts.items() if count > 1 and stem.isalpha()}


def _marked(examples: Iterable[Example]) -> Iterator[tuple[Marked, Task]]:
    for example in examples:
        if frame := example.frame:
            report, _, number = example.id.rpartition(":")
            question = parsed(lines()[report][int(number)]).question
            known = next((name for span in frame.spans for name in span.senses), None)
            marks = ((r, known if known and r is Role.MEASURE else s) for r, s in question.marks)
            yield replace(question, marks=tuple(marks)), frame.task
