"""Adds what working by package needs. Earlier acts have no costing, and all weigh the same."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("extraction", "0011_costed_mentions"),
        ("review", "0007_budget_reasons"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PackageDefaults",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("package", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("date_announced", models.CharField(blank=True, max_length=10)),
                ("date_signed", models.CharField(blank=True, max_length=10)),
                ("date_effective", models.CharField(blank=True, max_length=10)),
                (
                    "motivation",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("deficit_driven", "Deficit-driven"),
                            ("long_run", "Long-run"),
                            ("spending_driven", "Spending-driven"),
                            ("countercyclical", "Countercyclical"),
                            ("unclear", "Unclear"),
                        ],
                        max_length=20,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "package defaults",
            },
        ),
        migrations.RemoveIndex(
            model_name="act",
            name="acts_by_year",
        ),
        migrations.AddField(
            model_name="act",
            name="costing",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="act",
            name="net",
            field=models.CharField(
                blank=True,
                choices=[("taxes", "tax"), ("spending", "spending")],
                default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="act",
            name="weight",
            field=models.FloatField(default=0.5),
        ),
        migrations.AddField(
            model_name="shock",
            name="fiscal_year",
            field=models.CharField(blank=True, default="", max_length=10),
        ),
        migrations.AddField(
            model_name="shock",
            name="inherits",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="shock",
            name="package",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AlterField(
            model_name="coding",
            name="no_shock",
            field=models.CharField(
                blank=True,
                choices=[
                    ("extension", "It only extends an existing measure"),
                    ("withholding", "It only changes withholding or the timing of payments"),
                    ("insignificant", "Its effect is insignificant"),
                    ("never_implemented", "It was never implemented"),
                    ("net_taxes", "It is counted in its package's net amount of taxes"),
                    ("net_spending", "It is counted in its package's net amount of spending"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="act",
            index=models.Index(
                fields=[
                    "corpus",
                    "year",
                    "package",
                    "-weight",
                    "name",
                    "id",
                    "status",
                    "review_state",
                    "doubtful",
                ],
                name="acts_by_year",
            ),
        ),
        migrations.AddField(
            model_name="packagedefaults",
            name="by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="packagedefaults",
            name="corpus",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="extraction.corpus",
            ),
        ),
        migrations.AddConstraint(
            model_name="packagedefaults",
            constraint=models.UniqueConstraint(
                fields=("corpus", "package", "by"), name="defaults_once_each"
            ),
        ),
    ]
