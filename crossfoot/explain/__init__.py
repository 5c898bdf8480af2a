"""Documents and answers drawn for people: in a terminal, or as a web page."""
