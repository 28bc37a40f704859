"""The processes that run jobs, and their supervisor."""
