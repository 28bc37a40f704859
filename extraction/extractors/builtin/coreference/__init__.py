"""Resolves "the act" and short names to the law that a document means."""
