"""Words as questions, headers and sentences are compared by them.

``stems("NetSales, U.S. (2024)") == stems("the US net sale in 2024")``
"""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple


class Word(NamedTuple):
    stem: str
    start: int
    end: int
    content: bool
    """False for a stop word, and for noise such as the letter of a footnote."""


_TOKEN = re.compile(
    r"""
      [A-Za-z](?:\.[A-Za-z])+(?![A-Za-z])\.?            # U.S.
    | [A-Za-z]{1,3}[&/][A-Za-z](?![A-Za-z])             # R&D, A/R
    | [1-4][QqHh]\d{0,2}(?![^\W_])                      # 2Q25
    | [A-Za-z]{1,2}\d{1,2}(?![^\W_])                    # Q2, FY24
    | \d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:(?:st|nd|rd|th)\b)?
    | [^\W\d_]+(?:\s?['’][Ss]\b)?
    | %
    """,
    re.VERBOSE,
)
_LETTER = re.compile(r" [A-Za-z]\b")
_LETTERED = re.compile(
    r"\b(?:(?i:class|series) |([A-Z]?[a-z]+) (?=[A-HJ-Z]))([A-Za-z])(?![\w&/'’]|\.\w|-[a-z])"
)
_HUMP = re.compile(r"^[a-z](?:[A-Z][a-z]+)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_POSSESSIVE = re.compile(r"\s?['’]s$")
_BRITISH_ISE = re.compile(r"(?<=[a-z]{3}[lmnrt])is(?=ation|e[ds]?$|ing$)")

_STOP_WORDS = """
    a about also am an and any are as at be been being between both but by can could did do does
    doing during each for from give had has have having he her his how i if in into is it its me
    much many my of on onto or our please s shall she should show so such tell than that the their
    them then there these they this those to upon was we were what whats when where whether which
    while who whom whose why will with within would you your
"""
_STOP = frozenset(_STOP_WORDS.split())
_IRREGULAR = {
    "%": "percent",
    "bought": "buy",
    "children": "child",
    "gases": "gas",
    "grew": "grow",
    "grown": "grow",
    "growth": "grow",
    "held": "hold",
    "labour": "labor",
    "licence": "licens",
    "licences": "licens",
    "men": "man",
    "news": "news",
    "paid": "pay",
    "pct": "percent",
    "percentage": "percent",
    "percentages": "percent",
    "repaid": "repay",
    "spent": "spend",
    "united": "united",
    "used": "use",
    "women": "woman",
}


@lru_cache(maxsize=1 << 11)
def words(text: str) -> tuple[Word, ...]:
    """Every word of `text` in order, with its offsets."""
    found, letters = [], _letters(text)
    for match in _TOKEN.finditer(text):
        start = match.start()
        for stem, first, last, content in _read(match.group()):
            found.append(Word(stem, start + first, start + last, content or start in letters))
    return tuple(found)


@lru_cache(maxsize=1 << 15)
def stems(text: str) -> frozenset[str]:
    """The stems of the content words. A short name such as "AirPods" also counts whole."""
    return frozenset(_letters(text).values()).union(*map(_content_stems, _TOKEN.findall(text)))


def _letters(text: str) -> dict[int, str]:
    """By offset, the single letters that tell things apart: Class A is not Class B."""
    found = _LETTERED.finditer(text) if _LETTER.search(text) else ()
    return {m.start(2): m[2].lower() for m in found if (m[1] or "").lower() not in _STOP}


def spaced(text: str) -> str:
    """ "Net Income" for "NetIncome", and "net income" for "net_income"; "iPhone" stays."""
    return re.sub(r"[A-Za-z]{6,}", lambda run: " ".join(_humps(run.group())), text).replace(
        "_", " "
    )


@lru_cache(maxsize=1 << 15)
def _content_stems(token: str) -> tuple[str, ...]:
    parts = _read(token)
    whole = (_stem(token.casefold()),) if len(parts) == 2 and len(token) < 8 else ()
    return (*(part.stem for part in parts if part.content), *whole)


@lru_cache(maxsize=1 << 15)
def _read(token: str) -> tuple[Word, ...]:
    """The words of one token, with offsets within it."""
    found, start = [], 0
    for part in _humps(_POSSESSIVE.sub("", token)):
        plain = _folded(part)
        noise = (plain in _STOP and part != "IT") or (len(plain) == 1 and plain.isalpha())
        found.append(Word(plain if noise else _stem(plain), start, start + len(part), not noise))
        start += len(part)
    return tuple(found)


def _humps(token: str) -> list[str]:
    """The parts of a CamelCase label. A short part marks a name: CapEx, LinkedIn, RSUs."""
    if token[1:].islower() or not (token.isascii() and token.isalpha()):
        return [token]
    parts: list[str] = _HUMP.findall(token)
    is_label = len(token) >= 6 and (len(parts) > 2 or min(map(len, parts)) > 2)
    return parts if is_label else [token]


def _folded(word: str) -> str:
    if word[0].isdigit():
        return word.casefold().replace(",", "")
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(c for c in letters if c not in "./" and not unicodedata.combining(c))


def _stem(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) <= 3 or not word.isalpha():
        return word
    word = _singular(_BRITISH_ISE.sub("iz", word))
    for ending, replacement in (("ied", "y"), ("ization", "iz"), ("ation", "at")):
        if word.endswith(ending) and len(word) >= len(ending) + 3:
            return word.removesuffix(ending) + replacement
    for ending in ("ing", "ed"):
        root = word.removesuffix(ending)
        if root != word and len(root) >= 3 and re.search("[aeiouy]", root) and root[-1] != "e":
            doubled = len(root) > 3 and root[-1] == root[-2] and root[-1] not in "flsz"
            return root[:-1] if doubled else root
    # Without its silent e, "purchase" meets "purchased".
    return word.removesuffix("e") if len(word) > 3 and not word.endswith("ee") else word


def _singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if word.endswith(("ss", "is")) or (word.endswith("us") and len(word) > 4):
        return word
    return word.removesuffix("s")


def resembles(stem: str, known: Collection[str]) -> bool:
    """Whether it is known, starts as a known stem does ("European"), or nearly spells one."""
    if stem in known:
        return True
    if len(stem) < 4 or not stem.isalpha():
        return False
    near = [other for other in known if other[0] == stem[0] and abs(len(other) - len(stem)) <= 3]
    return any(
        len(other) >= 4 and (stem.startswith(other) or other.startswith(stem)) for other in near
    ) or bool(get_close_matches(stem, near, n=1, cutoff=0.82))


def abbreviates(short: str, full: str) -> bool:
    """As "qty" and "dept" do their words."""
    letters = iter(full)
    is_cut = 3 <= len(short) <= 4 < len(full) - 1 and short[0] == full[0] and short.isalpha()
    is_terse = sum(letter in "aeiou" for letter in short[1:]) <= len(short) - 3
    return is_cut and is_terse and all(letter in letters for letter in short)
