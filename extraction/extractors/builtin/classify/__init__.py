"""Judges whether a sentence is evidence of an act, and gives the reason."""
