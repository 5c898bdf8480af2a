"""Figures that running text names plainly: "Rent expense was $5 million in 2020"."""

import re

from crossfoot.datasets.synthetic import labels
from crossfoot.document.model import Figure, Sentence
from crossfoot.question.glossary import load_glossary

_ABOUT = r"(?:approximately |about |a total of )?"
_NOUN = r"(?P<noun>[a-z][a-z&' -]{4,70}?)"
_OPENING = r"^(?:(?:in|at|as of|for|during) [\w ,]{0,45}?\d{4},? )?(?:the company's |our |the )?"
_DATED = r"(?: (?:in|at|as of|for|during) [\w ,]{0,60}?\d{4},?)?"
_WE = r"(?:we|the company|company|the corporation) (?:also )?"
_HAD = r"(?:had|recorded|recognized|incurred|made|received|reported|generated|paid)"
_BEFORE = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_OPENING}{_NOUN}{_DATED} (?:was|were|totall?ed|amounted to) {_ABOUT}\$?\s?$",
        rf"{_OPENING}{_WE}{_HAD} (?:an? )?{_NOUN} (?:of|totall?ing) {_ABOUT}\$?\s?$",
    )
)
_HELD = re.compile(rf"{_OPENING}{_WE}(?:{_HAD}|employed) {_ABOUT}\$?\s?$", re.IGNORECASE)
_AFTER = re.compile(
    rf"^(?: million| billion)? (?:of |in )?{_NOUN}"
    r"(?= (?:in|at|as|for|during|and|which|that|related|with|under|on|to)\b| ?[.,])",
    re.IGNORECASE,
)
_NARROWED = re.compile(
    r"(?: million| billion)? (?:related|relating|on|to|from|under|in connection|associated|of"
    r"|for (?!the (?:fiscal )?years?|fiscal|\d))\b"
)
_POINTS_BACK = re.compile(
    r"\b(?:this|these|those|such|which|that|it|its|they|there|we|increases?|decreases?|changes?"
    r"|amounts?|remaining|remainder|also|and the|included|was|were|is|are|respectively|result)\b"
    r"|^(?:related|in|of|as|for|at|net of)\b",
    re.IGNORECASE,
)


def named_figure(sentence: Sentence) -> tuple[str, Figure] | None:
    """A sentence's first figure, with the words for it."""
    if not sentence.figures:
        return None
    text, first = sentence.text.replace("’", "'"), sentence.figures[0]
    before, after = text[: first.start], text[first.end :]
    match = next(filter(None, (pattern.match(before) for pattern in _BEFORE)), None)
    if match and _NARROWED.match(after):
        return None
    match = match or (_AFTER.match(after) if _HELD.match(before) else None)
    noun = match["noun"] if match else ""
    if _POINTS_BACK.search(noun) or labels.vague(noun) or not labels.readable(noun):
        return None
    return (noun, first) if " " in noun or load_glossary().synonyms(noun) else None
