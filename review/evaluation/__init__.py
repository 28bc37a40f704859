"""Scoring an extractor against known acts and review decisions."""
