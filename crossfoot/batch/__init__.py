"""Many questions over many files."""
