"""The one number parser: `parse_figure` for a whole cell, `find_figures` for running text.

>>> parse_figure("$(0.09)").value, parse_figure("(8)%").value
(Fraction(-9, 100), Fraction(-2, 25))
>>> [figure.raw for figure in find_figures("In 2024 sales rose 5% to $3.1 million.")]
['5%', '$3.1 million']
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from crossfoot.document.model import Figure
from crossfoot.document.periods import without_periods
from crossfoot.document.scales import BASIS_POINT, CURRENCIES, CURRENCY, ONE, PERCENT, SCALES

_MINUS = "[-−–—‒‐‑﹣]"
_SPACE = "[ \u00a0\u202f\u2009]"
# Digit runs are bounded: a cell of a million digits is text, not a sum to be worked out.
_DIGITS = {
    ".": rf"\d{{1,3}}(?:(?:,\d\d){{0,3}}(?:, ?\d{{3}}){{1,9}}|(?:(?:{_SPACE}|['’])\d{{3}}){{1,9}})"
    r"(?:\.\d{0,30})?|\d{1,30}(?:\.\d{0,30})?(?:e[-+]?\d\d?)?|\.\d{1,30}",
    ",": rf"\d{{1,3}}(?:(?:{_SPACE}|[.'’])\d{{3}}){{1,9}}(?:,\d{{1,30}})?"
    r"|\d{1,30}(?:,\d{1,30})?(?:e[-+]?\d\d?)?|,\d{1,30}",
}
_PROPORTION = (
    r"(?P<points>(?:percentage|%)[ -]?p(?:oin)?ts?\b|p?pts?\b\.?|pp\b|points?\b)"
    r"|(?P<percent>%|per ?cent\b|pct\b)|(?P<basis>basis[ -]points?\b|bps?\b)"
)
_SCALE_WORD = r"(?:thousand|million|billion|trillion|lakh|crore)s?|mm|mn|mln|bn"
_UNIT = r"shares|years?|yrs?|months?|weeks?|days?|hours?|times|cents?"
_MARK = r"\( ?(?:\d\d?|[a-z]{1,2}|[ivx]{3,4}|\*{1,3}) ?\)|\[\w{1,2}\]|[*†‡§#¹²³⁴⁵⁶⁷⁸⁹⁰⁽⁾]"
_CELL = {
    decimal: re.compile(
        rf"(?P<before>(?:(?:[(+~≈≥≤]|{_MINUS}|{CURRENCY})\s*){{0,4}})(?P<digits>{digits})"
        r"(?: \( (?P=digits) \))?(?P<closed>\s*\))?"
        rf"(?:\s*(?P<scale>{_SCALE_WORD}|[kmb])\b)?"
        rf"(?:\s*(?:{_PROPORTION}|(?P<currency>{CURRENCY})|(?P<unit>(?:{_UNIT}|x)\b|¢)))?"
        rf"(?: \( \+?[\d.,]* ?% \))?(?P<after>\s*\)| ?{_MINUS})?"
        r"(?: ?\(?(?P<side>[cd]r)\b\.?\)?)?"
        rf"(?P<each>\s*(?:per |/ ?)share)?(?:[\s,]*(?:{_MARK})){{0,4}}(?: ?[epr])?",
        re.IGNORECASE,
    )
    for decimal, digits in _DIGITS.items()
}
_BARE = re.compile(r"-?(?:[1-9]\d{0,2}(?:,\d{3}){1,9}|[1-9]\d{0,29}|0)(?:\.\d{1,30})?")
"""Most cells are no more than this, and are spared the pattern above."""
_PROSE = re.compile(
    rf"(?=[-−–($€£¥₹₩.\d]|\b[a-z.]{{1,4}}\$|\b[a-z]{{3}} ?\d)"
    rf"(?P<before>(?:(?<![\w%)])(?<![\d%] )[-−–](?=\S))?(?:(?:{CURRENCY}) ?(?:\( ?|[-−–] ?)?)?)"
    r"(?:(?<=[$€£¥₹₩])|(?<=usd|eur|gbp|rmb|chf)|(?<!\w)(?<!\d\.)(?<![a-z]\.))"
    r"(?P<digits>(?P<comma>\d{1,3}(?:\.\d{3}){1,9},\d\d?(?![\d.,]?\d)"
    rf"|(?<![\d%],)\d{{1,3}},\d\d?(?= ?(?:[%€]|(?:{_SCALE_WORD})\b)))"
    r"|\d{1,3}(?:,\d\d){0,3}(?:[,\u202f\u2009]\d{3}){1,9}(?!\d)(?:\.\d{1,30})?"
    r"|\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?!\d)"
    r"(?P<echo> \( (?P=digits) \))?(?P<closed> ?\))?"
    rf"(?:[ -]?(?P<scale>{_SCALE_WORD}|(?<=\d)[kmb])\b)?"
    rf"(?: ?(?:{_PROPORTION})(?: \( \+?[\d.]* ?% \))?|[ -]?(?P<unit>(?:{_UNIT}|(?<=\d)x)\b|¢)"
    r"| (?P<currency>(?:usd|eur|gbp|chf)\b|[€£](?! ?\d)))?",
    re.IGNORECASE,
)
_NO_CENTS = re.compile(r"(?<=\d)[,./]-(?=$| ?[€A-Z])")
"""As in "5,-" and "1,200/-", where the dash is no minus."""
_SEPARATORS = {decimal: re.compile(rf"[^\deE+\-{decimal}]") for decimal in _DIGITS}
_DIGIT = re.compile(r"\d")
_FULL_WIDTH = re.compile(r"[０-９（）＋－＄％]|(?<=[０-９])[．，](?=[０-９])")
_SPELLED = "one two three four five six seven eight nine ten eleven twelve"
_SPELLED_VALUES = {word: value for value, word in enumerate(_SPELLED.split(), 1)}
_SPELLED_AMOUNT = re.compile(
    rf"(?<![\w-])({'|'.join(_SPELLED_VALUES)}) (percent|million|billion)\b", re.IGNORECASE
)
_NAMES_SOMETHING = re.compile(
    r"(?:\b(?:notes?|items?|pages?|forms?|sections?|rules?|topic|subtopic|exhibits?|tier|level"
    r"|asc|asu|s?fas|fin|ias|ifrs|eitf|sab|apb|chapter|schedule|table|figure|phase|part|s&p"
    r"|poor ?['’]?s|russell|fortune|ftse|nikkei)"
    r"|\bno ?\.|#) ?$|[a-z]-$"
)
_CONTINUES_A_NAME = re.compile(r"[a-z]|-[kq]\b| ?\( ?k ?\)", re.IGNORECASE)
_COUNTED = re.compile(r" (?:full-time |part-time )?(?:employees|people|square|acres|miles)\b")
_EACH = re.compile(r" (?:per|a) (?:\w+ ){0,3}share\b", re.IGNORECASE)
_RANGE = re.compile(r" ?(?:,|,? ?(?:and|to|or)|[-–]) ?")
_CURRENCY = re.compile(CURRENCY, re.IGNORECASE)
_NEGATIVE = re.compile(rf"\(|{_MINUS}")
_NIL = re.compile(rf"(?:{CURRENCY})?\s*\(?(?:(?:{_MINUS}|[―─_]){{1,3}}|nil|-0-)\)?\s*[%$€]?", re.I)
_MISSING = re.compile(
    r"[$€£]? ?(?:n\.? ?/? ?[amsr]\.?|\.{2,3}|…|\*{1,3}|[xf†‡]|nan|none|null|#n/a"
    r"|#(?:div/0|value|ref|num|null)!|#name\?|tb[acd]"
    r"|not (?:applicable|available|meaningful)|\((?:na|d|s|x)\)) ?%?",
    re.IGNORECASE,
)


def parse_figure(text: str, decimal: str = ".") -> Figure | None:
    """The figure that is the whole of `text`, footnote marks aside. None for anything else.

    As in a ledger, "2,350 CR" is negative and "2,350 DR" positive. "₹2,350 Cr" is in crores.
    """
    if decimal == "." and _BARE.fullmatch(text):
        whole, _, cents = text.replace(",", "").partition(".")
        value = Fraction(int(whole + cents), 10 ** len(cents)) if cents else Fraction(int(whole))
        return Figure(text, value, 0, len(text))
    written = _narrowed(text).strip().removeprefix("'")
    if written[:1] == "<" and written[-1] == ">":
        written = f"({written[1:-1]})"
    match = _CELL[decimal].fullmatch(_NO_CENTS.sub("", written) if "-" in written else written)
    if match is None or match["digits"] == "000":  # "$000" is a note of scale.
        return None
    if match["scale"] == "m" and " m" in text and not _CURRENCY.search(text):
        return None  # Metres, more likely than millions.
    before, after = match["before"], match["after"] or ""
    if (match["closed"] or ")" in after) and "(" not in before:
        return None
    negative = bool(_NEGATIVE.search(before + after))
    value, unit, scale = _amount(match, decimal)
    scale = scale or (ONE if match["each"] else None)
    if match["side"] and match["side"].lower() == "cr":
        if unit == "INR" and not scale:
            scale = SCALES["crore"]
        else:
            negative = True
    return Figure(text, -value if negative else value, 0, len(text), unit, scale)


def _narrowed(text: str) -> str:
    """Digits and signs as an East Asian keyboard types them, made plain in their places."""
    if text.isascii():
        return text
    return _FULL_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def is_nil(text: str) -> bool:
    """Whether a cell holds only a dash, which among amounts means zero."""
    return _NIL.fullmatch(text) is not None


def is_missing(text: str) -> bool:
    """Whether a cell says that there is no figure: "n/a", "NM", ".."."""
    return _MISSING.fullmatch(text) is not None


def _amount(match: re.Match[str], decimal: str) -> tuple[Fraction, str | None, Fraction | None]:
    """The unsigned value, the unit and the scale."""
    digits = _SEPARATORS[decimal].sub("", match["digits"]).replace(decimal, ".")
    value = Fraction(int(digits)) if digits.isdigit() else Fraction(Decimal(digits))
    if match["percent"]:
        return value / 100, "percent", ONE
    if match["points"] or match["basis"]:
        return value, "points", PERCENT if match["points"] else BASIS_POINT
    scale = SCALES[match["scale"].lower().removesuffix("s")] if match["scale"] else None
    if currency := _CURRENCY.search(match["before"] + (match["currency"] or "")):
        return value, CURRENCIES[currency[0].lower()], scale
    if not match["unit"]:
        return value, None, scale
    word = match["unit"].lower()
    unit = {"x": "times", "¢": "cents", "yr": "years", "yrs": "years"}.get(word, word)
    return value, unit.removesuffix("s") + "s", scale


def find_figures(text: str) -> tuple[Figure, ...]:
    """The amounts in a sentence or a question. Dates and names ("Note 5", "10-K") are not."""
    text = _narrowed(text)
    spelled = "illion" in text or "percent" in text
    figures = [_spelled(match) for match in _SPELLED_AMOUNT.finditer(text)] if spelled else []
    if _DIGIT.search(text):
        undated = without_periods(text)
        for match in _prose_matches(text):
            dated = undated[match.start("digits")] == " "
            if (figure := _in_prose(text, match)) and (not dated or _is_no_date(text, match)):
                figures.append(figure)
    figures.sort(key=lambda figure: figure.start)
    return _share_suffixes(text, figures)


def _prose_matches(text: str) -> Iterator[re.Match[str]]:
    """The pattern is slow to rule a place out, so it only starts a little before a digit."""
    position = 0
    while (digit := _DIGIT.search(text, position)) and (
        match := _PROSE.search(text, max(position, digit.start() - 9))
    ):
        yield match
        position = match.end()


def _spelled(match: re.Match[str]) -> Figure:
    value, word = Fraction(_SPELLED_VALUES[match[1].lower()]), match[2].lower()
    if word == "percent":
        return Figure(match[0], value / 100, *match.span(), "percent", ONE)
    return Figure(match[0], value, *match.span(), None, SCALES[word])


def _is_no_date(text: str, match: re.Match[str]) -> bool:
    """Whether what looks like a year is a count, as in "2000 employees"."""
    return bool(_CURRENCY.search(match["before"]) or _COUNTED.match(text, match.end()))


def _in_prose(text: str, match: re.Match[str]) -> Figure | None:
    start, end = match.span()
    negative = bool(_NEGATIVE.search(match["before"]))
    value, unit, scale = _amount(match, "," if match["comma"] else ".")
    before = text[max(0, start - 12) : start]
    if before.endswith("[") and text.startswith("]", end) and end - start < 3 and not unit:
        return None  # A footnote mark.
    if match["closed"] and "(" not in match["before"]:
        opened = before.rstrip().endswith("(")
        suffixed = end > match.end("closed")
        if opened and not match["before"] and not suffixed and len(match["digits"]) == 1:
            return None  # A footnote mark, or the number of an item in a list.
        if opened and (not match["before"] or match["scale"]):
            negative, start = True, text.rindex("(", 0, start)
        else:
            end = match.start("closed")
            if not match["before"]:
                value, unit, scale = Fraction(re.sub(r"[^\d.]", "", match["digits"])), None, None
    elif "(" in match["before"] and text[end : end + 2].lstrip().startswith(")"):
        end = text.index(")", end) + 1
    plain = unit is None and scale is None
    if plain and (_NAMES_SOMETHING.search(before.lower()) or _CONTINUES_A_NAME.match(text, end)):
        return None
    if scale is None and _EACH.match(text, end):
        scale = ONE
    return Figure(text[start:end], -value if negative else value, start, end, unit, scale)


def _share_suffixes(text: str, figures: list[Figure]) -> tuple[Figure, ...]:
    """In "$3 and $4 million" and in "5 to 7%", the last figure's suffix is the first's too."""
    for index in range(len(figures) - 2, -1, -1):
        this, after = figures[index], figures[index + 1]
        if this.scale or not after.scale or not _RANGE.fullmatch(text, this.end, after.start):
            continue
        if after.unit == "percent" and this.unit is None and this.value < 100:
            figures[index] = replace(this, unit="percent", scale=PERCENT)
        elif this.unit in (None, after.unit) and after.unit != "percent" and this.value < 1000:
            figures[index] = replace(this, unit=after.unit, scale=after.scale)
    return tuple(figures)
