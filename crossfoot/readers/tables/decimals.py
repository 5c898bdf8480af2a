"""Whether a grid writes its decimals with a point or a comma."""

import re

from crossfoot.document.raw import Grid
from crossfoot.errors import CrossfootError

_NUMBER = re.compile(
    r"(?:[A-Z]{3})?[^\w.,]{0,4}(\d[\d.,  ]{0,30}\d)[^\w.,]{0,4}(?:[A-Z]{3}|[CD][Rr]\.?)?"
)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_COMMA = re.compile(r"(?:\d+|\d{1,3}(?:[.  ]\d{3})+),\d+|\d{1,3}(?:\.\d{3}){2,}")
_POINT = re.compile(r"(?:\d+|\d{1,3}(?:[,  ]\d{3})+)\.\d+|\d{1,3}(?:,\d{2,3})+,\d{3}")


def decimal_mark(grid: Grid) -> str:
    """The one convention that the grid's figures show.

    "1,234" and "1.234" fit both. Where nothing else decides, they are read the English way,
    unless the grid comes from a kind of file in which decimal commas are just as usual.
    """
    if grid.decimal:
        return grid.decimal
    texts = [cell.text for cell in grid.cells if not cell.typed]
    if not grid.continental and not any("," in text for text in texts):
        return "."
    numbers = [match[1] for text in texts if (match := _NUMBER.fullmatch(text))]
    doubtful = [number for number in numbers if _EITHER.fullmatch(number)]
    telling = [number for number in numbers if not _EITHER.fullmatch(number)]
    commas = sum(1 for number in telling if _COMMA.fullmatch(number))
    points = sum(1 for number in telling if _POINT.fullmatch(number))
    if grid.continental and doubtful and commas == points:
        raise CrossfootError(
            f"cannot tell whether {doubtful[0]} has a decimal mark or a thousands separator: "
            "set the decimal option to '.' or ','"
        )
    # In an English table, a lone "1,23" is a misprint or a list of footnotes.
    against = 0 if grid.continental else sum("," in number for number in doubtful) / 2
    return "," if commas > points + against else "."
