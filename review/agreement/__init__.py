"""Agreement between two reviewers."""
