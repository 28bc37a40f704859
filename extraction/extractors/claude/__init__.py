"""The extractor that asks a model, and keeps only the quotes that are on the page."""
