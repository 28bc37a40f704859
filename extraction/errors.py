"""The error that users are meant to read."""


class Refused(Exception):
    """Something cannot be done. The message, one line, names the cause and what to do."""
