"""Finds the titles, dates and measures in a sentence."""
