"""Trains and exports a model folder."""
