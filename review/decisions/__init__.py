"""The decision log, undo, blinding, and the columns derived from decisions."""
