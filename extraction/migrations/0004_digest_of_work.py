"""Work that is already stored gets its digest before its document next changes."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("extraction", "0003_more_formats")]

    operations = [
        migrations.AddField(
            model_name="rundocument",
            name="digest",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
    ]
