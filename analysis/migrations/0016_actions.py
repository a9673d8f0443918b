from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0015_carry_corrections_over"),
    ]

    operations = [
        migrations.CreateModel(
            name="Action",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("time", models.DateTimeField(auto_now_add=True, db_index=True)),
                ("status", models.PositiveSmallIntegerField()),
                ("headers", models.JSONField()),
                ("body", models.BinaryField()),
                ("messages", models.JSONField(help_text="Each with its level and its text.")),
            ],
        ),
    ]
