"""Finds, inserts and updates thousands of rows while the corpus is locked.

Django's own bulk queries spend most of their time compiling each value, even a plain one.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.expressions import RawSQL

_ROWS_PER_INSERT = 500
_PLAIN = (str, int, bool, type(None))


def among(act_ids: Iterable[str]) -> RawSQL:
    """Returns any number of ids as one parameter, for an `__in` lookup."""
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::text[])", [list(act_ids)])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(act_ids))])


def insert(rows: Sequence[models.Model]) -> None:
    """Inserts rows of one model. Either all have primary keys, or all are given them."""
    if not rows:
        return
    meta, database = rows[0]._meta, connections[DEFAULT_DB_ALIAS]
    quote, numbered = database.ops.quote_name, rows[0].pk is not None
    fields = [field for field in meta.concrete_fields if numbered or not field.primary_key]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    table = quote(meta.db_table)
    with database.cursor() as cursor:
        for start in range(0, len(rows), _ROWS_PER_INSERT):
            batch = rows[start : start + _ROWS_PER_INSERT]
            if database.vendor == "postgresql":
                # Its driver is slow with thousands of parameters, so the rows go as one.
                source = f"SELECT {columns} FROM json_populate_recordset(NULL::{table}, %s)"
                parameters = [_as_json(batch, fields)]
            else:
                marks = f"({', '.join(['%s'] * len(fields))})"
                source = f"VALUES {', '.join([marks] * len(batch))}"
                parameters = [value for values in _parameters(batch, fields) for value in values]
            cursor.execute(
                f"INSERT INTO {table} ({columns}) {source} RETURNING {quote(str(meta.pk.column))}",
                parameters,
            )
            # Keys are given out in the order of the rows, but may be returned in any.
            for row, (pk,) in zip(batch, sorted(cursor.fetchall()), strict=True):
                row.pk = row.pk if numbered else pk
                row._state.adding, row._state.db = False, database.alias


def update(rows: Sequence[models.Model], names: Iterable[str]) -> None:
    """Saves the named fields of rows of one model, in order."""
    if not rows or not (names := set(names)):
        return
    meta, database = rows[0]._meta, connections[DEFAULT_DB_ALIAS]
    quote = database.ops.quote_name
    fields = [field for field in meta.concrete_fields if names & {field.name, field.attname}]
    table, pk = quote(meta.db_table), quote(str(meta.pk.column))
    columns = [quote(str(field.column)) for field in fields]
    # Order matters only where one row may take a unique value that another gives up.
    unique = {name for constraint in meta.total_unique_constraints for name in constraint.fields}
    in_order = any(field.unique or field.name in unique for field in fields)
    with database.cursor() as cursor:
        if database.vendor == "postgresql" and not in_order:
            cursor.execute(
                f"UPDATE {table} SET {', '.join(f'{one} = given.{one}' for one in columns)} "
                f"FROM json_populate_recordset(NULL::{table}, %s) AS given "
                f"WHERE {table}.{pk} = given.{pk}",
                [_as_json(rows, [*fields, meta.pk])],
            )
        else:
            cursor.executemany(
                f"UPDATE {table} SET {', '.join(f'{one} = %s' for one in columns)} WHERE {pk} = %s",
                _parameters(rows, [*fields, meta.pk]),
            )


def _as_json(rows: Sequence[models.Model], fields: Sequence["models.Field[Any, Any]"]) -> str:
    records = [{field.column: getattr(row, field.attname) for field in fields} for row in rows]
    return json.dumps(records, default=str)


def _parameters(
    rows: Sequence[models.Model], fields: Sequence["models.Field[Any, Any]"]
) -> list[tuple[Any, ...]]:
    database, columns = connections[DEFAULT_DB_ALIAS], []
    for field in fields:
        values = [getattr(row, field.attname) for row in rows]
        if isinstance(field, models.JSONField) or not set(map(type, values)) <= set(_PLAIN):
            texts = list(map(repr, values))
            distinct = dict(zip(texts, values, strict=True))
            ready = {text: field.get_db_prep_save(one, database) for text, one in distinct.items()}
            values = [ready[text] for text in texts]
        columns.append(values)
    return list(zip(*columns, strict=True))
