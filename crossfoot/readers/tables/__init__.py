"""From a raw grid to a table: entries, layout, header paths, subtotals, scales and periods."""
