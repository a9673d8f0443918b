from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analysis", "0007_roles_and_token_use")]

    operations = [
        migrations.RemoveConstraint("audiotrack", "track_stored_once"),
        migrations.AddField("audiotrack", "sources", models.JSONField(default=list)),
        migrations.AddField("audiotrack", "is_alternative", models.BooleanField(default=False)),
        migrations.AddField(
            "analysis", "layout", models.CharField(default="automatic", max_length=20)
        ),
        migrations.AddField("analysis", "reading", models.TextField(default="")),
        migrations.AddField(
            "analysis", "is_misread", models.BooleanField(default=False, null=True)
        ),
        migrations.AddField(
            "result",
            "reading",
            models.TextField(default="", help_text="How the file was read, in sentences."),
        ),
        migrations.AddField(
            "result",
            "rival_tracks",
            models.JSONField(default=list, help_text="Other readings, with other shares."),
        ),
        migrations.AlterField(
            "channelverdict",
            "speech_seconds",
            models.FloatField(help_text="Empty if it was only sampled.", null=True),
        ),
    ]
