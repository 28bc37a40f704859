"""Records whether a mention states its year, and whether its title may hold a heading's words."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("extraction", "0009_builtin_editions"),
    ]

    operations = [
        migrations.AddField(
            model_name="extractedact",
            name="loose_title",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="extractedact",
            name="year_stated",
            field=models.BooleanField(default=False),
        ),
    ]
