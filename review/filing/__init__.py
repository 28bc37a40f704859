"""Stores groups of mentions as acts."""
