"""A figure as a question would state it, to claim it or to test against it."""

from collections.abc import Sequence
from random import Random
from statistics import median

from crossfoot.datasets.synthetic.marking import choose
from crossfoot.datasets.synthetic.topics import Topic
from crossfoot.question.task import Join, Move, Task, Test

_SCALES = ((1e9, "[ billion| billion|bn|B]"), (1e6, "[ million| million|m|M|mm]"))


def stated(topics: Sequence[Topic], task: Task, rng: Random, upper: bool = False) -> str:
    """Near the topics' own figures, and for the `upper` of two bounds, above them."""
    items = [topic.printing.item for topic in topics if topic.printing]
    is_rate = (
        task.move is Move.GROWTH or task.join is Join.SHARE or (not items and rng.random() < 0.3)
    )
    if is_rate or (items and items[0].unit == "percent"):
        percent = rng.uniform(1, 30) + 30 * upper
        return f"{percent:.{rng.choice((0, 0, 1))}f}{choose('[%|%|%| percent]', rng)}"
    sizes = [abs(float((item.value or 0) * (item.scale or 1))) for item in items]
    size = median(sizes) if sizes else 10 ** rng.uniform(0, 11) * (1 + 1e3 * upper)
    is_claim = task.test is Test.EQUAL
    size *= rng.choice((1, 1, 1.07)) if is_claim else rng.uniform(0.7, 1) + upper
    is_money = (items[0].unit or "").isupper() if items else rng.random() < 0.7
    sign = "$" * (is_money and rng.random() < 0.85)
    unit, word = next((each for each in _SCALES if size >= each[0]), (1, ""))
    digits = rng.choice((3, 4)) if is_claim else rng.choice((1, 2))
    return f"{sign}{float(f'{size / unit:.{digits}g}'):,g}{choose(word, rng)}"
