"""Text PDFs: each page's words are put into lines, and the pages into one flow."""

from collections.abc import Iterator, Sequence
from heapq import merge

from crossfoot.document.model import Place
from crossfoot.document.raw import Block, Paragraph
from crossfoot.document.scales import read_note
from crossfoot.readers import limits, pdf_shares, pdf_words
from crossfoot.readers.layout.flow import blocks_of
from crossfoot.readers.layout.furniture import without_furniture
from crossfoot.readers.layout.lines import Line
from crossfoot.readers.layout.page import page_lines
from crossfoot.readers.layout.regions import regions
from crossfoot.readers.limits import ReadError
from crossfoot.readers.source import Progress


def blocks(data: bytes, progress: Progress | None = None) -> list[Block]:
    pages: list[list[Line]] = []
    all_scanned, count = True, pdf_words.page_count(data)
    limits.PAGES.check(count)
    for number, page in enumerate(pdf_shares.pages(data, count), 1):
        pages += _parts(page.layers, Place(page=number))
        all_scanned &= page.pictured and sum(len(layer.words) for layer in page.layers) < 10
        if progress:
            progress(number, count)
    if all_scanned or not any(pages):
        raise ReadError("it is a scan, with no text in it; run it through OCR first")
    text, feet = without_furniture(pages)
    notes = [
        Paragraph(piece.text, place=foot.place)
        for foot in feet
        for piece in foot.pieces
        if read_note(piece.text).scale
    ]
    # Each note of scale comes after all that starts on its page, and so cuts nothing.
    return list(merge(blocks_of(text), notes, key=lambda block: block.place.page or 0))


def _parts(layers: Sequence[pdf_words.Layer], place: Place) -> Iterator[list[Line]]:
    """The upright text, then what is set sideways, unless that is a stamp or a chart's labels."""
    most = max((len(layer.words) for layer in layers), default=0)
    for layer in sorted(layers, key=lambda layer: layer.sideways):
        lines = page_lines(layer.words, layer.rules, place)
        if not layer.sideways or len(layer.words) == most or any(regions(lines)):
            yield lines
