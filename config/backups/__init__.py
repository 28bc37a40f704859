"""Backups, restoring, and upgrades of the database."""
