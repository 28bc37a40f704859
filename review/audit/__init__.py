"""Checks for missed acts: a random sample of pages, and coverage by year."""
