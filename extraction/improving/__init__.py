"""Profiles and the feedback loop as they meet the database, the worker and the model."""
