"""Reads a budget's costing tables: each row is a measure with its figures."""
