"""Known acts and review samples."""
