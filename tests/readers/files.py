"""Builds files of each format from rows, and looks cells up by their headers."""

import csv
import io
from html import escape

import openpyxl
from reportlab.pdfgen.canvas import Canvas


def cell(document, row, column):
    """The one cell whose paths, joined by " > ", end with these."""
    (found,) = (
        each
        for table in document.tables
        for each in table.cells
        if " > ".join(each.row_path).endswith(row) and " > ".join(each.column_path).endswith(column)
    )
    return found


def values(document):
    return {
        (each.row_path, each.column_path): each.value
        for table in document.tables
        for each in table.cells
    }


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_html(rows, markup=escape):
    body = "".join(f"<tr>{''.join(f'<td>{markup(t)}</td>' for t in row)}</tr>" for row in rows)
    return f"<table>{body}</table>"


def page(*parts):
    return "".join(part if part.startswith("<") else f"<p>{part}</p>" for part in parts)


def as_markdown(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def as_aligned(rows):
    return "\n".join(row[0].ljust(32) + "".join(t.rjust(16) for t in row[1:]) for row in rows)


def as_workbook(rows, edit=lambda sheet: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(file)
    return file.getvalue()


def as_pdf(*pages, **options):
    """Borderless: labels at the left, and figures flush right in their columns."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for rows in pages:
        canvas.setFont("Helvetica", 10)
        for line, (label, *figures) in enumerate(rows):
            canvas.drawString(60, 760 - 14 * line, label)
            for column, figure in enumerate(figures):
                canvas.drawRightString(330 + 70 * column, 760 - 14 * line, figure)
        canvas.showPage()
    canvas.save()
    return file.getvalue()
