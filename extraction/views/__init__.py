"""Screens about documents and runs. Each module lists its own routes under a corpus."""
