import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Budget",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("purpose", models.CharField(max_length=40)),
                (
                    "limit",
                    models.DecimalField(blank=True, decimal_places=4, max_digits=12, null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_page", models.PositiveIntegerField()),
                ("last_page", models.PositiveIntegerField()),
                ("readings", models.JSONField(default=list)),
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
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
                ("notes", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, max_length=60, unique=True)),
                ("name", models.CharField(max_length=120)),
                ("country", models.CharField(max_length=20)),
                (
                    "window",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="An act counts if enacted in a document's year or this many before.",
                    ),
                ),
                ("invented", models.BooleanField(default=False, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "corpora",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Gate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("closed_until", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("remote_id", models.CharField(blank=True, max_length=200)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "budget",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="batches",
                        to="extraction.budget",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64)),
                ("name", models.CharField(help_text="The imported file's name.", max_length=255)),
                (
                    "format",
                    models.CharField(choices=[("pdf", "PDF"), ("txt", "Text")], max_length=10),
                ),
                (
                    "folder",
                    models.TextField(blank=True, help_text="The folders and zips that it came in."),
                ),
                ("size", models.BigIntegerField(default=0)),
                ("imported_at", models.DateTimeField(auto_now_add=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("reading", "Reading"),
                            ("needs_year", "Needs a year"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                            ("withdrawn", "Removed"),
                        ],
                        default="reading",
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
                ("notes", models.JSONField(blank=True, default=list)),
                ("page_count", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveIntegerField(default=1)),
                ("title", models.CharField(blank=True, max_length=500)),
                ("declared_title", models.CharField(blank=True, max_length=500)),
                ("year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("month", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("language", models.CharField(blank=True, max_length=10)),
                ("kind", models.CharField(blank=True, max_length=60)),
                ("source_url", models.URLField(blank=True, max_length=2000)),
                ("given", models.JSONField(blank=True, default=list)),
                ("listed", models.JSONField(blank=True, default=dict)),
                ("metadata", models.JSONField(blank=True, default=dict)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="documents",
                        to="extraction.corpus",
                    ),
                ),
                (
                    "withdrawn_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("sample", models.PositiveSmallIntegerField()),
                ("attempt", models.PositiveSmallIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("sending", "Sending"),
                            ("batched", "Batched"),
                            ("stored", "Stored"),
                            ("lost", "Lost"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("held", models.DecimalField(decimal_places=8, default=0, max_digits=14)),
                ("claim", models.CharField(blank=True, max_length=300)),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("cost", models.DecimalField(decimal_places=8, max_digits=14, null=True)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("cache_write_tokens", models.PositiveIntegerField(default=0)),
                ("cache_read_tokens", models.PositiveIntegerField(default=0)),
                ("stop_reason", models.CharField(blank=True, max_length=60)),
                ("text", models.TextField(blank=True)),
                ("body", models.JSONField(null=True)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="calls",
                        to="extraction.batch",
                    ),
                ),
                (
                    "budget",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
                        to="extraction.budget",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="calls",
                        to="extraction.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExtractedAct",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("named", models.BooleanField(default=True)),
                ("aliases", models.JSONField(default=list)),
                ("topics", models.JSONField(default=list)),
                ("package", models.TextField(blank=True)),
                ("announced", models.BooleanField(default=False)),
                ("reasoning", models.TextField(blank=True)),
                ("confidence", models.FloatField()),
                ("votes", models.PositiveSmallIntegerField(null=True)),
                ("samples", models.PositiveSmallIntegerField(null=True)),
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
                ("unlocated", models.JSONField(default=list)),
                (
                    "chunk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mentions",
                        to="extraction.chunk",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mentions",
                        to="extraction.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Improvement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.JSONField()),
                (
                    "reviewer",
                    models.CharField(
                        choices=[("builtin", "Built-in"), ("claude", "Claude")], max_length=20
                    ),
                ),
                ("cycles", models.PositiveSmallIntegerField()),
                ("seed", models.BigIntegerField()),
                ("output", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("running", "Running"), ("done", "Done"), ("stopped", "Stopped")],
                        default="running",
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "budget",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.budget",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="improvements",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("viewer", "Viewer"),
                            ("reviewer", "Reviewer"),
                            ("administrator", "Administrator"),
                        ],
                        max_length=20,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=120)),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(blank=True, null=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="extraction.corpus",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.CharField(max_length=200)),
                ("subject", models.BigIntegerField()),
                ("priority", models.SmallIntegerField()),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("again", models.BooleanField(default=False)),
                ("claim", models.CharField(blank=True, max_length=300)),
                ("beat_at", models.DateTimeField(null=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="extraction.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("viewer", "Viewer"),
                            ("reviewer", "Reviewer"),
                            ("administrator", "Administrator"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="extraction.corpus",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("label", models.CharField(blank=True, max_length=40)),
                ("declared_label", models.CharField(blank=True, max_length=40)),
                ("width", models.FloatField(default=0)),
                ("height", models.FloatField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("read", "Read"),
                            ("blank", "Blank"),
                            ("awaiting_ocr", "Awaiting OCR"),
                            ("unread", "Unread"),
                        ],
                        default="read",
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="extraction.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("page", models.PositiveIntegerField()),
                ("start", models.PositiveIntegerField()),
                ("last_page", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("in_footnote", models.BooleanField(default=False)),
                ("sha256", models.CharField(max_length=64)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="passages",
                        to="extraction.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExtractedPassage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("confidence", models.FloatField()),
                (
                    "mention",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="extraction.extractedact",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="extraction.passage"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="extractedact",
            name="passages",
            field=models.ManyToManyField(
                related_name="mentions",
                through="extraction.ExtractedPassage",
                to="extraction.passage",
            ),
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("record", models.JSONField()),
                (
                    "improvement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proposals",
                        to="extraction.improvement",
                    ),
                ),
            ],
            options={
                "ordering": ["improvement_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="ProfileVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("number", models.PositiveIntegerField()),
                ("content", models.JSONField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("rolled_back_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="profile_versions",
                        to="extraction.corpus",
                    ),
                ),
                (
                    "rolled_back_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="extraction.proposal",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField(default=1)),
                ("current", models.BooleanField(default=True)),
                (
                    "source",
                    models.CharField(
                        choices=[("text", "Text"), ("ocr", "OCR"), ("none", "None")], max_length=10
                    ),
                ),
                ("layout_cuts", models.JSONField(default=list)),
                ("cuts", models.JSONField(default=list)),
                ("text", models.TextField()),
                ("words", models.BinaryField(default=b"")),
                (
                    "page",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="readings",
                        to="extraction.page",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="passage",
            name="last_reading",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="extraction.reading",
            ),
        ),
        migrations.AddField(
            model_name="passage",
            name="reading",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="extraction.reading",
            ),
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "extractor",
                    models.CharField(
                        choices=[("builtin", "Built-in"), ("claude", "Claude")], max_length=20
                    ),
                ),
                ("model", models.CharField(blank=True, max_length=100)),
                ("prompt_hash", models.CharField(blank=True, max_length=64)),
                ("prompts", models.JSONField(default=dict)),
                ("examples", models.JSONField(default=list)),
                ("seed", models.PositiveIntegerField(blank=True, null=True)),
                ("options", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("stopped", "Stopped"),
                            ("failed", "Partly failed"),
                            ("cancelled", "Cancelled"),
                            ("done", "Done"),
                        ],
                        default="running",
                        max_length=20,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "budget",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run",
                        to="extraction.budget",
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="extraction.corpus",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunDocument",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="running",
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("planned", models.BooleanField(default=False)),
                ("screened", models.JSONField(default=dict)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="extraction.document",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="extraction.run",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="chunk",
            name="run_document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="chunks",
                to="extraction.rundocument",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("corpus", "sha256"), name="same_bytes_one_document"
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(fields=["key"], name="replies_to_a_request"),
        ),
        migrations.AddConstraint(
            model_name="call",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "lost"), _negated=True),
                fields=("key", "sample", "attempt"),
                name="paid_for_once",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["claim", "priority", "id"], name="next_job"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("task", "subject"), name="queued_once"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("corpus", "user"), name="one_role_each"),
        ),
        migrations.AddConstraint(
            model_name="page",
            constraint=models.UniqueConstraint(fields=("document", "number"), name="one_page"),
        ),
        migrations.AddConstraint(
            model_name="extractedpassage",
            constraint=models.UniqueConstraint(fields=("mention", "passage"), name="cited_once"),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(
                fields=("improvement", "number"), name="one_proposal_a_cycle"
            ),
        ),
        migrations.AddConstraint(
            model_name="profileversion",
            constraint=models.UniqueConstraint(
                fields=("corpus", "name", "number"), name="one_profile_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="reading",
            constraint=models.UniqueConstraint(fields=("page", "number"), name="one_reading"),
        ),
        migrations.AddConstraint(
            model_name="reading",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)), fields=("page",), name="one_current_reading"
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(
                fields=("reading", "start", "last_reading", "end"), name="one_passage_per_place"
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("end__gt", models.F("start")), ("last_page", models.F("page"))),
                    (
                        "last_page",
                        django.db.models.expressions.CombinedExpression(
                            models.F("page"), "+", models.Value(1)
                        ),
                    ),
                    _connector="OR",
                ),
                name="passage_runs_forward",
            ),
        ),
        migrations.AddConstraint(
            model_name="rundocument",
            constraint=models.UniqueConstraint(
                fields=("run", "document", "revision"), name="once_per_run"
            ),
        ),
        migrations.AddIndex(
            model_name="chunk",
            index=models.Index(fields=["run_document", "state"], name="chunks_by_state"),
        ),
    ]
