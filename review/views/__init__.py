"""Screens about acts and shocks. Each module lists its own routes under a corpus."""
