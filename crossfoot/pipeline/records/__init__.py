"""Questions about records: words are linked to columns and values, and programs built on them."""
