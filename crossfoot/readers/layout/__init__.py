"""Tables and paragraphs from the positions of words: what PDFs and plain text have in common."""
