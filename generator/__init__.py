"""Writes programs whose operands point into the evidence."""
