"""Claude's suggestions for coding an act."""
