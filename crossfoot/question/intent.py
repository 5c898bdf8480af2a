"""What kind of answer a question wants, as far as its wording tells."""

import re

from crossfoot.question.analysis import Question
from crossfoot.question.words import stems

CHANGE = stems(
    """change difference differ delta movement move moved increase decrease rise rose risen fall
    fell fallen decline drop up down improve improvement worsen expand expansion widen narrow
    shrink shrank compress gain swing trend compare compared comparison vs versus against go went"""
)
GROWTH = stems("growth grow")
MORE = stems("higher greater larger bigger more above exceed stronger")
LESS = stems("lower smaller less below weaker")
MOST = stems("highest greatest largest biggest most peak strongest")
LEAST = stems("lowest smallest least weakest")
AVERAGE = stems("average avg mean")
FILLER = stems(
    """company firm business calculate compute find figure number value amount level result year
    period date time fiscal total overall consolidated generate make made earn achieve report
    post get got have stand stood come came end ended over through since percent point basis bps
    pp pts dollars usd millions billions thousands approximately roughly exactly know want need
    like see look implied actual just same"""
)
ARITHMETIC = stems(
    """sum add plus minus subtract divide multiply times combined together ratio proportion portion
    fraction share part rate cagr compound annual annually per net absolute relative max maximum
    min minimum range top bottom best worst fastest slowest faster slower fewer fewest better worse
    count respective respectively all every account represent make contribute comprise come spend
    pay bring brought cost out off across among around after before prior previous next following
    last first second third one two three four five big large high low given based shown listed
    table use term include exclude excluding including without not no only still yet ever there
    would if assume assuming continue keep kept stay remain hold expect project relate due here
    item line category segment type kind group region record recognize incur receive owe carry
    take took sell sold worth size gap double half under considering observed variation associated
    mathematical occurred reduction reduce information components provide different expressed money
    whole consist composed likely according until impact affected concerning regarding towards
    attributable outperform cumulative basis terms biggest contributor come run ran throw threw
    sit sat book booked amounted equal versus relative overall say said whats about fast quickly
    happen happened back effectively"""
)
ASKING = CHANGE | GROWTH | MORE | LESS | MOST | LEAST | AVERAGE | FILLER | ARITHMETIC
"""The stems with which a question asks, and which a document therefore need not print."""

_OPENING = r"(?:^|[,.;:?] )\W*(?:(?:please|briefly|can you|could you|tell me|and|so|but)\s+)*"
_PROSE = re.compile(
    rf"""{_OPENING}(?:
        why | how\ come | explain | describe | discuss | summari[sz]e | outline | define
      | (?:what|which)(?:\ \w+)?\ (?:caused?|drove|drives?|led\ to|explains?|is\ driving)
      | what(?:['’]s|\ is|\ was|\ are|\ were)\ (?:behind|(?:the\ )?(?:(?:main|primary|key)\ )?
            (?:reasons?|causes?|drivers?|factors|purpose|definition|meaning|rationale)
            \ (?:for|of|behind|that|why))
      | what\ (?:does|do|did)\ (?!.*\b(?:how|percent|share)\b).*\ (?:mean|say\ about|refer\ to)
            (?=\W*$|(?<=about)|(?<=to))
      | what\ (?:are|were|is)\ (?:\S+\ ){{0,4}}
            (?:strategy|risk\ factors|(?:main|key|biggest)\ risks|policy)
            (?=\W*$|\ (?:for|on)\b)
      | what\ (?:risks|happen(?:s|ed)\ (?:if|when)|account(?:s|ed)\ for\ the\ (?:in|de)crease)
      | what\ (?:is|was|are|were)\ (?!.*\b(?:share|percent\w*|amount|portion)\b).*
            \ (?:driven\ by|caused\ by|due\ to|a\ result\ of|based\ on)(?=\W*$)
      | how\ (?:does|do|did|is|are|was|were|will)\ .*\b(?:
            calculated?|computed?|determined?|defined?|derived?|measured?|valued|recogni[sz]ed?
            |account(?:ed)?\ for|manage[ds]?|hedged?|mitigated?|plan\ to|intend\ to)
      | who\ (?:is|was|are|were)\ .*\b(?:ceo|cfo|chief|chair\w*|auditors?|competitors)
      | who\ audit\w+
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PROJECTION = re.compile(
    r"\b(?:if|assum\w+|suppos\w+|were to|at (?:the|this|that) (?:same|current|present)"
    r"|at (?:this|that) (?:rate|pace)|same (?:\w+ )?(?:rate|pace|growth|amount)|continu(?:es?|ed)"
    r"|extrapolat\w+|trend|based on|given|using|would|grow(?:s|ing)? (?:at|by) \d)",
    re.IGNORECASE,
)
_EACH = re.compile(
    r"^(?!.*\b(?:difference|ratio|average|sum|combined|between|given|if)\b).*\brespective", re.I
)
_LIMIT = re.compile(r"\b(?:after|before|beyond|prior to|following|preceding) $", re.IGNORECASE)


def wants_prose(question: Question) -> bool:
    """Whether it asks for an explanation, which no program gives."""
    return _PROSE.search(" ".join(question.text.split())) is not None


def wants_several(question: Question) -> bool:
    """Whether it asks for an answer for each of several things: "in 2024 and 2023 respectively"."""
    return _EACH.search(question.text) is not None


def projects(question: Question) -> bool:
    """Whether it states an assumption, from which a year to come can be computed."""
    return _PROJECTION.search(question.text) is not None


def bounding_years(question: Question) -> frozenset[int]:
    """The years that it names only as a limit: "due after 2022" wants no figure for 2022."""
    return frozenset(
        period.when.year
        for period in question.periods
        if period.when.year
        and _LIMIT.search(question.text, max(period.start - 12, 0), period.start)
    )
