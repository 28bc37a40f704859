"""The tables in Django's admin. Importing each module registers its own."""

from config.admin import documents, shocks, users  # noqa: F401
