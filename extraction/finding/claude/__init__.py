"""The extractor that asks a model, and believes only what the pages bear out."""
