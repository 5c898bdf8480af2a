"""Header text as a person would say it: cleaned, stripped of its period, and reworded."""

import re
from functools import lru_cache
from random import Random

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
YEAR = re.compile(r"(?<![\d,.$])(?:19[6-9]\d|20[0-4]\d)(?!\d|[,.]\d{3})")
_PERIOD = re.compile(
    r"(?:\b(?:as|of|at|for|the|in|on|during)\s+)*(?:"
    r"\b\d{4}-\d\d-\d\d\b|\b\d\d?/\d\d?/\d{2,4}\b"
    rf"|\b\d\d?\s+{_MONTH}|\b{_MONTH}(?:\s*\d\d?(?!\d))?,?|\bfy\s?\d+|{YEAR.pattern}"
    r"|(?:\b(?:three|six|nine|twelve|fiscal|calendar|\d\d?)[\s-]+)*"
    r"\b(?:years?|months?|weeks?|quarters?|periods?)[\s-]*end(?:ed|ing)?\b"
    r"|\b(?:first|second|third|fourth|1st|2nd|3rd|4th)\s+(?:quarter|half)\b|\b(?:q[1-4]|[1-4]q)\b"
    r"|\b(?:three|six|nine|twelve) months\b|\byear[ -]to[ -]date\b|\bytd\b"
    r"|\bfiscal(?:\s+years?)?\b|^(?:years?|quarters?|first|second|third|fourth"
    r"|as of(?: and)?|at)$)",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"\([^()]*(?:million|thousand|billion|000|note|unaudited|dollars|\$(?! per)|restated)[^()]*\)"
    r"|\(?(?:\$|dollars|amounts)?\s*\bin (?:millions|thousands|billions)\b.*"
    r"|^(?:millions|thousands)\b.*"
    r"|\(\s*\w\s*\)|\(\d+(?:,\s*\d+)*\)|\[\w+\]|[*†‡®™]+|(?<=[a-z)])\s?-\d$|(?<=[a-z]{3})\d(?:,\d)*$",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\s*/?\([^()]*\)/?")
_LEADER = re.compile(r"^(?:less|add|plus|deduct|of which)\b[:\s-]*", re.IGNORECASE)
_GLUED = re.compile(
    r"[a-z]{3}[A-Z][a-z]|[A-Za-z]{17}|(?<!\w)[a-z]{5,}(?<!dem)(?<!exp)(?<!thous)and\b|[^\w\s&,.'’/()%$+–—-]"
)
_SMALL = frozenset({"the", "of", "and", "for", "in", "on", "to", "from", "a", "at", "by", "s"})
_MAX_WORDS = 10

_VAGUE = re.compile(
    r"(?:all )?others?(?: net)?|net|gross|basic|diluted|current|non ?current|deferred|federal|state"
    r"|foreign|domestic|subtotal|amounts?|balance|high|low|average|thereafter|(?:long|short) term"
    rf"|s|consolidated|{_MONTH}|(?:beginning|end) of (?:year|period)|",
)
_COMPUTED = re.compile(
    r"^(?:[%$]|percent(?:age)?|dollar|amount of|net|total)?\s*"
    r"(?:change|variance|increase|decrease|inc\b|incr\b|growth|better|favou?rable)"
    r"(?! in [a-z]| \(?decrease\)? in [a-z])|\w change$|\b(?:vs|versus|compared)\b"
    r"|[%$] ?(?:change|chg)",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\b(?:data|results|information|summary|highlights|disclosures?|metrics|statements?|sheets?"
    r"|adjustments?|statistics|measures|ratios|reconciliation|as of|at)\b|liabilities and",
    re.IGNORECASE,
)


@lru_cache(maxsize=1 << 16)
def clean(header: str) -> str:
    """Without footnote marks, scale notes and stray punctuation."""
    text = " ".join(_NOTE.sub(" ", header).split())
    return _LEADER.sub("", text).strip(" :;,.-–—$•").replace(" ,", ",")


@lru_cache(maxsize=1 << 16)
def timeless(header: str) -> str:
    """What a header says besides its period: "Balance" for "Balance at May 31, 2020"."""
    return clean(_PERIOD.sub(" ", clean(header)).replace("( )", ""))


@lru_cache(maxsize=1 << 16)
def words(label: str) -> frozenset[str]:
    """The content words, singular, so that two spellings of one label compare equal."""
    text = re.sub(r"\bnon[- ]", "non", _ASIDE.sub(" ", label.lower()).replace(".", ""))
    found = re.findall(r"[a-z0-9%]+", text)
    return frozenset(word.removesuffix("s") for word in found if word not in _SMALL)


@lru_cache(maxsize=1 << 16)
def key(label: str) -> frozenset[str]:
    """Equal for labels that a question could not tell apart."""
    return words(label) - {"total", "consolidated"}


@lru_cache(maxsize=1 << 16)
def readable(label: str) -> bool:
    return (
        len(label.split()) <= _MAX_WORDS
        and re.search(r"[A-Za-z]{2}|[A-Z]\.[A-Z]", label) is not None
        and label.count("(") == label.count(")")
        and not _GLUED.search(label)
        and label.split()[-1].lower() not in _SMALL
        and label.split()[0] not in _SMALL
    )


@lru_cache(maxsize=1 << 16)
def vague(label: str) -> bool:
    """Whether the label means nothing without the header above it: "Other", "Diluted"."""
    text = " ".join(re.findall(r"[a-z]+", _ASIDE.sub("", label.lower())))
    return _VAGUE.fullmatch(text.removeprefix("total").strip()) is not None


@lru_cache(maxsize=1 << 16)
def computed(header: str) -> bool:
    """Whether a header stands over changes that the report itself worked out."""
    return _COMPUTED.search(header) is not None


def filler(header: str) -> bool:
    """Whether a header only arranges the page: "Balance sheet data"."""
    return _FILLER.search(header) is not None


def in_sentence(label: str) -> str:
    """Lower case, but for acronyms."""
    if label.isupper() and len(label) > 6:
        return label.lower()
    return " ".join(
        word if sum(map(str.isupper, word)) > 1 else word.lower() for word in label.split()
    )


_REWORDINGS = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^total (?=\w+)", ""),
        (r"^(.*), net$", r"net \1"),
        (r"^(.*), net\b.*", r"\1"),
        (r"^([^,]{12,}),? (?:net of|including|excluding|at|less) .*", r"\1"),
        (r"^(\w+ [^,]+), [^,]+$", r"\1"),
        (r"^(\w+ .{6,}|\w+(?:ing|ion)) (?:expenses?|costs?)$", r"\1"),
        (r"^(.{6,}) (?:expenses?|costs?)$", r"\1 spending"),
        (r"\bexpenses?$", "costs"),
        (r"\bcosts$", "expenses"),
        (r"\brevenues\b", "revenue"),
        (r"(?<!deferred )(?<!unearned )\brevenues?$", "sales"),
        (r"^(?!.*\b(?:of|from|asset|land)\b)(.*?)(?:net )?sales$", r"\1revenue"),
        (r"\b(operating|net|segment) (?:income|earnings)\b", r"\1 profit"),
        (r"\bearnings\b(?! per)", "income"),
        (r" and ", " & "),
        (r" & ", " and "),
        (r"^(\w+) and (\w+)$", r"\2 and \1"),
        (
            r"^(\w+(?:ion|ments?|ases|ance|come|osts?|ales)) (?:of|for"
            r"|from) (\w+(?: \w+)?)(?<!sold)$",
            r"\2 \1",
        ),
        (r"^(?!net|total|gross|operating|other|deferred)(\w+) (revenues?|sales)$", r"\2 from \1"),
        (r"^(.+?)\s*[–—]\s*(.+)$", r"\2 \1"),
        (r"\bU\.S\.?", "US"),
        (r"\bUnited States\b", "the US"),
        (r"(?<=[a-z])-(?=[a-z])", " "),
        (r"^net cash .*(operating|investing|financing) activities$", r"\1 cash flow"),
        (r"^net cash .*(operating|investing|financing) activities$", r"cash from \1 activities"),
        (r"^(.{8,}) attributable to (?!non).*", r"\1"),
        (r"^(\w+ \w+.*) and other\b.*", r"\1"),
        (r"^(?!general|selling)(\w{5,}(?: \w+)?) and \w+$", r"\1"),
        (r"\b(expense|cost|payment|charge|fee|expenditure)s$", r"\1"),
    )
)


@lru_cache(maxsize=1 << 16)
def without_asides(label: str) -> str:
    """ "Net income" for "Net income (loss)"."""
    return " ".join(_ASIDE.sub(" ", label).split()).replace(" ,", ",") or label


@lru_cache(maxsize=1 << 16)
def rewordings(label: str) -> tuple[str, ...]:
    """Shortened, reordered and paraphrased forms. Some may fit another line: the caller checks."""
    plain = without_asides(label)
    forms = (pattern.sub(replacement, plain) for pattern, replacement in _REWORDINGS)
    return tuple(dict.fromkeys(f for f in forms if f != plain and readable(f) and not vague(f)))


def spoken(label: str, rng: Random) -> str:
    label = without_asides(clean(label)) if rng.random() < 0.85 else clean(label)
    return in_sentence(label) if rng.random() < 0.7 else label
