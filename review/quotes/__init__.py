"""Finds the quotes that say why an act was passed, how large it was, and when."""
