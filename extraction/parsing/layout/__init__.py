"""Puts positioned words in reading order."""
