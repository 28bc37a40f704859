"""Audits of pages that yielded no act."""
