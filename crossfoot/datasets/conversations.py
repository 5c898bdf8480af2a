"""Made-up conversations in ConvFinQA's layout, worded as analysts follow up: tersely."""

import random
import tomllib
from collections.abc import Iterator
from pathlib import Path

from crossfoot.datasets.files import Record


def conversations(count: int, seed: int = 0) -> Iterator[Record]:
    """Each has one of the openings, and then one of the follow-ups that suit it."""
    rng = random.Random(seed)
    book = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    kinds = [(each, program) for each in book["openings"] for program in each["then"]]
    for _ in range(count):
        opening, program = rng.choice(kinds)
        year = rng.randrange(2012, 2027)
        x, y, z = rng.sample(book["measures"], 3)
        slots = {"x": x, "y": y, "z": z, "now": year, "then": year - 1, "n": rng.randrange(3, 13)}
        slots |= zip("abcd", rng.sample(range(101, 9999), 4), strict=True)
        turns = [*opening["turns"], (opening["then"][program], program)]
        yield {
            "annotation": {
                "dialogue_break": [rng.choice(s.split("|")).format(**slots) for s, _ in turns],
                "turn_program": [gold.format(**slots) for _, gold in turns],
            }
        }
