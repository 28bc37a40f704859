"""A table as JSON Lines, the same from SQLite and PostgreSQL."""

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
KEPT_APPS = (*OUR_APPS, "admin", "auth", "contenttypes")
PASSING = ("config.failedsignin", "config.worker")


def tables(apps: Apps) -> dict[str, ModelClass]:
    """Those worth keeping. Sessions, deliveries and the search index are made anew."""
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in KEPT_APPS
        and model._meta.label_lower not in PASSING
        and model._meta.managed
        and not model._meta.proxy
    }


def dump(table: ModelClass) -> Generator[bytes]:
    """A line of column names, then a line for each row."""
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
    """By plain SQL, since `bulk_create` would stamp rows with the present time."""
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
    """The highest id ever given. An undo brings a deleted row back under its old one."""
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
