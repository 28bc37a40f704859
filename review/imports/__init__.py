"""Imports tables of shocks and of GDP."""
