"""The parts of a run. `extraction.runs` is the way in."""
