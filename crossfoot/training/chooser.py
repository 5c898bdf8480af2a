"""Fits the chooser of a follow-up's move, on ConvFinQA's conversations and made-up ones.

    python -m crossfoot.training.chooser data/convfinqa/train.json crossfoot/weights/chooser.npz

Each turn has the gold results of those before it. Every move that gives its gold result is right.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crossfoot.datasets.conversations import conversations
from crossfoot.datasets.files import Record, layout, load
from crossfoot.datasets.tokenised import plain
from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.executor.terms import Literal, Node, Term, rewrite, term_of, value_of
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.chooser import Chooser
from crossfoot.pipeline.completing import FollowUp
from crossfoot.pipeline.cues import cues, manners, traits
from crossfoot.pipeline.model import load_model
from crossfoot.pipeline.moves import ASK, Move, moves
from crossfoot.pipeline.stepping import stepped
from crossfoot.pipeline.turns import Turn
from crossfoot.question.glossary import load_glossary
from crossfoot.question.reading import Reader

MADE_UP = 1000
EPOCHS = 12
RATES = (0.03, 0.15)
"""For the weights of cues, which are many and rare, and for those of traits."""
DECAY = 0.01
FEWEST = 4
"""A cue, a manner or a trait gets weights if this many lessons have it."""
_NO_PAGE = Document()


@dataclass(frozen=True)
class Lesson:
    cues: Sequence[str]
    manners: Sequence[Sequence[str]]
    traits: Sequence[Sequence[str]]
    right: Sequence[bool]


def lessons(conversation: Record, reader: Reader) -> Iterator[Lesson]:
    turns: list[Turn] = []
    said = conversation["annotation"]
    for question, program in zip(said["dialogue_break"], said["turn_program"], strict=True):
        frame, gold = reader.read(plain(question), load_glossary()), _gold(program)
        if turns:
            follow_up = FollowUp(frame, turns[:], reader.asking)
            options = moves(follow_up, _NO_PAGE)
            right = [move for move in options[1:] if gold and _gives(move, gold)] or [ASK]
            if gold and len(options) > 1:
                yield Lesson(
                    cues(follow_up),
                    [manners(move) for move in options],
                    [traits(follow_up, move) for move in options],
                    [any(move is each for each in right) for move in options],
                )
            used = [operand.turn for operand in right[0].operands if operand.turn]
            frame = stepped(right[0].operation, used) if used else next(follow_up.wholes(_NO_PAGE))
        turns.append(Turn(frame, gold, value_of(gold, _NO_PAGE) if gold else None))


def fit(taught: Sequence[Lesson], seed: int = 0) -> Chooser:
    """Maximises the probability of the right moves together, by Adagrad."""

    def common(each: Iterable[Iterable[Sequence[str]]]) -> list[str]:
        counts = Counter(name for rows in each for name in {n for row in rows for n in row})
        return sorted(name for name, count in counts.items() if count >= FEWEST)

    def of_right(rows: Sequence[Sequence[str]], lesson: Lesson) -> list[Sequence[str]]:
        return [row for row, right in zip(rows, lesson.right, strict=True) if right]

    names = [
        common([lesson.cues] for lesson in taught),
        common(of_right(lesson.manners, lesson) for lesson in taught),
        common(lesson.traits for lesson in taught),
    ]
    crossed = np.zeros((len(names[0]) + 1, len(names[1]) + 1), np.float32)
    chooser = Chooser(names, crossed, np.zeros(len(names[2]) + 1, np.float32))
    choices = [(chooser.encoded(e.cues, e.manners, e.traits), np.array(e.right)) for e in taught]
    weights = chooser.crossed, chooser.plain
    squares = [np.full_like(each, 0.1) for each in weights]
    shuffler = random.Random(seed)
    for _ in range(EPOCHS):
        shuffler.shuffle(choices)
        for choice, right in choices:
            chances = chooser.scored(choice) + 1e-12
            error = chances - chances * right / (chances * right).sum()
            sums = [
                np.bincount(own.ravel(), np.repeat(error, own.shape[1]), size)
                for own, size in (
                    (choice.manners, crossed.shape[1]),
                    (choice.traits, len(weights[1])),
                )
            ]
            for n, rows in enumerate((choice.cues, np.unique(choice.traits))):
                slope = (sums[n][rows] if n else sums[n]) + DECAY * weights[n][rows]
                squares[n][rows] += slope**2
                weights[n][rows] -= RATES[n] * slope / np.sqrt(squares[n][rows])
            chooser.crossed[0] = chooser.crossed[:, 0] = chooser.plain[0] = 0
    return chooser


def _gold(program: str) -> Term | None:
    try:
        term = term_of(parse(program if "(" in program else f"abs({program})"))
        value_of(term, _NO_PAGE)
    except (CrossfootError, ArithmeticError, ValueError):
        return None
    if term.operation not in ("abs", "add", "subtract", "multiply", "divide"):
        return None
    bare = term if "(" in program else term.operands[0]
    return rewrite(bare, lambda each: Literal(each.value) if isinstance(each, Literal) else each)


def _gives(move: Move, gold: Term) -> bool:
    if not isinstance(gold, Node):
        return False
    new = (part.value for part in gold.operands if isinstance(part, Literal) and part.value)
    return value_of(gold, _NO_PAGE) in map(move.value, (None, *new))


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the chooser of a follow-up's move.")
    parser.add_argument("conversations", type=Path, help="ConvFinQA's train.json")
    parser.add_argument("out", type=Path, help="the .npz file to write")
    args = parser.parse_args()
    reader = load_model().reader
    with layout("ConvFinQA", args.conversations):
        records = [*load(args.conversations), *conversations(MADE_UP)]
        taught = [each for record in records for each in lessons(record, reader)]
    fit(taught).save(args.out)


if __name__ == "__main__":
    main()
