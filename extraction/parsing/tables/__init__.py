"""Rebuilds the tables on a page."""
