"""What a reviewer can decide about acts and their evidence."""
