"""Public data sets and synthetic questions, as examples."""
