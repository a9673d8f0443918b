import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="AllowedFolder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "path",
                    models.CharField(
                        help_text="People can add films from within this folder of the server.",
                        max_length=1000,
                        unique=True,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AnnotationSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("labels", "People's labels"),
                            ("tool", "Another tool's output"),
                            ("corrections", "Corrections"),
                        ],
                        default="labels",
                        max_length=11,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("approved", "Approved")],
                        default="draft",
                        help_text="Only approved labels count as a reference.",
                        max_length=8,
                    ),
                ),
                ("source", models.TextField(blank=True)),
                (
                    "author",
                    models.CharField(blank=True, help_text="Who made the labels.", max_length=255),
                ),
                (
                    "span_start",
                    models.FloatField(default=0, help_text="Seconds. Only this span is scored."),
                ),
                ("span_end", models.FloatField()),
                (
                    "has_gender",
                    models.BooleanField(default=True, help_text="Or only speech times."),
                ),
                (
                    "times_from",
                    models.CharField(
                        choices=[
                            ("labeller", "Whoever made the labels"),
                            ("cues", "Subtitle cues, with their pauses"),
                            ("model", "The speech that MediaGender found"),
                        ],
                        default="labeller",
                        max_length=8,
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("description", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("archive", models.BinaryField()),
                ("sha256", models.CharField(max_length=64)),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("queues", models.CharField(max_length=100)),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "first_name",
                    models.CharField(blank=True, max_length=150, verbose_name="first name"),
                ),
                (
                    "last_name",
                    models.CharField(blank=True, max_length=150, verbose_name="last name"),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "Viewer: sees and exports everything"),
                            (2, "Annotator: also adds subtitles, and makes and edits labels"),
                            (
                                3,
                                "Manager: also adds, changes and deletes films, and approves labels",
                            ),
                        ],
                        default=1,
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
            options={
                "ordering": [django.db.models.functions.text.Lower("name")],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"), name="collection_named_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField(auto_now_add=True)),
                ("summary", models.CharField(max_length=200)),
                ("before", models.JSONField()),
                ("after", models.JSONField()),
                (
                    "span_before",
                    models.JSONField(help_text="If the change moved the set's span.", null=True),
                ),
                (
                    "set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="analysis.annotationset",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "basis",
                    models.CharField(help_text="`analysis.evaluations.bases`", max_length=64),
                ),
                (
                    "outputs",
                    models.JSONField(
                        help_text="Rows of name, whether it pools over films, and scorecard."
                    ),
                ),
                (
                    "reference",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="analysis.annotationset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Field",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
            options={
                "ordering": [django.db.models.functions.text.Lower("name")],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"), name="field_named_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Genre",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
            options={
                "ordering": [django.db.models.functions.text.Lower("name")],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"), name="genre_named_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Movie",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                (
                    "year",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1880),
                            django.core.validators.MaxValueValidator(2100),
                        ],
                    ),
                ),
                (
                    "imdb_id",
                    models.CharField(
                        blank=True,
                        max_length=12,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^tt\\d{7,10}$", "Write it like tt0113277."
                            )
                        ],
                        verbose_name="IMDb id",
                    ),
                ),
                (
                    "series",
                    models.CharField(blank=True, help_text="For an episode.", max_length=300),
                ),
                (
                    "is_dub",
                    models.BooleanField(
                        default=False, verbose_name="This copy is a dub, with no original track"
                    ),
                ),
                (
                    "stated_minutes",
                    models.FloatField(
                        blank=True, null=True, verbose_name="Running time on record, in minutes"
                    ),
                ),
                ("notes", models.TextField(blank=True)),
                ("added", models.DateTimeField(auto_now_add=True)),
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
                ("sha256", models.CharField(editable=False, max_length=64, null=True, unique=True)),
                ("container", models.CharField(blank=True, editable=False, max_length=20)),
                ("video_codec", models.CharField(blank=True, editable=False, max_length=40)),
                ("fusion_settings", models.JSONField(default=dict, editable=False)),
                ("preview_track", models.PositiveSmallIntegerField(editable=False, null=True)),
                ("preview_claimed", models.DateTimeField(editable=False, null=True)),
                (
                    "added_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "collections",
                    models.ManyToManyField(
                        blank=True, related_name="movies", to="analysis.collection"
                    ),
                ),
                (
                    "edition_of",
                    models.ForeignKey(
                        blank=True,
                        help_text="Editions of one film count once in dashboards.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="editions",
                        to="analysis.movie",
                    ),
                ),
                (
                    "genres",
                    models.ManyToManyField(blank=True, related_name="movies", to="analysis.genre"),
                ),
            ],
            options={
                "verbose_name": "film",
            },
        ),
        migrations.CreateModel(
            name="AudioTrack",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("index", models.PositiveSmallIntegerField()),
                ("codec", models.CharField(blank=True, max_length=40)),
                ("sample_rate", models.PositiveIntegerField()),
                ("speakers", models.JSONField()),
                ("language", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("flags", models.JSONField()),
                ("declared_end", models.FloatField(null=True)),
                (
                    "movie",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tracks",
                        to="analysis.movie",
                    ),
                ),
            ],
            options={
                "ordering": ["index"],
            },
        ),
        migrations.AddField(
            model_name="annotationset",
            name="movie",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="annotation_sets",
                to="analysis.movie",
                verbose_name="film",
            ),
        ),
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Listening"),
                            ("fusing", "Adding up"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=9,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("requested", models.DateTimeField(auto_now_add=True)),
                ("started", models.DateTimeField(null=True)),
                ("heartbeat", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("system", models.CharField(max_length=60)),
                (
                    "for_comparison",
                    models.BooleanField(default=False, help_text="It leaves the film's figure."),
                ),
                (
                    "listened",
                    models.FloatField(help_text="Seconds that the long part took.", null=True),
                ),
                ("settings", models.JSONField(default=dict, help_text="The system's segmenter.")),
                ("versions", models.JSONField(default=dict)),
                ("file_hash", models.CharField(blank=True, max_length=64)),
                ("model_hash", models.CharField(blank=True, max_length=64)),
                ("declared_duration", models.FloatField(null=True)),
                (
                    "movie",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="analyses",
                        to="analysis.movie",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "analyses",
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "settings",
                    models.JSONField(
                        help_text="`ml.fusion.settings.FusionSettings`, with excluded spans."
                    ),
                ),
                ("original_track", models.PositiveSmallIntegerField()),
                ("duration", models.FloatField()),
                ("cut_short", models.BooleanField()),
                ("warnings", models.JSONField()),
                (
                    "female_share",
                    models.FloatField(help_text="Empty when no speech was found.", null=True),
                ),
                (
                    "original_share",
                    models.FloatField(help_text="From the original's mono mix alone.", null=True),
                ),
                (
                    "lowest_agreement",
                    models.FloatField(help_text="Among the channels that were used.", null=True),
                ),
                ("original_is_dub", models.BooleanField(help_text="The file itself says so.")),
                (
                    "stratum_seconds",
                    models.JSONField(help_text="In the order of `ml.spotcheck.design.STRATA`."),
                ),
                ("female_seconds", models.FloatField()),
                ("male_seconds", models.FloatField()),
                ("singing_seconds", models.FloatField()),
                ("doubtful_seconds", models.FloatField()),
                ("female_turns", models.PositiveIntegerField()),
                ("male_turns", models.PositiveIntegerField()),
                ("longest_without_female", models.FloatField()),
                ("excluded_seconds", models.FloatField()),
                ("first_voice", models.CharField(blank=True, max_length=6)),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="analysis.analysis",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.FloatField(help_text="Seconds from the film's start.")),
                ("end", models.FloatField()),
                (
                    "label",
                    models.CharField(
                        choices=[
                            ("female", "female"),
                            ("male", "male"),
                            ("both", "both"),
                            ("child", "child"),
                            ("speech", "speech"),
                            ("singing", "singing"),
                            ("none", "none"),
                            ("ignore", "ignore"),
                        ],
                        max_length=7,
                    ),
                ),
                ("confidence", models.FloatField(default=1)),
                (
                    "result",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="analysis.result",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="movie",
            name="result",
            field=models.OneToOneField(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="current_for",
                to="analysis.result",
            ),
        ),
        migrations.CreateModel(
            name="ChannelVerdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mix", models.CharField(max_length=6)),
                ("used", models.BooleanField()),
                ("reason", models.TextField()),
                ("offset", models.FloatField()),
                ("female_share", models.FloatField(null=True)),
                ("speech_seconds", models.FloatField()),
                ("agreement", models.FloatField(null=True)),
                ("warnings", models.JSONField()),
                (
                    "timeline",
                    models.JSONField(help_text="Rows of start, end, label and confidence."),
                ),
                (
                    "track",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="analysis.audiotrack",
                    ),
                ),
                (
                    "result",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdicts",
                        to="analysis.result",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SpotCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("basis", models.CharField(db_index=True, max_length=64)),
                (
                    "frame",
                    models.JSONField(
                        help_text="The sampled films as they were: `analysis.checking.SampledFilm`."
                    ),
                ),
                ("seed", models.BigIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("finished", models.DateTimeField(null=True)),
                (
                    "figures",
                    models.JSONField(
                        default=dict, help_text="Empty until every clip has its answer."
                    ),
                ),
                (
                    "result",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="checks",
                        to="analysis.result",
                    ),
                ),
            ],
            options={
                "ordering": ["-size", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Clip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "film",
                    models.PositiveIntegerField(
                        help_text="Its film's position in the check's frame."
                    ),
                ),
                ("time", models.FloatField()),
                ("stratum", models.PositiveSmallIntegerField()),
                ("wants_second", models.BooleanField(help_text="Drawn for a second listener too.")),
                (
                    "spot_check",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clips",
                        to="analysis.spotcheck",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Subtitle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("language", models.TextField(blank=True)),
                (
                    "stream",
                    models.PositiveIntegerField(
                        help_text="Its place in the film's file, if any.", null=True
                    ),
                ),
                ("is_pictures", models.BooleanField(default=False)),
                (
                    "cues",
                    models.JSONField(
                        default=list, help_text="Rows of start, end and text, as they came."
                    ),
                ),
                (
                    "sync",
                    models.JSONField(
                        default=dict, help_text="The `ml.scoring.sync.Sync` that is applied."
                    ),
                ),
                (
                    "movie",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="subtitles",
                        to="analysis.movie",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("file_name", models.CharField(max_length=255)),
                ("length", models.BigIntegerField()),
                ("fingerprint", models.CharField(blank=True, max_length=100)),
                ("touched", models.DateTimeField(auto_now=True)),
                (
                    "movie",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="analysis.movie",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.FloatField(help_text="Seconds from the film's start.")),
                ("end", models.FloatField()),
                (
                    "label",
                    models.CharField(
                        choices=[
                            ("female", "female"),
                            ("male", "male"),
                            ("both", "both"),
                            ("child", "child"),
                            ("speech", "speech"),
                            ("singing", "singing"),
                            ("none", "none"),
                            ("ignore", "ignore"),
                        ],
                        max_length=7,
                    ),
                ),
                ("confidence", models.FloatField(default=1)),
                ("text", models.TextField(blank=True, help_text="A cue's words, or a note.")),
                ("pending", models.BooleanField(default=False)),
                (
                    "set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="analysis.annotationset",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["label"], name="analysis_an_label_dbf919_idx")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("end__gt", models.F("start")), ("start__gte", 0)),
                        name="annotation_ends_after_it_starts",
                        violation_error_message="A segment must start at 0 or later and end after that.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ChannelResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mix", models.CharField(max_length=6)),
                ("frames", models.BinaryField(help_text="`ml.voice.frames.Frames.to_bytes`")),
                ("coverage", models.JSONField(help_text="`ml.media.decode.Coverage`")),
                (
                    "analysis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
                        to="analysis.analysis",
                    ),
                ),
                (
                    "track",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="analysis.audiotrack",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("analysis", "track", "mix"), name="channel_heard_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "choice",
                    models.CharField(
                        choices=[
                            ("female", "Woman"),
                            ("male", "Man"),
                            ("both", "Both"),
                            ("child", "Child"),
                            ("none", "No speech"),
                            ("unknown", "Can't tell"),
                        ],
                        max_length=7,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "clip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="analysis.clip",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("clip", "user"), name="answered_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Adaptation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Listening"),
                            ("fusing", "Adding up"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=9,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("requested", models.DateTimeField(auto_now_add=True)),
                ("started", models.DateTimeField(null=True)),
                ("heartbeat", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                (
                    "name",
                    models.CharField(help_text="For example: Early sound films", max_length=60),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("labels", "Approved labels"),
                            ("cues", "Subtitles in any language: improves speech detection only"),
                            (
                                "aligned",
                                "English subtitles, aligned word by word: slower, and more exact",
                            ),
                        ],
                        default="labels",
                        max_length=7,
                        verbose_name="learn from",
                    ),
                ),
                ("trained_on", models.JSONField(default=list)),
                ("left_out", models.JSONField(default=list, help_text="Rows of title and reason.")),
                (
                    "held_out",
                    models.JSONField(
                        default=list,
                        help_text="Rows of title, and `Confusion` matrices before and after.",
                    ),
                ),
                ("weights", models.BinaryField(default=b"", help_text="A safetensors file.")),
                ("model_hash", models.CharField(blank=True, max_length=64)),
                ("accepted", models.DateTimeField(null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="analysis.collection",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="adaptation_named_once",
                        violation_error_message="That name is taken.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.CharField(max_length=300)),
                (
                    "number",
                    models.FloatField(
                        editable=False, help_text="The value, if it is a number.", null=True
                    ),
                ),
                (
                    "field",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="analysis.field",
                    ),
                ),
                (
                    "movie",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="analysis.movie",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("field", "movie"), name="fact_stated_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="audiotrack",
            constraint=models.UniqueConstraint(fields=("movie", "index"), name="track_stored_once"),
        ),
        migrations.AddConstraint(
            model_name="annotationset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "corrections")),
                fields=("movie",),
                name="one_set_of_corrections",
            ),
        ),
        migrations.AddConstraint(
            model_name="analysis",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ("queued", "running", "fusing"))),
                fields=("movie",),
                name="one_active_analysis",
            ),
        ),
        migrations.AddConstraint(
            model_name="prediction",
            constraint=models.CheckConstraint(
                condition=models.Q(("end__gt", models.F("start")), ("start__gte", 0)),
                name="prediction_ends_after_it_starts",
                violation_error_message="A segment must start at 0 or later and end after that.",
            ),
        ),
        migrations.AddConstraint(
            model_name="subtitle",
            constraint=models.UniqueConstraint(
                fields=("movie", "stream"), name="stream_stored_once"
            ),
        ),
    ]
