"""Reads users' tables from CSV and xlsx, and writes ours as CSV, xlsx and Stata."""
