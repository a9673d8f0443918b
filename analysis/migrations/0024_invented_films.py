from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0023_offer_repairs"),
    ]

    operations = [
        migrations.AddField(
            model_name="movie",
            name="is_invented",
            field=models.BooleanField(db_index=True, default=False, editable=False),
        ),
    ]
