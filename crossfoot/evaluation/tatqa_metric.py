"""TAT-QA's rule for comparing two answers, as its official script applies it.

The script reads numbers in its own way, and a score is comparable only if that is followed:
"25 days" is words, "£59.1m" is the word "£591m", and "(1,234)" is positive.
"""

import math
import re
import string
from collections.abc import Sequence

_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "percent": 0.01}
_NO_SIGNS = str.maketrans("", "", "'\"\\$€£¥%(),[]")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def match(
    gold: Sequence[str], gold_scale: str, answers: Sequence[str], scale: str
) -> tuple[float, float]:
    """Exact match and F1."""
    if not answers:
        return 0.0, 0.0
    forms = [_scaled(answers, scale)]
    # A bare 0.2342 is also tried unrounded, against 23.42 percent.
    bare = len(answers) == 1 and not scale and "%" not in answers[0] and _is_number(answers[0])
    if bare and (number := _number(answers[0])) is not None:
        forms.append(f"{number:.4f}")
    wanted = _words(_scaled(gold, gold_scale))
    return max(_compared(wanted, _words(form)) for form in forms)


def _compared(wanted: list[str], given: list[str]) -> tuple[float, float]:
    count = len(set(wanted)) + len(set(given))
    f1 = 2 * len(set(wanted) & set(given)) / count if count else 1.0
    return float(wanted == given), round(f1, 2)


def _scaled(spans: Sequence[str], scale: str) -> str:
    """Each number is rounded to 2 places, multiplied by its scale, and written to 4 places."""
    written = []
    for span in sorted(spans):
        number = _number(span) if _is_number(span) else None
        if number is None:
            written.append(f"{span} {scale}" if scale else span)
        else:
            written.append(f"{number if '%' in span else round(number, 2) * _factor(scale):.4f}")
    return " ".join(written)


def _words(text: str) -> list[str]:
    words = []
    for token in text.lower().split(" "):
        word = token if _is_number(token) else token.translate(_NO_PUNCTUATION)
        word = str(_number(word)) if _is_number(word) else word
        words += re.sub(r"\b(?:a|an|the)\b", " ", word).split()
    return words


def _factor(text: str) -> float:
    return next((factor for name, factor in _SCALES.items() if name in text.lower()), 1)


def _is_number(text: str) -> bool:
    """A number alone, or with a scale as its next word."""
    words = text.translate(_NO_SIGNS).split()
    try:
        return not math.isnan(float(words[0])) and (len(words) == 1 or _factor(words[1]) != 1)
    except (IndexError, ValueError):
        return False


def _number(text: str) -> float | None:
    found = re.search(r"([+-]?\d+(?:\.\d+)?)|[+-]?\.\d+", text.translate(_NO_SIGNS))
    if not found or not found[1]:
        return None
    worded = re.search(r"[\d.]+\s?[a-zA-Z]+", text)
    number = float(found[1]) if "." in found[1] else int(found[1])
    number *= _factor(worded[0]) if worded else 1
    number *= -1 if re.search(r"\([\d.\s]+\)", text) else 1
    return round(number * (0.01 if re.search(r"[\d.\s]+%", text.strip()) else 1), 4)
