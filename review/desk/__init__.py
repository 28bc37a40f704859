"""What the Checkpoint 1 screen and the page reader show."""
