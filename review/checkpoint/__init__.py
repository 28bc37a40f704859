"""Checkpoint 1: filing, decisions and undo, agreement and the audit."""
