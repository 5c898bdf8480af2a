"""The texts that the dual encoder sees, in training and in serving alike."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

from crossfoot.document.model import Sentence
from crossfoot.question.words import spaced

LONGEST = 48
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def name_text(path: Sequence[str]) -> str:
    """A header path, leaf first."""
    return " ".join(reversed(path))


def sentence_text(sentence: Sentence) -> str:
    """The sentence without its amounts, whose digits say nothing of what it is about."""
    text = sentence.text
    for figure in reversed(sentence.figures):
        text = f"{text[: figure.start]}#{text[figure.end :]}"
    return text


@lru_cache(maxsize=1 << 13)
def normal(text: str) -> str:
    """Years are matched exactly, by `Timing`; to the encoder they are all alike."""
    return _YEAR.sub("year", spaced(text[: 10 * LONGEST])).lower()


def token_ids(tokenizer: Tokenizer, text: str) -> list[int]:
    ids: list[int] = tokenizer.encode(text).ids
    return ids if len(ids) <= LONGEST else [*ids[: LONGEST - 1], ids[-1]]
