"""Reading rules for a kind of document: what to remove, and what metadata to capture."""
