"""Shocks, the quarterly series, exports and releases."""
