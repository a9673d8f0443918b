"""Series, parts, typed fields, remembered sheets, and who gave each detail."""

import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0009_streams_as_tracks"),
    ]

    operations = [
        migrations.CreateModel(
            name="Intake",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("folder", models.TextField(blank=True)),
                ("sheet_name", models.CharField(blank=True, max_length=255)),
                ("sheet", models.BinaryField(default=b"")),
                ("choices", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("is_done", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="KnownHash",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField(unique=True)),
                ("stamp", models.CharField(max_length=80)),
                ("sha256", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "file",
                    models.TextField(
                        blank=True,
                        editable=False,
                        help_text="Within the media folder, or absolute if read in place.",
                    ),
                ),
                (
                    "file_name",
                    models.CharField(
                        editable=False, help_text="As the user named it.", max_length=255
                    ),
                ),
                ("size", models.BigIntegerField(db_index=True, default=0, editable=False)),
                (
                    "modified",
                    models.BigIntegerField(
                        default=0,
                        editable=False,
                        help_text="In ns. With its size, it marks a file with no hash.",
                    ),
                ),
                ("sha256", models.CharField(editable=False, max_length=64, null=True)),
                ("number", models.PositiveSmallIntegerField()),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Series",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(default="", editable=False)),
                (
                    "aliases",
                    models.JSONField(
                        default=list,
                        editable=False,
                        help_text="The keys of names that it had or was merged with.",
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                (
                    "year",
                    models.PositiveSmallIntegerField(
                        editable=False,
                        help_text="From its folder. It tells a remake from the first.",
                        null=True,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "series",
                "ordering": [django.db.models.functions.text.Lower("name")],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Sheet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "columns",
                    models.JSONField(default=dict, help_text="How each was read, by its heading."),
                ),
                ("imported", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="SheetRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(help_text="Of the cells that say which film it means.")),
                ("label", models.TextField()),
                ("values", models.JSONField(default=dict, help_text="The details that it gave.")),
                (
                    "paired",
                    models.BooleanField(default=False, help_text="A person chose its film."),
                ),
                ("skipped", models.BooleanField(default=False, help_text="A person unticked it.")),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="fact",
            name="fact_stated_once",
        ),
        migrations.AddField(
            model_name="collection",
            name="aliases",
            field=models.JSONField(
                default=list,
                editable=False,
                help_text="The keys of names that it had or was merged with.",
            ),
        ),
        migrations.AddField(
            model_name="collection",
            name="key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="field",
            name="aliases",
            field=models.JSONField(
                default=list,
                editable=False,
                help_text="The keys of names that it had or was merged with.",
            ),
        ),
        migrations.AddField(
            model_name="field",
            name="key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="field",
            name="kind",
            field=models.CharField(
                choices=[
                    ("choice", "One choice"),
                    ("choices", "Several choices"),
                    ("number", "A number"),
                    ("date", "A date"),
                    ("text", "Free text"),
                ],
                default="choice",
                max_length=7,
                verbose_name="Holds",
            ),
        ),
        migrations.AddField(
            model_name="field",
            name="spellings",
            field=models.JSONField(
                default=dict,
                editable=False,
                help_text="The value that each merged spelling's key became.",
            ),
        ),
        migrations.AddField(
            model_name="genre",
            name="aliases",
            field=models.JSONField(
                default=list,
                editable=False,
                help_text="The keys of names that it had or was merged with.",
            ),
        ),
        migrations.AddField(
            model_name="genre",
            name="key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="movie",
            name="different_from",
            field=models.ManyToManyField(
                editable=False,
                help_text="Films that a person has said are not its editions.",
                to="analysis.movie",
            ),
        ),
        migrations.AddField(
            model_name="movie",
            name="episode",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="movie",
            name="file_state",
            field=models.CharField(
                choices=[("", "Fine"), ("missing", "Missing"), ("changed", "Changed")],
                default="",
                editable=False,
                max_length=7,
            ),
        ),
        migrations.AddField(
            model_name="movie",
            name="modified",
            field=models.BigIntegerField(
                default=0,
                editable=False,
                help_text="In ns. With its size, it marks a file with no hash.",
            ),
        ),
        migrations.AddField(
            model_name="movie",
            name="name_key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="movie",
            name="season",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="movie",
            name="sources",
            field=models.JSONField(
                default=dict, editable=False, help_text="Each detail's `Source`."
            ),
        ),
        migrations.AddField(
            model_name="movie",
            name="title_key",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AlterField(
            model_name="fact",
            name="value",
            field=models.CharField(help_text="A date is written 2020-12-31.", max_length=300),
        ),
        migrations.AddConstraint(
            model_name="fact",
            constraint=models.UniqueConstraint(
                fields=("field", "movie", "value"), name="value_stated_once"
            ),
        ),
        migrations.AddField(
            model_name="intake",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="part",
            name="movie",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="analysis.movie",
            ),
        ),
        migrations.AddConstraint(
            model_name="series",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("name"), name="series_named_once"
            ),
        ),
        migrations.RenameField("movie", "series", "series_name"),
        migrations.AddField(
            model_name="movie",
            name="series",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="episodes",
                to="analysis.series",
            ),
        ),
        migrations.AddIndex(
            model_name="movie",
            index=models.Index(fields=["title_key"], name="film_by_title"),
        ),
        migrations.AddIndex(
            model_name="movie",
            index=models.Index(fields=["imdb_id"], name="film_by_imdb_id"),
        ),
        migrations.AddField(
            model_name="sheetrow",
            name="films",
            field=models.ManyToManyField(related_name="sheet_rows", to="analysis.movie"),
        ),
        migrations.AddField(
            model_name="sheetrow",
            name="series",
            field=models.ForeignKey(
                help_text="If it is about a series.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="analysis.series",
            ),
        ),
        migrations.AddField(
            model_name="sheetrow",
            name="sheet",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rows",
                to="analysis.sheet",
            ),
        ),
    ]
