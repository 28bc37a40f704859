"""The country and language files, and their pattern language."""
