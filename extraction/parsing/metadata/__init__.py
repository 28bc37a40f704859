"""Infers a document's title and date."""
