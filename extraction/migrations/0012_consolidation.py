"""Adds the trial, the screen's sample and consolidation. A run now keeps its answers' schema."""

import json
from decimal import Decimal

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

# Every run so far asked in this form, which is part of the key to its stored replies.
SCHEMA = {
    "$defs": {
        "Act": {
            "properties": {
                "act_name": {"type": "string"},
                "year": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
                "aliases": {"items": {"type": "string"}, "type": "array"},
                "reasoning": {"type": "string"},
                "passages": {"items": {"$ref": "#/$defs/Quote"}, "type": "array"},
                "package": {"type": "string"},
                "announced": {"type": "boolean"},
                "named": {"type": "boolean"},
            },
            "required": [
                "act_name",
                "year",
                "aliases",
                "reasoning",
                "passages",
                "package",
                "announced",
                "named",
            ],
            "type": "object",
        },
        "Exclusion": {
            "properties": {
                "text": {"type": "string"},
                "act_name": {"anyOf": [{"type": "string"}, {"type": "null"}]},
                "year": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
                "reason": {
                    "enum": [
                        "retrospective",
                        "proposal",
                        "not_fiscal",
                        "other_government",
                        "contents",
                        "no_change",
                    ],
                    "type": "string",
                },
            },
            "required": ["text", "act_name", "year", "reason"],
            "type": "object",
        },
        "Quote": {
            "properties": {
                "text": {"type": "string"},
                "page_numbers": {"items": {"type": "integer"}, "type": "array"},
                "confidence": {"type": "number"},
            },
            "required": ["text", "page_numbers", "confidence"],
            "type": "object",
        },
    },
    "properties": {
        "acts": {"items": {"$ref": "#/$defs/Act"}, "type": "array"},
        "excluded": {"items": {"$ref": "#/$defs/Exclusion"}, "type": "array"},
        "extraction_notes": {"type": "string"},
        "no_acts_found": {"type": "boolean"},
    },
    "required": ["acts", "excluded", "extraction_notes", "no_acts_found"],
    "type": "object",
}


def keep_schema(apps: Apps, schema_editor: object) -> None:
    for run in apps.get_model("extraction", "Run").objects.filter(extractor="claude"):
        run.prompts["schema"], run.tried = json.dumps(SCHEMA, separators=(",", ":")), True
        run.save(update_fields=["prompts", "tried"])


def forget_schema(apps: Apps, schema_editor: object) -> None:
    for run in apps.get_model("extraction", "Run").objects.filter(extractor="claude"):
        run.prompts = {name: run.prompts[name] for name in ("extract", "correct")}
        run.save(update_fields=["prompts"])


class Migration(migrations.Migration):
    dependencies = [
        ("extraction", "0011_costed_mentions"),
    ]

    operations = [
        migrations.AddField(
            model_name="budget",
            name="carried",
            field=models.DecimalField(decimal_places=4, default=Decimal("0"), max_digits=12),
        ),
        migrations.AddField(
            model_name="call",
            name="stop_detail",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="call",
            name="thinking_tokens",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="call",
            name="unseen",
            field=models.DecimalField(decimal_places=8, default=Decimal("0"), max_digits=14),
        ),
        migrations.AddField(
            model_name="chunk",
            name="retried",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="chunk",
            name="splits",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="run",
            name="failures_in_a_row",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="run",
            name="screen_loss",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="spanned_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="tried",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="rundocument",
            name="sampled",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="Span",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("planned_at", models.DateTimeField()),
                ("first_year", models.PositiveSmallIntegerField()),
                ("last_year", models.PositiveSmallIntegerField()),
                ("entries", models.JSONField(default=list)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("batched", "In a batch"),
                            ("held", "Over budget"),
                            ("done", "Done"),
                            ("split", "Split in two"),
                            ("declined", "Needs a person"),
                            ("checked", "Read by a person"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("joins", models.JSONField(default=list)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spans",
                        to="extraction.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Likeness",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mention",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="likenesses",
                        to="extraction.extractedact",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="extraction.extractedact",
                    ),
                ),
                (
                    "span",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="likenesses",
                        to="extraction.span",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "likenesses",
            },
        ),
        migrations.RunPython(keep_schema, forget_schema),
    ]
