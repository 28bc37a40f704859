"""What the views hand to the templates."""
