"""Finds what is not body text, and mends divided words."""
