"""Apart from the update before it, as PostgreSQL alters no table with checks pending on it."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("review", "0003_unread_evidence")]

    operations = [
        migrations.RemoveField("evidence", "arrived_after"),
        migrations.RemoveField("act", "last_judged"),
    ]
