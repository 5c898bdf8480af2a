"""Whether a question is about another company than the document is."""

import re

from crossfoot.document.model import Document
from crossfoot.pipeline.contents import LEGAL_FORM, Contents, contents
from crossfoot.question.analysis import Question
from crossfoot.question.intent import ASKING
from crossfoot.question.words import Word, stems

WHOLE_REPORT = 15
"""A document with this many tables is no excerpt, and would name whatever it is about."""

_AFTER_NAME = re.compile(rf"\s?['’]s\b|(?<=s)['’](?!\w)|,? {LEGAL_FORM}")
_BEFORE_NAME = re.compile(r"\b(?:did|does|has|at|for)\s+$", re.IGNORECASE)
_FINANCIAL = stems("revenue sales income earnings assets liabilities expenses dividends")
_OWNERS = stems(
    """corporation corp inc ltd organization entity bank issuer registrant parent management board
    shareholder stockholder investor customer employee today quarter month week world let"""
)
_FILE_WORDS = stems(
    """annual quarterly monthly report filing form statement statements financial financials income
    balance sheet cash flow cashflow data table export results earnings summary final draft copy new
    book workbook document doc file page excerpt sample example test input upload untitled budget
    forecast model accounts revenue sales expenses costs profit loss pnl segment tmp temp"""
)


def other_company(question: Question, document: Document) -> str | None:
    """A name in the question that a document about some company never mentions.

    A bare table says nothing of whose it is, so any name may be the right one.
    """
    held = contents(document)
    whole = len(document.tables) >= WHOLE_REPORT
    in_terms = {at for term in question.terms for at in range(term.start, term.end)}
    names = [
        word
        for word in question.subject
        if word.start not in in_terms
        and word.stem not in ASKING | _OWNERS
        and _is_name(question, word, whole)
        and not held.resembles(word.stem)
        and not _abbreviates(question.said(word), held.name)
        and not _ends_a_known_name(question, word, held)
    ]
    if names and held.stems & _FINANCIAL and (whole or _says_whose(held)):
        return question.said(names[0])
    return None


def company_stems(question: Question, document: Document) -> frozenset[str]:
    """The question's words for whose report it is, which goes without saying in a table."""
    held, found = contents(document), set(_OWNERS)
    for before, word in zip((None, *question.subject), question.subject, strict=False):
        if _is_own(question, word, held):
            found.add(word.stem)
        elif _AFTER_NAME.match(question.text, word.end) and not _is_another(word, held):
            found.add(word.stem)
            if before and before.end == word.start - 1 and question.said(before).istitle():
                found.add(before.stem)
    return frozenset(found)


def _is_own(question: Question, word: Word, held: Contents) -> bool:
    said = question.said(word)
    if word.stem in held.owner:
        # "Pacific" alone may be a region, but not in "Union Pacific".
        return word.stem not in held.labels or held.owner <= question.stems
    is_ticker = said.isupper() and _abbreviates(said, held.name)
    return is_ticker or word.stem in stems(held.name) - _FILE_WORDS


def _is_another(word: Word, held: Contents) -> bool:
    """Whether "Europe's" is a segment's, or "Microsoft's" a customer's that the report mentions."""
    return word.stem in held.labels or (word.stem in held.stems and bool(held.owner))


def _is_name(question: Question, word: Word, whole: bool) -> bool:
    said, text = question.said(word), question.text
    if not said[0].isalpha() or len(said) < 3:
        return False
    if _AFTER_NAME.match(text, word.end):
        return said[0].isupper() or whole
    # Where every word has a capital, a capital says nothing.
    capitalised = said.istitle() and any(question.said(each).islower() for each in question.words)
    after_verb = _BEFORE_NAME.search(text, max(word.start - 8, 0), word.start) is not None
    return capitalised and (after_verb or (whole and word is not question.words[0]))


def _ends_a_known_name(question: Question, word: Word, held: Contents) -> bool:
    """As "Motors" does in "Tesla Motors", of a file that has only "Tesla"."""
    before = [each for each in question.subject if each.end == word.start - 1]
    return any(each.stem in stems(held.name) for each in before)


def _abbreviates(name: str, file_name: str) -> bool:
    """Whether it could be the ticker of a name in the file's: TSLA, AAPL, UNP."""
    letters = ".*".join(re.escape(letter) for letter in dict.fromkeys(name.lower()))
    return len(name) <= 5 and bool(re.search(rf"(?<![a-z]){letters}", file_name[:60].lower()))


def _says_whose(held: Contents) -> bool:
    first = re.match(r"[A-Za-z]{4,}(?![A-Za-z\d])", held.name)
    return bool(held.owner or (first and not stems(first[0]) <= _FILE_WORDS | ASKING))
