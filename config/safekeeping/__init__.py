"""Backups, restoring, upgrades and the integrity check."""
