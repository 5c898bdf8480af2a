"""What each figure of a report is: its concept, scope and sign, its series and its totals."""
