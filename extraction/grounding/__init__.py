"""Locates a model's quote on the page."""
