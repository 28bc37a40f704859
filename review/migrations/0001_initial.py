import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import review.models.acts
import review.models.shocks


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("extraction", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Act",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=review.models.acts.new_act_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                ("year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("retired", models.BooleanField(default=False)),
                ("refiled", models.BigIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("deferred", "Deferred"),
                            ("set_aside", "Set aside"),
                            ("gone", "Gone"),
                        ],
                        default="proposed",
                        max_length=20,
                    ),
                ),
                (
                    "review_state",
                    models.CharField(
                        choices=[
                            ("unreviewed", "Unreviewed"),
                            ("reviewed", "Reviewed"),
                            ("awaiting_second", "Awaiting a second review"),
                            ("agreed", "Agreed"),
                            ("disputed", "Disputed"),
                            ("adjudicated", "Adjudicated"),
                            ("imported", "Imported"),
                        ],
                        default="unreviewed",
                        max_length=20,
                    ),
                ),
                ("last_decision", models.BigIntegerField(default=0)),
                ("last_judged", models.BigIntegerField(default=0)),
                ("new_evidence", models.BooleanField(default=False)),
                ("aliases", models.JSONField(default=list)),
                ("topics", models.JSONField(default=list)),
                ("package", models.TextField(blank=True)),
                ("announced", models.BooleanField(default=False)),
                ("confidence", models.FloatField(null=True)),
                ("doubt", models.FloatField(default=0)),
                ("votes", models.PositiveSmallIntegerField(null=True)),
                ("samples", models.PositiveSmallIntegerField(null=True)),
                ("passage_count", models.PositiveIntegerField(default=0)),
                ("document_count", models.PositiveIntegerField(default=0)),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="acts",
                        to="extraction.corpus",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="absorbed",
                        to="review.act",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("seed", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField(help_text="The number of pages asked for.")),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("drawing", "Drawing"), ("drawn", "Drawn"), ("failed", "Failed")],
                        default="drawing",
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("strata", models.JSONField(default=dict)),
                ("unread_pages", models.PositiveIntegerField(default=0)),
                ("unextracted_pages", models.PositiveIntegerField(default=0)),
                ("known_acts", models.JSONField(default=list)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="audits",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                (
                    "stratum",
                    models.CharField(
                        choices=[
                            ("likely", "Likely"),
                            ("possible", "Possible"),
                            ("screened", "Screened out"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "mark",
                    models.CharField(
                        blank=True,
                        choices=[("empty", "Empty"), ("missed", "Missed evidence")],
                        max_length=20,
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="review.audit",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.page",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Coding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slot",
                    models.CharField(
                        choices=[("first", "First"), ("second", "Second"), ("final", "Final")],
                        max_length=10,
                    ),
                ),
                ("finished", models.BooleanField(default=True)),
                ("adjudicated", models.BooleanField(default=False)),
                ("date_announced", models.CharField(blank=True, max_length=10)),
                ("date_signed", models.CharField(blank=True, max_length=10)),
                (
                    "no_shock",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("extension", "It only extends an existing measure"),
                            (
                                "withholding",
                                "It only changes withholding or the timing of payments",
                            ),
                            ("insignificant", "Its effect is insignificant"),
                            ("never_implemented", "It was never implemented"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("overlaps", models.JSONField(default=list)),
                ("imports", models.JSONField(default=list)),
                (
                    "act",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="codings",
                        to="review.act",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CrossCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("running", models.BooleanField(default=False)),
                ("error", models.TextField(blank=True)),
                ("answers", models.JSONField(default=dict)),
                ("at", models.DateTimeField(null=True)),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("summary", models.TextField()),
                ("note", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("moment", models.BigIntegerField()),
                ("titles", models.JSONField(default=dict)),
                ("changes", models.JSONField(default=list)),
                ("acts", models.ManyToManyField(related_name="decisions", to="review.act")),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="extraction.corpus",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="review.decision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "set_aside",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("retrospective", "retrospective"),
                            ("proposal", "proposal"),
                            ("not_fiscal", "not fiscal"),
                            ("other_government", "other government"),
                            ("no_change", "no change described"),
                            ("contents", "contents page"),
                            ("outvoted", "outvoted"),
                            ("not_found", "not found on the page"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "ruling",
                    models.CharField(
                        blank=True,
                        choices=[("rescued", "Rescued"), ("dropped", "Dropped")],
                        max_length=20,
                    ),
                ),
                ("moved", models.BooleanField(default=False)),
                ("arrived_after", models.BigIntegerField(null=True)),
                (
                    "act",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evidence",
                        to="review.act",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evidence",
                        to="extraction.document",
                    ),
                ),
                (
                    "home",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="review.act",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evidence",
                        to="extraction.passage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EvidenceSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "evidence",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="review.evidence",
                    ),
                ),
                (
                    "mention",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.extractedact",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.passage",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="evidence",
            name="mentions",
            field=models.ManyToManyField(
                related_name="evidence",
                through="review.EvidenceSource",
                to="extraction.extractedact",
            ),
        ),
        migrations.CreateModel(
            name="Gdp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("values", models.JSONField(default=dict)),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KnownList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file_name", models.CharField(max_length=255)),
                ("acts", models.JSONField(default=list)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ledger",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("moment", models.BigIntegerField(default=0)),
                ("filing_error", models.TextField(blank=True)),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Protocol",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("second_review_percent", models.PositiveSmallIntegerField(default=0)),
                ("second_coding", models.BooleanField(default=False)),
                ("coverage_start", models.CharField(blank=True, max_length=6)),
                ("coverage_end", models.CharField(blank=True, max_length=6)),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("at", models.DateTimeField()),
                ("note", models.TextField(blank=True)),
                ("warnings", models.JSONField(default=list)),
                ("shock_count", models.PositiveIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="releases",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReviewSample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.PositiveIntegerField()),
                ("acts", models.JSONField(default=list)),
                ("population", models.PositiveIntegerField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="review_samples",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Shock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(default=review.models.shocks.new_shock_key, max_length=40),
                ),
                ("coded_by", models.CharField(blank=True, max_length=200)),
                ("imported", models.BooleanField(default=False)),
                ("date_announced", models.CharField(blank=True, max_length=10)),
                ("date_signed", models.CharField(blank=True, max_length=10)),
                ("date_effective", models.CharField(blank=True, max_length=10)),
                ("quarter", models.CharField(blank=True, max_length=6)),
                ("direction", models.SmallIntegerField()),
                ("figures", models.CharField(blank=True, max_length=200)),
                (
                    "unit",
                    models.CharField(
                        choices=[("millions", "million"), ("billions", "billion")],
                        default="billions",
                        max_length=10,
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("annual_rate", "at an annual rate"),
                            ("calendar_year", "in a calendar year"),
                            ("fiscal_year", "in a fiscal year"),
                            ("one_off", "as a one-off sum"),
                        ],
                        default="annual_rate",
                        max_length=20,
                    ),
                ),
                ("months", models.PositiveSmallIntegerField(default=12)),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("retroactive", models.CharField(blank=True, max_length=40)),
                ("temporary", models.BooleanField(default=False)),
                ("date_end", models.CharField(blank=True, max_length=10)),
                ("temporary_figures", models.CharField(blank=True, max_length=200)),
                (
                    "motivation",
                    models.CharField(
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
                (
                    "second_motivation",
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
                ("second_percent", models.PositiveSmallIntegerField(default=0)),
                (
                    "instrument",
                    models.CharField(
                        choices=[
                            ("unspecified_tax", "Unspecified tax"),
                            ("personal", "Personal income"),
                            ("corporate", "Corporate income"),
                            ("payroll", "Payroll"),
                            ("consumption", "Consumption or excise"),
                            ("property", "Property"),
                            ("trade", "Trade"),
                            ("incentive", "Incentive"),
                            ("spending", "Spending"),
                        ],
                        default="unspecified_tax",
                        max_length=20,
                    ),
                ),
                ("rate_before", models.CharField(blank=True, max_length=40)),
                ("rate_after", models.CharField(blank=True, max_length=40)),
                ("rate_unit", models.CharField(blank=True, max_length=100)),
                ("note", models.TextField(blank=True)),
                ("sources", models.JSONField(default=list)),
                (
                    "act",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="review.act",
                    ),
                ),
                (
                    "coding",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="shocks",
                        to="review.coding",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("done", "Done"), ("failed", "Failed")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("model", models.CharField(blank=True, max_length=100)),
                ("prompt_hash", models.CharField(blank=True, max_length=64)),
                ("advice", models.JSONField(default=dict)),
                (
                    "act",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="suggestions",
                        to="review.act",
                    ),
                ),
                (
                    "budget",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.budget",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "capacity",
                    models.CharField(
                        choices=[
                            ("review", "Review"),
                            ("adjudication", "Adjudication"),
                            ("import", "Import"),
                        ],
                        default="review",
                        max_length=20,
                    ),
                ),
                (
                    "value",
                    models.CharField(
                        choices=[
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("deferred", "Deferred"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("retrospective", "Looks back at an old law"),
                            ("proposal", "Only proposed"),
                            ("not_fiscal", "Not taxes or spending"),
                            ("other_government", "Another government"),
                            ("no_change", "No act or change described"),
                            ("duplicate", "Duplicate"),
                            ("other", "Other"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "act",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="verdicts",
                        to="review.act",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="act",
            index=models.Index(fields=["corpus", "status", "year", "name"], name="acts_by_status"),
        ),
        migrations.AddIndex(
            model_name="act",
            index=models.Index(
                fields=["corpus", "year", "name", "id", "status", "review_state"],
                name="acts_by_year",
            ),
        ),
        migrations.AddConstraint(
            model_name="audit",
            constraint=models.UniqueConstraint(fields=("corpus", "number"), name="one_audit"),
        ),
        migrations.AddConstraint(
            model_name="auditpage",
            constraint=models.UniqueConstraint(
                fields=("audit", "position"), name="one_page_per_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="coding",
            constraint=models.UniqueConstraint(fields=("act", "slot"), name="one_coding_a_slot"),
        ),
        migrations.AddConstraint(
            model_name="evidencesource",
            constraint=models.UniqueConstraint(
                fields=("evidence", "mention", "passage"), name="filed_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="protocol",
            constraint=models.CheckConstraint(
                condition=models.Q(("second_review_percent__lte", 100)), name="a_percentage"
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(fields=("corpus", "number"), name="one_release"),
        ),
        migrations.AddConstraint(
            model_name="shock",
            constraint=models.UniqueConstraint(fields=("coding", "key"), name="one_shock_a_key"),
        ),
        migrations.AddConstraint(
            model_name="shock",
            constraint=models.CheckConstraint(
                condition=models.Q(("direction__range", (-1, 1))), name="a_sign"
            ),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                fields=("act", "by", "capacity"), name="one_verdict_each"
            ),
        ),
    ]
