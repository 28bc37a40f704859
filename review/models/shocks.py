"""Coded shocks."""
