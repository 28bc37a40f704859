"""Reads and draws the pages of a PDF."""
