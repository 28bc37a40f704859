"""The builtin reviewer, which induces rules from what several documents have in common."""
