"""The loop that proposes and tests new reading rules."""
