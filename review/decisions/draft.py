"""Writes a decision's rows, and keeps their values before and after for the log."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import groupby
from typing import Any, TypedDict, TypeVar

from django.apps import apps
from django.db import models

from extraction.errors import Refused
from review.decisions import bulk_sql
from review.decisions.derived_columns import batches
from review.models import Act, Decision, Evidence

ModelT = TypeVar("ModelT", bound=models.Model)
ACT_FIELDS = ("act_id", "home_id", "merged_into_id")


class RowChange(TypedDict):
    model: str
    pk: int | str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class Draft:
    """A decision being made. Rows written through it are logged, so undo needs no further code."""

    decision: Decision
    """Set once the `deciding` block ends."""

    def __init__(self, summary: str) -> None:
        self.summary = summary
        self.changes: list[RowChange] = []
        self.act_ids: set[str] = set()

    def touch(self, *acts: Act) -> None:
        self.act_ids.update(act.pk for act in acts)

    def create(self, row: ModelT) -> ModelT:
        if isinstance(row, Act):
            # An act's id must keep its meaning, so undoing this retires it and deletes nothing.
            row.retired = True
            row.save(force_insert=True)
            self.update(row, retired=False)
        else:
            row.save(force_insert=True)
            self._record(row, None, stored(row))
        return row

    def update(self, row: models.Model, **values: Any) -> None:
        """Changes a row, which must have been read inside the `deciding` block."""
        self._assign(row, values)
        row.save(update_fields=list(values))

    def delete(self, row: models.Model) -> None:
        """Deletes a row. Rows that refer to it must be deleted first, so that they are logged."""
        self._record(row, stored(row), None)
        if row.delete()[0] > 1:
            raise TypeError(f"Deleting a {row._meta.label} would take unrecorded rows with it.")

    def create_all(self, rows: Sequence[models.Model]) -> None:
        """Does as `create`, in bulk, for rows of one model."""
        bulk_sql.insert(rows)
        for row in rows:
            if isinstance(row, Act):
                self._record(row, {"retired": True}, {"retired": False})
            else:
                self._record(row, None, stored(row))

    def update_all(self, updates: Sequence[tuple[models.Model, dict[str, Any]]]) -> None:
        """Does as `update`, in bulk, for different rows of one model, each with its new values."""
        for row, values in updates:
            self._assign(row, values)
        names = {name for _, values in updates for name in values}
        bulk_sql.update([row for row, _ in updates], names)

    def delete_all(self, rows: Sequence[models.Model]) -> None:
        """Does as `delete`, in bulk, for rows of one model."""
        for row in rows:
            self._record(row, stored(row), None)
        for batch in batches(row.pk for row in rows):
            model = type(rows[0])
            if model._default_manager.filter(pk__in=batch).delete()[0] > len(batch):
                raise TypeError(
                    f"Deleting a {model._meta.label} would take unrecorded rows with it."
                )

    def reverse(self, changes: list[RowChange]) -> None:
        """Puts back what an earlier decision changed, or refuses if it has changed again."""
        for run in _runs(changes[::-1]):
            self._reverse(run)

    def _reverse(self, run: list[RowChange]) -> None:
        model: type[models.Model] = apps.get_model(run[0]["model"])
        earlier = {change["pk"]: _values(model, change["before"] or {}) for change in run}
        if run[0]["after"] is None:
            self.create_all([model(pk=pk, **values) for pk, values in earlier.items()])
            return
        rows = model._default_manager.in_bulk(earlier)
        if len(rows) < len(run) or any(
            change["before"] is not None
            and not (change["after"] or {}).items() <= stored(rows[change["pk"]]).items()
            for change in run
        ):
            raise Refused(
                "What that decision changed has changed again since, so it cannot be undone."
            )
        if run[0]["before"] is None:
            self.delete_all([rows[pk] for pk in earlier])
        else:
            self.update_all([(rows[pk], values) for pk, values in earlier.items()])

    def _assign(self, row: models.Model, values: dict[str, Any]) -> None:
        self._touch_owners(row)
        before = stored(row)
        for name, value in values.items():
            setattr(row, name, value)
        after = stored(row)
        if changed := [name for name in after if after[name] != before[name]]:
            self._record(row, {n: before[n] for n in changed}, {n: after[n] for n in changed})

    def _record(
        self, row: models.Model, before: dict[str, Any] | None, after: dict[str, Any] | None
    ) -> None:
        self._touch_owners(row)
        self.changes.append(
            {"model": row._meta.label_lower, "pk": row.pk, "before": before, "after": after}
        )

    def _touch_owners(self, row: models.Model) -> None:
        if isinstance(row, Act):
            self.touch(row)
        self.act_ids.update(pk for name in ACT_FIELDS if (pk := getattr(row, name, None)))


def _runs(changes: list[RowChange]) -> Iterator[list[RowChange]]:
    """Divides changes, in order, into runs that do one thing to different rows of one model."""
    for _, alike in groupby(
        changes, lambda change: (change["model"], change["before"] is None, change["after"] is None)
    ):
        run: dict[int | str, RowChange] = {}
        for change in alike:
            if change["pk"] in run:
                yield list(run.values())
                run = {}
            run[change["pk"]] = change
        yield list(run.values())


def stored(row: models.Model) -> dict[str, Any]:
    """Returns a row's values as the log keeps them."""
    return {name: _plain(getattr(row, name)) for name in _logged_names(row._meta.label)}


@cache
def _logged_names(label: str) -> list[str]:
    model = apps.get_model(label)
    return [
        field.attname
        for field in model._meta.concrete_fields
        # A link's `act` follows from its home and from merges.
        if not field.primary_key and not (model is Evidence and field.name == "act")
    ]


def _plain(value: Any) -> Any:
    if type(value) is str:
        return value
    if isinstance(value, Decimal):
        return format(value.normalize(), "f")
    return value.isoformat() if isinstance(value, date) else value


def _values(model: type[models.Model], logged: dict[str, Any]) -> dict[str, Any]:
    return {
        field.attname: None
        if logged[field.attname] is None
        else field.to_python(logged[field.attname])
        for field in model._meta.concrete_fields
        if field.attname in logged
    }
