"""The extractor that needs no key, no network and no download."""
