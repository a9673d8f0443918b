from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("analysis", "0011_fill_works")]
    operations = [migrations.RemoveField("movie", "series_name")]
