"""The two extractors, which find the mentions of acts in a chunk of pages."""
