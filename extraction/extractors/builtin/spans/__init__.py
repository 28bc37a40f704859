"""Finds the dates and measures in a sentence."""
