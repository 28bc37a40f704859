"""Coding accepted acts as shocks."""
