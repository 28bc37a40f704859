"""Judges whether a sentence is evidence of an act, and why not."""
