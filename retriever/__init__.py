"""Ranks a document's cells and sentences for a question."""
