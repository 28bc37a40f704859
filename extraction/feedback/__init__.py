"""The loop that proposes and tests reading rules."""
