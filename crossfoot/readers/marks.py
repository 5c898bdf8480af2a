"""Footnote marks. Readers drop raised ones, which would otherwise join the figure before them."""

import re

_MARKS = re.compile(r"(?:[\s,]*+(?:[(\[] ?\w{1,3} ?[)\]]|\d{1,2}\b\)?|[a-zA-Z]\b|[*†‡§]))++[\s,]*")


def is_footnote_mark(raised: str) -> bool:
    """Whether raised text is "1", "(a)" or "2, 3", as opposed to "th", "%" or a bracket."""
    return len(raised) < 24 and _MARKS.fullmatch(raised) is not None
