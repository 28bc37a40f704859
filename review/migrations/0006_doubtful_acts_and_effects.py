"""Adds derived columns to acts, and a reason for rejecting. Earlier acts get no instrument."""

from typing import Any

from django.db import migrations, models


def mark_doubtful(apps: Any, schema_editor: Any) -> None:
    links = apps.get_model("review", "Evidence").objects.filter(set_aside="doubtful", ruling="")
    shown = links.exclude(document__status="withdrawn")
    acts = apps.get_model("review", "Act").objects.filter(status="set_aside")
    acts.filter(pk__in=shown.values("act")).update(doubtful=True)


class Migration(migrations.Migration):
    dependencies = [
        ("extraction", "0009_builtin_editions"),
        ("review", "0005_doubtful_mentions"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="act",
            name="acts_by_year",
        ),
        migrations.AddField(
            model_name="act",
            name="direction",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="act",
            name="doubtful",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="act",
            name="instrument",
            field=models.CharField(blank=True, default="", max_length=20),
        ),
        migrations.AlterField(
            model_name="verdict",
            name="reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("retrospective", "Looks back at an old law"),
                    ("proposal", "Only proposed"),
                    ("not_fiscal", "Not taxes or spending"),
                    ("other_government", "Another government"),
                    ("no_change", "No act or change described"),
                    ("duplicate", "Duplicate"),
                    ("other", "Other"),
                    ("outside_study", "Real, but outside this study"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="act",
            index=models.Index(
                fields=["corpus", "year", "name", "id", "status", "review_state", "doubtful"],
                name="acts_by_year",
            ),
        ),
        migrations.RunPython(mark_doubtful, migrations.RunPython.noop),
    ]
