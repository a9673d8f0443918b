from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0012_drop_series_name"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="spotcheck",
            options={"ordering": ["pk"]},
        ),
        migrations.RemoveField(
            model_name="spotcheck",
            name="basis",
        ),
        migrations.RemoveField(
            model_name="spotcheck",
            name="result",
        ),
    ]
