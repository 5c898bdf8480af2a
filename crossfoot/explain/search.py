"""Where some words appear in a document."""

from collections.abc import Iterable

from crossfoot.document.model import Sentence, Table
from crossfoot.explain.excerpt import Excerpt


def find_rows(tables: Iterable[Table], words: str) -> list[Excerpt]:
    """The rows that have every word in their path, their cells, or their table's headers."""
    excerpts = []
    for table in tables:
        headers = [name for column in table.columns for name in column.path]
        wanted = _absent(words.split(), [table.title, table.corner, *headers])
        whole = Excerpt(table, table.rows, table.columns)
        rows = [
            row
            for row in table.rows
            if not _absent(wanted, [*row.path, *(cell.raw for cell in whole.cells(row) if cell)])
        ]
        if rows:
            excerpts.append(Excerpt(table, rows, table.columns))
    return excerpts


def find_sentences(sentences: Iterable[Sentence], words: str) -> list[Sentence]:
    return [sentence for sentence in sentences if not _absent(words.split(), [sentence.text])]


def _absent(words: list[str], texts: list[str]) -> list[str]:
    haystack = _folded(" ".join(texts))
    return [word for word in words if _folded(word) not in haystack]


def _folded(text: str) -> str:
    """Without commas, so that 4680 finds 4,680."""
    return text.casefold().replace(",", "")
