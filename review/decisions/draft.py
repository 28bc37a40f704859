"""Writes a decision's rows, and keeps their values before and after for the log."""

from datetime import date
from decimal import Decimal
from typing import Any, TypedDict, TypeVar

from django.apps import apps
from django.db import models

from extraction.errors import Refused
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
        self._touch_owners(row)
        before = stored(row)
        for name, value in values.items():
            setattr(row, name, value)
        row.save(update_fields=list(values))
        after = stored(row)
        if changed := [name for name in after if after[name] != before[name]]:
            self._record(row, {n: before[n] for n in changed}, {n: after[n] for n in changed})

    def delete(self, row: models.Model) -> None:
        """Deletes a row. Rows that refer to it must be deleted first, so that they are logged."""
        self._record(row, stored(row), None)
        if row.delete()[0] > 1:
            raise TypeError(f"Deleting a {row._meta.label} would take unrecorded rows with it.")

    def reverse(self, changes: list[RowChange]) -> None:
        """Puts back what an earlier decision changed, or refuses if it has changed again."""
        for change in reversed(changes):
            self._reverse(change)

    def _reverse(self, change: RowChange) -> None:
        model: type[models.Model] = apps.get_model(change["model"])
        before, after = change["before"], change["after"]
        if after is None:
            self.create(model(pk=change["pk"], **_values(model, before or {})))
            return
        row = model._default_manager.filter(pk=change["pk"]).first()
        if row is None or (before is not None and not after.items() <= stored(row).items()):
            raise Refused(
                "What that decision changed has changed again since, so it cannot be undone."
            )
        if before is None:
            self.delete(row)
        else:
            self.update(row, **_values(model, before))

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


def stored(row: models.Model) -> dict[str, Any]:
    """Returns a row's values as the log keeps them."""
    return {
        field.attname: _plain(field.value_from_object(row))
        for field in row._meta.concrete_fields
        # A link's `act` follows from its home and from merges.
        if not field.primary_key and not (isinstance(row, Evidence) and field.name == "act")
    }


def _plain(value: Any) -> Any:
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
