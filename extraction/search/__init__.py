"""Full-text search over the cleaned pages of a corpus."""
