"""Reads web pages, Markdown and Word documents."""
