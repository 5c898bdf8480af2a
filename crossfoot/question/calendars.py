"""Each document's fiscal calendar, worked out once from the periods of all its cells."""

from weakref import WeakKeyDictionary

from crossfoot.document.model import Document
from crossfoot.question.fiscal import FiscalCalendar, fiscal_calendar

_calendars: WeakKeyDictionary[Document, FiscalCalendar | None] = WeakKeyDictionary()


def calendar_of(document: Document) -> FiscalCalendar | None:
    if document not in _calendars:
        cells = (cell for table in document.tables for cell in table.cells)
        _calendars[document] = fiscal_calendar(cell.period for cell in cells if cell.period)
    return _calendars[document]
