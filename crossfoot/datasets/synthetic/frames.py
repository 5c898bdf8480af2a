"""Phrasings. In a frame, ``[a|b|]`` is a choice and ``{x}`` a slot."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from random import Random

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_HOLD_EVERY = 8


@cache
def _all_frames() -> dict[str, list[str]]:
    text = files(__package__).joinpath("frames.toml").read_text(encoding="utf-8")
    return {name: block.strip().splitlines() for name, block in tomllib.loads(text).items()}


def frame_names() -> tuple[str, ...]:
    return tuple(_all_frames())


@cache
def frames(name: str, held_out: bool) -> tuple[str, ...]:
    """The third frame of a list, and every eighth after it, is kept from training."""
    numbered = enumerate(_all_frames()[name])
    return tuple(frame for index, frame in numbered if (index % _HOLD_EVERY == 2) == held_out)


def choose(frame: str, rng: Random) -> str:
    """Settles every choice, the innermost first."""
    settled = 1
    while settled:
        frame, settled = _CHOICE.subn(lambda match: rng.choice(match[1].split("|")), frame)
    return frame


def fill(frame: str, slots: Mapping[str, str], rng: Random) -> str:
    """A question as typed: sometimes in lower case, sometimes with no closing mark."""
    text = " ".join(choose(frame, rng).format_map(slots).split())
    text = re.sub(r" (?=[,?.:](?: |$))", "", text).lstrip(",: ")
    text = re.sub(r"\b(the|'s) the\b", r"\1", re.sub(r"[,:]+(?=[,?.]|$)", "", text))
    text = re.sub(r"\b(total) total\b", r"\1", text, flags=re.IGNORECASE)
    text = re.sub(r"(?<=[^aeiou])ys\b", "ies", text)  # "{noun}s"
    sentence = frame.endswith(("?", "."))
    if sentence:
        text = text[0].upper() + text[1:]
    if rng.random() < (0.15 if sentence else 0.45):
        text = text.lower()
    if sentence and rng.random() < 0.15:
        return text[:-1]
    return f"{text}?" if not sentence and rng.random() < 0.25 else text
