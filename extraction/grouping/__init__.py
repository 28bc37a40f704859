"""Groups mentions into acts across documents (entity resolution)."""
