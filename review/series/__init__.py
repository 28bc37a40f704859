"""The quarterly series of shocks."""
