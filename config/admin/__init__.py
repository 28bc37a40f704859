"""Django's admin. Importing each module registers its models."""

from config.admin import documents, shocks, users  # noqa: F401
