"""Lines found in running text: "Rent expense was $5 million and $4 million in 2020 and 2019"."""

import re
from dataclasses import dataclass

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.lines import Fact, Line, chronology
from crossfoot.document.model import Period, Sentence
from crossfoot.grammar.syntax import TextRef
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
_MOVED = re.compile(
    rf"{_OPENING}{_NOUN}{_DATED} (?:increased|decreased|rose|fell|grew|declined)"
    r"(?: by)?(?:[\d$%., ]|million|billion|percent|or)* to \$?\s?$",
    re.IGNORECASE,
)
_HELD = re.compile(rf"{_OPENING}{_WE}(?:{_HAD}|employed) {_ABOUT}\$?\s?$", re.IGNORECASE)
_AFTER = re.compile(
    rf"^(?: million| billion)? (?:of |in )?{_NOUN}"
    r"(?= (?:in|at|as|for|during|and|which|that|related|with|under|on|to)\b| ?[.,])",
    re.IGNORECASE,
)
_SHARE = re.compile(
    rf"{_OPENING}{_NOUN} (?:accounted for|represented|made up|comprised) {_ABOUT}[\d.]+ ?% of "
    r"(?:our |the company's )?(?P<whole>[a-z ,&-]+?)(?: (?:in|for|at) [\w ,]*\d{4})? ?\.$",
    re.IGNORECASE,
)
_NARROWED = re.compile(
    r"(?: million| billion)? (?:related|relating|on|to|from|under|in connection|associated|of"
    r"|for (?!the (?:fiscal )?years?|fiscal|\d))\b"
)
_VERBS = {
    "repurchased": "repurchase",
    "issued": "issue",
    "granted": "grant",
    "sold": "sell",
    "acquired": "acquire",
    "purchased": "purchase",
    "repaid": "repay",
    "redeemed": "redeem",
    "paid": "pay",
    "received": "receive",
    "recognized": "recognize",
    "recorded": "record",
    "incurred": "incur",
    "capitalized": "capitalize",
    "opened": "open",
    "operated": "operate",
    "owned": "own",
    "held": "hold",
    "had": "have",
}
_DEED = re.compile(rf"{_OPENING}{_WE}(?P<verb>{'|'.join(_VERBS)}) {_ABOUT}\$?\s?$", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"\b(?:this|these|those|such|which|that|it|its|they|there|we|increases?|decreases?|changes?"
    r"|amounts?|remaining|remainder|also|and the|included|was|were|is|are|respectively|result)\b"
    r"|^(?:related|in|of|as|for|at|net of)\b",
    re.IGNORECASE,
)
_PART_OF_YEAR = re.compile(r"quarter|months|half|\bby\b.*\d{4}|through|since", re.IGNORECASE)


@dataclass(frozen=True)
class Share:
    """ "Exports accounted for 12% of net sales in 2020." """

    part: str
    whole: str
    fact: Fact


@dataclass(frozen=True)
class Deed:
    """ "In 2020 we repurchased 4 million shares." """

    verb: str
    verbed: str
    noun: str
    fact: Fact


def sentence_deed(sentence: Sentence) -> Deed | None:
    if not sentence.figures or _PART_OF_YEAR.search(sentence.text):
        return None
    text, first = sentence.text.replace("’", "'"), sentence.figures[0]
    deed, thing = _DEED.match(text[: first.start]), _AFTER.match(text[first.end :])
    years = labels.YEAR.findall(text)
    if not (deed and thing) or len(years) > 1 or _POINTS_BACK.search(thing["noun"]):
        return None
    if labels.words(thing["noun"]) & {"cash", "respectively"} or not labels.readable(thing["noun"]):
        return None
    fact, verbed = _fact(sentence, 1, int(years[0]) if years else None), deed["verb"].lower()
    noun = f"shares of {thing['noun']}" if first.raw.endswith("shares") else thing["noun"]
    return Deed(_VERBS[verbed], verbed, noun, fact) if fact.unit != "percent" else None


def sentence_line(sentence: Sentence) -> Line | None:
    years = [int(year) for year in labels.YEAR.findall(sentence.text)]
    if not sentence.figures or _PART_OF_YEAR.search(sentence.text):
        return None
    noun, numbers = _subject(sentence, years)
    if not noun or _POINTS_BACK.search(noun) or labels.vague(noun) or not labels.readable(noun):
        return None
    if len(noun.split()) < 2 and not load_glossary().synonyms(noun):
        return None
    dates: list[int | None] = [*years] or [None]
    facts = [_fact(sentence, number, year) for number, year in zip(numbers, dates, strict=False)]
    if len({fact.period for fact in facts}) < len(facts) or len({f.unit for f in facts}) > 1:
        return None
    facts.sort(key=lambda fact: chronology(fact.period))
    return Line(None, noun, (), (), tuple(facts))


def sentence_share(sentence: Sentence) -> Share | None:
    if len(sentence.figures) != 1 or not (match := _SHARE.match(sentence.text)):
        return None
    years = labels.YEAR.findall(sentence.text)
    if len(years) != 1 or _POINTS_BACK.search(match["noun"]):
        return None
    return Share(match["noun"], match["whole"], _fact(sentence, 1, int(years[0])))


def _subject(sentence: Sentence, years: list[int]) -> tuple[str, range]:
    """What the figures are of, and the numbers of those that pair off with the years."""
    text, figures = sentence.text.replace("’", "'"), sentence.figures
    before, after = text[: figures[0].start], text[figures[0].end :]
    paired = len(figures) == len(years) or (len(years) <= 1 and "respectively" not in text)
    if paired and (len(years) <= 1 or _listed(sentence)):
        numbers = range(1, max(len(years), 1) + 1)
        for pattern in _BEFORE:
            if (match := pattern.match(before)) and not _NARROWED.match(after):
                return match["noun"], numbers
        if _HELD.match(before) and (match := _AFTER.match(after)):
            return match["noun"], numbers
    for number, figure in enumerate(figures[:3] if "respectively" not in text else (), 1):
        if years and years[0] == max(years) and (match := _MOVED.match(text[: figure.start])):
            dated = labels.YEAR.search(re.split(r"from|compared|over", text)[0])
            return (match["noun"] if dated else ""), range(number, number + 1)
    return "", range(0)


def _listed(sentence: Sentence) -> bool:
    """Whether nothing but dates and joining words stands between the figures."""
    pairs = zip(sentence.figures, sentence.figures[1:], strict=False)
    between = " ".join(sentence.text[a.end : b.start] for a, b in pairs)
    joining = {"million", "billion", "compared", "with", "up", "down", "versu", "approximately"}
    return labels.words(labels.timeless(between)) <= joining


def _fact(sentence: Sentence, number: int, year: int | None) -> Fact:
    figure = sentence.figures[number - 1]
    period = Period(year) if year else None
    return Fact(TextRef(sentence.number, number), figure.value, period, figure.unit, figure.scale)
