"""Reads budgets, in which each measure is an act of its own."""
