from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("extraction", "0004_digest_of_work"),
    ]

    operations = [
        migrations.AddField(
            model_name="page",
            name="illegible",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
