"""Approved sets become first versions, and edits and trained systems say more about themselves."""

import re

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

ROW = ["start", "end", "label", "confidence", "text", "pending"]
UNSCORED = {"cues": []} | dict.fromkeys(
    ["speech", "gender_where_found", "gender_where_spoken"], [[0] * 128] * 2
)


def convert(apps, schema_editor):
    for step in (make_versions, name_tools_once, describe_edits, describe_training):
        step(lambda name: apps.get_model("analysis", name).objects)
    schema_editor.connection.check_constraints()  # or PostgreSQL would not change the tables next


def make_versions(table):
    sets = table("AnnotationSet")
    sets.exclude(kind="labels").update(state="draft")  # only people's labels were ever references
    references = {}
    # The last of each film in this order was its reference.
    for labels in list(sets.filter(state="approved").order_by("has_gender", "pk")):
        rows = sorted(labels.annotations.values_list(*ROW))
        table("LabelVersion").create(
            set=labels,
            number=1,
            span_start=labels.span_start,
            span_end=labels.span_end,
            times_from=labels.times_from,
            rows={name: [row[place] for row in rows] for place, name in enumerate(ROW)},
        )
        references[labels.movie_id] = labels.pk
    sets.filter(state="approved").update(version=1)
    for pk in references.values():
        sets.filter(pk=pk).update(is_reference=True)


def name_tools_once(table):
    taken = set()
    for tool in list(table("AnnotationSet").filter(kind="tool").order_by("-pk")):
        if (tool.movie_id, tool.name) in taken:  # the newest was the one that was pooled
            tool.name = f"{tool.name[:230]} (set {tool.pk})"
            tool.save()
        taken.add((tool.movie_id, tool.name))


def describe_edits(table):
    edits = table("Edit")
    for user in list(table("User").all()):
        edits.filter(user=user).update(user_name=user.username)
    for revert in list(edits.filter(summary__startswith="Reverted: ").order_by("pk")):
        earlier = edits.filter(set=revert.set_id, pk__lt=revert.pk, revert=None)
        revert.reverts = earlier.filter(before=revert.after, after=revert.before).last()
        revert.save()
    for labels in list(table("AnnotationSet").all()):
        labels.started_by_id = labels.edits.order_by("pk").values_list("user", flat=True).first()
        for pk, name in labels.movie.subtitles.values_list("pk", "name"):
            if re.fullmatch(rf"Cues of {re.escape(name)}( \(.*\))?", labels.source):
                labels.subtitle_id = pk
        labels.save()


def describe_training(table):
    """Only titles were kept, so every film of that title counts as learnt."""
    hashes = {}
    for title, year, sha256 in table("Movie").values_list("title", "year", "sha256"):
        hashes.setdefault(f"{title} ({year})" if year else title, []).append(sha256 or "")
    for system in list(table("TrainedSystem").all()):
        titles = dict.fromkeys(system.trained_on)
        films = [(title, sha256) for title in titles for sha256 in hashes.get(title, [""])]
        system.trained_on = {
            "title": [title for title, _ in films],
            "sha256": [sha256 for _, sha256 in films],
        }
        for side in ("before", "after"):
            confusions = system.held_out.get(side, [])
            system.held_out[side] = [
                {"whole": each, "collared": each} | UNSCORED for each in confusions
            ]
        system.save()


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0016_actions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("assigned", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="LabelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("approved", models.DateTimeField(auto_now_add=True)),
                ("approved_by", models.CharField(blank=True, max_length=150)),
                ("span_start", models.FloatField()),
                ("span_end", models.FloatField()),
                (
                    "times_from",
                    models.CharField(
                        choices=[
                            ("labeller", "Whoever made the labels"),
                            ("cues", "Subtitle cues, with their pauses"),
                            ("model", "The speech that MediaGender found"),
                        ],
                        max_length=8,
                    ),
                ),
                ("rows", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["set", "number"],
            },
        ),
        migrations.AddField(
            model_name="annotationset",
            name="is_reference",
            field=models.BooleanField(
                default=False, editable=False, verbose_name="film's reference"
            ),
        ),
        migrations.AddField(
            model_name="annotationset",
            name="started_by",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="annotationset",
            name="subtitle",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="analysis.subtitle",
            ),
        ),
        migrations.AddField(
            model_name="annotationset",
            name="version",
            field=models.PositiveIntegerField(
                default=0, editable=False, help_text="The last approved."
            ),
        ),
        migrations.AddField(
            model_name="edit",
            name="key",
            field=models.CharField(
                blank=True,
                help_text="The browser's id, so that it is stored only once.",
                max_length=32,
            ),
        ),
        migrations.AddField(
            model_name="edit",
            name="reverts",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="revert",
                to="analysis.edit",
            ),
        ),
        migrations.AddField(
            model_name="edit",
            name="span_after",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="edit",
            name="user_name",
            field=models.CharField(
                blank=True, db_index=True, max_length=150, verbose_name="person"
            ),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="has_model_times",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="labelled_seconds",
            field=models.FloatField(default=0),
        ),
        migrations.AlterField(
            model_name="annotationset",
            name="has_gender",
            field=models.BooleanField(default=True, editable=False),
        ),
        migrations.AlterField(
            model_name="annotationset",
            name="state",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("approved", "Approved"),
                    ("changed", "Changed since approval"),
                ],
                default="draft",
                editable=False,
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="edit",
            name="time",
            field=models.DateTimeField(auto_now_add=True, db_index=True),
        ),
        migrations.AddConstraint(
            model_name="annotationset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_reference", True)), fields=("movie",), name="one_reference"
            ),
        ),
        migrations.AddConstraint(
            model_name="edit",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True),
                fields=("set", "key"),
                name="edit_stored_once",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="annotator",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="movie",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="analysis.movie",
                verbose_name="film",
            ),
        ),
        migrations.AddField(
            model_name="labelversion",
            name="set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="versions",
                to="analysis.annotationset",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("movie", "annotator"), name="assigned_once"),
        ),
        migrations.AddConstraint(
            model_name="labelversion",
            constraint=models.UniqueConstraint(fields=("set", "number"), name="numbered_once"),
        ),
        migrations.RunPython(convert, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="annotationset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "tool")),
                fields=("movie", "name"),
                name="tool_named_once",
            ),
        ),
    ]
