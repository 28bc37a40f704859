"""Records which edition of builtin made a run. Earlier runs are of the first."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("extraction", "0008_doubtful_mentions"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="edition",
            field=models.PositiveSmallIntegerField(default=1),
        ),
    ]
