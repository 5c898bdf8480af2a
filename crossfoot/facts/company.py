"""Whose report it is, where no tag says: from its cover, or its title."""

import re

from crossfoot.document.model import Company, Document

_COVER = 80
"""How many sentences a cover page may have."""
_FORM = (
    r"(?i:inc|incorporated|corp|corporation|company|co|ltd|limited|llc|l\.?p|plc|gmbh|ag|n\.v)\b"
)
_NAME = re.compile(rf"(?:(?:[A-Z0-9][\w&.'’-]*|&|and|of),? ){{1,6}}{_FORM}\.?")
_CAPTION = re.compile(r"\(?\s*exact name of", re.IGNORECASE)
_FILE_NUMBER = re.compile(r".*file (?:number|no\.?)[\s:\d–-]*|^[\W_]+", re.IGNORECASE)
_SYMBOL = re.compile(r"[A-Z]{1,5}(?:[.-][A-Z])?")
_QUOTED = re.compile(
    r"(?:\b(?:NYSE|NASDAQ|Nasdaq|LSE|TSX|ASX) ?: ?|under the (?:\w+ )?symbol:? [“\"']?)"
    rf"({_SYMBOL.pattern})\b"
)


def find_company(document: Document) -> Company:
    return Company(_names(document), _tickers(document))


def _names(document: Document) -> tuple[str, ...]:
    cover = [sentence.text for sentence in document.sentences[:_COVER]]
    for before, text in zip(["", *cover], cover, strict=False):
        if caption := _CAPTION.search(text):
            name = _FILE_NUMBER.sub("", text[: caption.start()].strip() or before).strip(" _")
            if 2 < len(name) < 80:
                return (name,)
    titles = [name for table in document.tables[:3] for name in (table.title, *table.headings)]
    named = (match[0] for text in (*cover, *titles) if (match := _NAME.match(text)))
    name = next((each for each in named if not each.lower().startswith("the co")), "")
    return (name,) if name else ()


def _tickers(document: Document) -> tuple[str, ...]:
    listed = [
        cell.raw
        for table in document.tables[:6]
        for cell in table.cells[:60]
        if "symbol" in " ".join(cell.column_path).lower() and _SYMBOL.fullmatch(cell.raw)
    ]
    if listed:
        return tuple(dict.fromkeys(listed))
    quoted = (_QUOTED.search(sentence.text) for sentence in document.sentences)
    return next(((match[1],) for match in quoted if match), ())
