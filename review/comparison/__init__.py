"""Sets a corpus's shocks beside a published table."""
