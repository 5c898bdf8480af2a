"""Joins readers, retriever, generator and executor."""
