"""Judges whether a sentence tells of a recent fiscal act, and if not, why not."""
