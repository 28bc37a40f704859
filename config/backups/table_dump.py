"""Dumps and loads a table as JSON Lines, in one format for SQLite and PostgreSQL."""

import base64
import json
from collections.abc import Generator, Iterable
from datetime import date
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import connection, models

from config.backups.schema import OUR_APPS

ModelClass = type[models.Model]
BATCH = 200
"""Rows read or inserted at a time."""
KEPT_APPS = (*OUR_APPS, "admin", "auth", "contenttypes")
PASSING = ("config.failedsignin", "config.worker")
"""Tables of short-lived state, which a backup leaves out."""


def tables(apps: Apps) -> dict[str, ModelClass]:
    """Returns the models to back up, by label.

    Sessions, django-q2's queue and the search index are left out, since they are made anew.
    """
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in KEPT_APPS
        and model._meta.label_lower not in PASSING
        and model._meta.managed
        and not model._meta.proxy
    }


def dump(table: ModelClass) -> Generator[bytes]:
    """Yields a line of column names, then a line for each row."""
    columns = [field.attname for field in table._meta.concrete_fields]
    yield _line(columns)
    for row in table._base_manager.order_by("pk").values_list(*columns).iterator(BATCH):
        yield _line(row)


def _line(values: Iterable[Any]) -> bytes:
    return json.dumps(values, default=_text).encode() + b"\n"


def _text(value: Any) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)


def load(table: ModelClass, lines: Iterable[bytes]) -> None:
    """Inserts dumped rows by plain SQL, since `bulk_create` would overwrite their timestamps."""
    rows = map(json.loads, lines)
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields = [by_name[name] for name in next(rows)]
    quote = connection.ops.quote_name
    statement = (
        f"INSERT INTO {quote(table._meta.db_table)} "
        f"({', '.join(quote(field.column or '') for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with connection.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(statement, [list(map(_value, fields, row)) for row in batch])


def _value(field: "models.Field[Any, Any]", stored: Any) -> Any:
    return None if stored is None else field.get_db_prep_save(field.to_python(stored), connection)


def last_id(table: ModelClass) -> int:
    """Returns the highest id that the table has ever given out.

    No id may be given out again, since an undo brings a deleted row back under its old id.
    """
    if not isinstance(table._meta.pk, models.AutoField):
        return 0
    query = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    if connection.vendor == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
    with connection.cursor() as cursor:
        cursor.execute(query, [table._meta.db_table])
        return int(cursor.fetchone()[0] or 0)


def set_last_id(table: ModelClass, last: int) -> None:
    name = table._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [name, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name, last])
