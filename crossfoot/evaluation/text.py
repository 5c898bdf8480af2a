"""Exact match and token F1 of text answers, in the manner of DROP. Signs are kept."""

import re
import string

from crossfoot.document.figures import parse_figure

_ARTICLES = ("a", "an", "the")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def tokens(text: str) -> list[str]:
    """Lower-case words without articles or punctuation, and numbers in one spelling."""
    words = (_token(word) for word in text.lower().split())
    return [word for word in words if word and word not in _ARTICLES]


def match(gold: str, predicted: str) -> tuple[float, float]:
    """Exact match and F1."""
    wanted, given = tokens(gold), tokens(predicted)
    shared = len(set(wanted) & set(given))
    f1 = 2 * shared / (len(set(wanted)) + len(set(given))) if shared else 0.0
    return float(wanted == given), f1


def _token(word: str) -> str:
    figure = parse_figure(word.rstrip(",")) if re.search(r"\d", word) else None
    return str(float(figure.value)) if figure else word.translate(_NO_PUNCTUATION)
