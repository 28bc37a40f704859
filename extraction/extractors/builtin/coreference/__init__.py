"""Resolves "the act", "it" and repeated descriptions to the act that a document means."""
