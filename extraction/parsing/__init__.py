"""Turns a file's bytes into pages of text."""
