"""Seeded questions in many wordings, each with its frame and, if of a real report, its program."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from crossfoot.datasets.example import Examples, Labelled
from crossfoot.datasets.synthetic.asker import Asker
from crossfoot.datasets.synthetic.dressing import typed
from crossfoot.datasets.synthetic.imagined import Imagined
from crossfoot.datasets.synthetic.kinds import KINDS, OTHER_KINDS
from crossfoot.datasets.synthetic.marking import UNKNOWN_SENSE, Marked, book
from crossfoot.datasets.synthetic.misses import MISSES, any_twist
from crossfoot.datasets.synthetic.page import Page
from crossfoot.datasets.synthetic.times import Unfit
from crossfoot.datasets.synthetic.topics import Topic
from crossfoot.datasets.synthetic.writer import Writer
from crossfoot.document.model import Document
from crossfoot.question.task import Task

_TRIES = 4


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
                found.append(labelled_as(typed(asker.question(), rng), asker.task))
                break
            except Unfit:
                continue
    return found


def examples(
    name: str, documents: Iterable[Document], each: int, seed: int, *, held_out: bool = False
) -> Examples:
    """About `each` questions a document. With `held_out`, in wordings that nothing trains on.

    `dropped` counts the draws that made no clear question, each of which was replaced by another.
    """
    rng, found = Random(seed), Examples(name)
    shares = {kind: own.share for kind, own in KINDS.items()} | MISSES
    made: Counter[str] = Counter()
    for document in documents:
        page, goal = Page(document, rng, held_out), len(found.kept) + each
        writer = Writer(page, rng, held_out)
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


def labelled_as(question: Marked, task: Task) -> Labelled:
    roles = [frozenset({int(role)}) for role, _ in question.marks]
    senses = [
        (span.start, span.end, sense)
        for span in question.spans()
        if (sense := question.marks[span.start][1]) != UNKNOWN_SENSE
    ]
    return Labelled(question.text, roles, senses, [frozenset({int(choice)}) for choice in task])
