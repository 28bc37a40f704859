"""Learns how budgets announce their measures."""
