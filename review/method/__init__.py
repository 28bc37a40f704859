"""The narrative method's terms and arithmetic, in plain Python."""
