"""Signing in, and creating the first account."""
