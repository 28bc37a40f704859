"""Marks each unread link itself. Before, any later decision on its act counted as reading it."""

from typing import Any

from django.db import migrations, models


def mark_unread(apps: Any, schema_editor: Any) -> None:
    links = apps.get_model("review", "Evidence").objects.using(schema_editor.connection.alias)
    links.filter(act__last_judged__gt=0, arrived_after__gte=models.F("act__last_judged")).update(
        unread=True
    )


class Migration(migrations.Migration):
    dependencies = [("review", "0002_faulty_mentions")]

    operations = [
        migrations.AddField("evidence", "unread", models.BooleanField(default=False)),
        migrations.RunPython(mark_unread),
    ]
