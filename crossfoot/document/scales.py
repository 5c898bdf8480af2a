"""Units and scales: the words for them, and notes such as "in millions, except per share"."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from crossfoot.document.memo import memo

ONE = Fraction(1)
PERCENT = Fraction(1, 100)
BASIS_POINT = Fraction(1, 10_000)
MOST_SHARES = 3 * 10**10
"""More than the largest companies have: a scale that would give more is not meant for shares."""

SCALES = {
    word: Fraction(10**power)
    for power, words in (
        (3, "thousand thous k"),
        (5, "lakh"),
        (6, "million m mm mn mil mln mio"),
        (7, "crore"),
        (9, "billion b bn bil bln"),
        (12, "trillion t tn"),
    )
    for word in words.split()
}
_CODES = "USD EUR GBP JPY CNY CAD AUD CHF HKD SGD INR KRW SEK NOK DKK BRL MXN ZAR NZD TWD"
CURRENCIES = {code.lower(): code for code in _CODES.split()} | {
    "$": "USD",
    "us$": "USD",
    "u.s.$": "USD",
    "c$": "CAD",
    "cdn$": "CAD",
    "$ can": "CAD",
    "a$": "AUD",
    "hk$": "HKD",
    "s$": "SGD",
    "nt$": "TWD",
    "nz$": "NZD",
    "r$": "BRL",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY",
    "₹": "INR",
    "rs.": "INR",
    "₩": "KRW",
    "rmb": "CNY",
}
MONEY = frozenset(CURRENCIES.values())
"""The units that are currencies."""
_NAMED_CURRENCIES = {
    "canadian dollar": "CAD",
    "australian dollar": "AUD",
    "dollar": "USD",
    "euro": "EUR",
    "sterling": "GBP",
    "yen": "JPY",
}
_SIGNS = [re.escape(sign) for sign in sorted(CURRENCIES, key=len, reverse=True)]
CURRENCY = (
    "|".join(sign for sign in _SIGNS if not sign[0].isalpha())
    + f"|(?=[a-z])(?<![a-z])(?:{'|'.join(sign for sign in _SIGNS if sign[0].isalpha())})"
)
"""A pattern, to be compiled without regard to case."""

PREFIXED = r"(?<![\w.'’])(?<!\d )([kmt])((?:eur|usd|gbp|chf|sek|nok|dkk)\b|[$€£](?! ?[\w(.]))"
"""A pattern for a currency with its scale in front: "k€", "MSEK", and "TEUR" for thousands."""

_PREFIXED = re.compile(PREFIXED, re.I)
_WORD = r"thousand|thous|million|billion|trillion|lakh|crore"
_SCALE = re.compile(
    rf"(?:(?<![a-z])|(?<=in))(?P<word>{_WORD})s?(?![a-z])"
    rf"|(?:{CURRENCY}|\bin |\((?=mm|mn|bn)) ?['’]?(?P<short>mm|mn|mln|mio|bn|m|k|b)(?![\w&/-])"
    r"|(?<![\d,.])(?<!\d )(?P<zeros>000(?:,000)?)(?:['’]?s)?(?![\d,])|\bx ?1,?000\b"
    r"|\bin \$?1,?000['’]?s\b",
    re.I,
)
_AMOUNT_BEFORE = re.compile(
    r"(?:\d|\b(?:per|a|one|two|three|four|five|ten|several|of|nearest|not in))[ -]?$", re.I
)
_YEAR_BEFORE = re.compile(r"(?<![$\d.,])(?:19|20)\d\d $")
_CURRENCY = re.compile(
    rf"(?<!\d)({CURRENCY})(?=(?:mn?|mm|bn?|k|in)?(?![a-z]))(?! ?\.?(?!000)\d)"
    r"|(?:^|\(|\b(?:in|of|current|constant) )"
    rf"(?:u\.?s\.? )?({'|'.join(_NAMED_CURRENCIES)})s?\b(?=\)|,| ?$| in | and | ?\W)",
    re.I,
)
# Most texts declare nothing, and this is quick to say so.
_MAY_DECLARE = re.compile(
    r"illion|thous|lakh|crore|0(?<![\d,.]0)00|x ?1,?000|000['’]?s|[$€£¥₹₩](?! ?[1-9(.-])"
    r"|dollar|euro|sterling|yen|rmb"
    rf"|\((?:mm|mn|bn)|in (?:m[mnil]|bn|[mkb]\b)|{_CODES.lower().replace(' ', '|')}"
)
_WHOLE = re.compile(
    rf"\bnot in (?:{_WORD})s|\b(?:whole|actual)(?= (?:u\.s\. )?(?:dollars|euros)\b)", re.I
)
_OF_MONEY = re.compile(r"dollar|[$€£]", re.IGNORECASE)
_EXCEPT = re.compile(r"\b(?:except|excluding|other than)(?:ing)?([^)]*)", re.I)
_SHARES_IN = re.compile(
    rf"\bshares?\b(?:(?!except|dollars|\$)[a-z ,]){{0,50}}?\bin ({_WORD})s?"
    rf"|({_WORD})s? of (?:common )?shares",
    re.I,
)
_MONEY_AND_SHARES = re.compile(
    r"(?:dollars|amounts|euros|pounds|[$€£¥₹]) ?(?:and|[&+/,]) ?(?:common )?shares?\b"
    r"(?! (?:and|&) per)|(?<!per )\bshares? ?(?:and|[&+/]) ?(?:dollar|[$€£¥₹])",
    re.I,
)
_MAY_BE_PROPORTION = re.compile(r"%|p(?:er ?cent|ct|oints|p\b|ts)|bps")
_PERCENT = re.compile(r"(?<![\d.])(?<!\d )%|(?<!\d )\bper ?cent(?:ages?)?\b|\bpct\b", re.I)
_POINTS = re.compile(
    r"(?<!\d )(?:percentage points?|% ?p(?:oin)?ts?|\bpp\b(?! ?&)|\bp?pts\b)", re.I
)
_BASIS_POINTS = re.compile(r"(?<!\d )(?<!\d)(?:basis points|\bbps\b)", re.I)


@dataclass(frozen=True, slots=True)
class Note:
    """What a header, a caption or a sentence says about the figures under it."""

    scale: Fraction | None = None
    unit: str | None = None
    share_scale: Fraction | None = None
    """The scale of share counts, where they have their own."""
    exceptions: str = ""
    """What follows "except", in lower case."""
    money_only: bool = False
    """Whether the scale is said to be that of money: "dollars in thousands"."""


SILENT = Note()


@memo
def read_note(text: str) -> Note:
    """The scale and currency that the text declares. "$5 million" declares nothing."""
    if not _MAY_DECLARE.search(text.lower()):
        return SILENT
    if _WHOLE.search(text) and not _SCALE.search(_WHOLE.sub("", text)):
        return replace(read_note(_WHOLE.sub("", text)), scale=ONE)
    text = _PREFIXED.sub(_in_full, text)
    both = _MONEY_AND_SHARES.search(text)
    shares = None if both else _SHARES_IN.search(text)
    share_scale = SCALES[(shares[1] or shares[2]).lower()] if shares else None
    scales = [
        _scale_of(match)
        for match in _SCALE.finditer(text)
        if _declares(text, match) and not (shares and match.start() in range(*shares.span()))
    ]
    currency = _CURRENCY.search(text)
    unit = None
    if currency:
        unit = (CURRENCIES | _NAMED_CURRENCIES)[(currency[1] or currency[2]).lower()]
    if not (scales or share_scale or unit):
        return SILENT
    excepted = _EXCEPT.search(text)
    exceptions = excepted[1].lower() if excepted else ""
    money_only = not both and _OF_MONEY.search(text) is not None
    return Note(scales[0] if scales else None, unit, share_scale, exceptions, money_only)


def merge_notes(*notes: Note) -> Note:
    """The first scale, with what was said along with it, and the first currency."""
    merged = SILENT
    for note in notes:
        if note is not SILENT:
            nearer = merged if merged.scale else note
            share_scale = merged.share_scale or nearer.share_scale
            merged = replace(nearer, unit=merged.unit or note.unit, share_scale=share_scale)
    return merged


def _in_full(match: re.Match[str]) -> str:
    return f"{match[2]} in {'millions' if match[1] in 'mM' else 'thousands'}"


def _declares(text: str, match: re.Match[str]) -> bool:
    before = text[max(0, match.start() - 12) : match.start()]
    return not (match["word"] and _AMOUNT_BEFORE.search(before)) or bool(
        _YEAR_BEFORE.search(before)
    )


def _scale_of(match: re.Match[str]) -> Fraction:
    word = match["word"] or match["short"] or ("m" if match["zeros"] == "000,000" else "k")
    return SCALES[word.lower()]


@lru_cache(maxsize=1 << 16)
def read_proportion(text: str) -> Note:
    """Whether a header says that the bare figures under it are percentages or points."""
    if not _MAY_BE_PROPORTION.search(text.lower()):
        return SILENT
    if _POINTS.search(text):
        return Note(PERCENT, "points")
    if _BASIS_POINTS.search(text):
        return Note(BASIS_POINT, "points")
    return Note(PERCENT, "percent") if _PERCENT.search(_EXCEPT.sub("", text)) else SILENT
