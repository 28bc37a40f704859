"""Brings files, zips and manifests into the database as documents and pages."""
