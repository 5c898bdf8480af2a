"""Crossfoot answers numerical questions about reports, and shows its workings."""
