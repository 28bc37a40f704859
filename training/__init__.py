"""The labels that `builtin` learns from, and the script that trains it."""
