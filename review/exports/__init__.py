"""Exported tables and signed-off releases."""
