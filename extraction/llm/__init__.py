"""Calls to a language model, with a budget, retries and stored replies."""
