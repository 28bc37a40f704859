"""The full-text index, which each database keeps in its own way."""

from typing import Any

from django.db import migrations

CREATE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE extraction_search"
        " USING fts5(document, words, tokenize = 'ascii', columnsize = 0)",
    ],
    "postgresql": [
        "CREATE TABLE extraction_search"
        " (key bigint PRIMARY KEY, document bigint NOT NULL, words tsvector NOT NULL)",
        # A phrase is checked against the row itself, which is slow if that is stored apart.
        "ALTER TABLE extraction_search ALTER words SET STORAGE MAIN",
        "CREATE INDEX extraction_search_document ON extraction_search (document)",
        "CREATE INDEX extraction_search_words ON extraction_search USING gin (words)",
    ],
}


def create(apps: Any, schema_editor: Any) -> None:
    for statement in CREATE[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute("DROP TABLE extraction_search")


class Migration(migrations.Migration):
    dependencies = [("extraction", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
