"""The labels and training of the ranking of quotes."""
