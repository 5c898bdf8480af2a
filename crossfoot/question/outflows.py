"""Whether a line is money going out, which a report may print with either sign."""

import re

from crossfoot.document.model import HeaderPath

_OUTFLOW = re.compile(
    r"expens|expenditure|\bcosts?\b|purchases? of|repurchase|\bpaid\b|\b(?:re)?payments?\b"
    r"|acquisitions? of|additions to|research and|marketing|advertising|administrative|salaries"
    r"|dividends|compensation|buyback|capital spending",
    re.IGNORECASE,
)
_NOT_OUTFLOW = re.compile(
    r"accrued|prepaid|deferred|payable|per |before|income|received|amortized|\bat cost|%|ratio\b"
    r"|assets|liabilit|capitalized|due\b|benefit\)|credit|shares|proceeds|unrecognized"
    r"|excluding|net of",
    re.IGNORECASE,
)
_HELD = re.compile(r"\b(?:assets|liabilities)\b", re.IGNORECASE)


def is_outflow(path: HeaderPath) -> bool:
    if not path or any(map(_HELD.search, path[:-1])):
        return False
    return _OUTFLOW.search(path[-1]) is not None and not _NOT_OUTFLOW.search(path[-1])
