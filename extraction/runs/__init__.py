"""Runs of an extractor over a corpus. `lifecycle` starts, resumes and cancels them."""
