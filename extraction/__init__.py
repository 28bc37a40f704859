"""What documents say and what an extractor found in them."""
