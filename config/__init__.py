"""Settings, users, routes and the commands that span extraction and review."""
