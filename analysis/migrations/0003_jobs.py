"""Adds what the next migration fills. PostgreSQL cannot change rows and tables in one go."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analysis", "0002_named_frames")]
    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                ("subject", models.CharField(max_length=300, unique=True)),
                (
                    "activity",
                    models.CharField(help_text="What it does, such as Analysing.", max_length=60),
                ),
                (
                    "title",
                    models.TextField(blank=True, help_text="What it works on, if not a film."),
                ),
                (
                    "movie",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="analysis.movie",
                    ),
                ),
                (
                    "queue",
                    models.CharField(
                        choices=[("analyses", "Analyses"), ("short", "Short")], max_length=8
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(default=0, help_text="The lowest goes first."),
                ),
                ("arguments", models.JSONField(default=dict)),
                ("outcome", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=9,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("requested", models.DateTimeField(default=django.utils.timezone.now)),
                ("started", models.DateTimeField(null=True)),
                ("heartbeat", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["state", "priority", "id"], name="jobs_in_order")],
            },
        ),
        migrations.RenameModel("Adaptation", "TrainedSystem"),
        migrations.RenameField("trainedsystem", "requested", "created"),
        migrations.AddField(
            "trainedsystem",
            "job",
            models.OneToOneField("analysis.job", models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.RenameField("analysis", "requested", "created"),
        migrations.RenameField("analysis", "settings", "segmenter"),
        migrations.AddField(
            "analysis", "frames_identity", models.CharField(default="", max_length=64)
        ),
        migrations.AddField("result", "identity", models.CharField(default="", max_length=64)),
        migrations.AddField(
            "result", "software_version", models.CharField(default="", max_length=40)
        ),
        migrations.AddField(
            "result", "system_version", models.CharField(default="", max_length=40)
        ),
        migrations.AlterField("clip", "stratum", models.CharField(max_length=60)),
    ]
