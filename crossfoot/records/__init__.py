"""Tables with one row for each event or thing, held as typed columns."""
