"""Versions of reading rules, and proposals to change them."""
