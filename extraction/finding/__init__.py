"""Chunks to acts."""
