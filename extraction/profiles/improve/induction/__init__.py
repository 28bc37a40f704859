"""The built-in proposer, which induces rules from what documents have in common."""
