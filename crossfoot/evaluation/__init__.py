"""Official metrics and prediction files."""
