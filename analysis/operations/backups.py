"""A backup is one zip file: every table as lines of JSON, and the media folder.

It names the migrations that it was made under. A restore goes to those, loads the rows, and then
migrates on, so an old backup opens in any later version and on either database.
"""

import base64
import io
import json
import shutil
import zipfile
import zlib
from itertools import batched
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext

from analysis import storage
from analysis.models import Movie, User
from analysis.snapshots import snapshot
from ml.errors import InputError

MANIFEST = "mediagender-backup.json"
_APPS = ("analysis", "admin", "auth", "contenttypes")  # not sessions or failed logins
_WITH_DOCKER = "With Docker, use: docker compose exec web mediagender backup /data/backup.zip"


def back_up(destination: Path, with_media: bool) -> list[str]:
    """Safe while the site runs. Returns the files that were missing."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(leaves := executor.loader.graph.leaf_nodes()):
        raise InputError(
            "The database is empty or of an older version. Start MediaGender once first. "
            + _WITH_DOCKER
        )
    if not (User.objects.exists() or Movie.objects.exists()):
        raise InputError(
            gettext("This installation has no accounts or films to save. {with_docker}").format(
                with_docker=_WITH_DOCKER
            )
        )
    if destination.exists():
        raise InputError(gettext("{destination} exists already.").format(destination=destination))
    state, missing = executor.loader.project_state().apps, []
    unfinished = destination.with_name(destination.name + ".part")
    unfinished.touch(0o600)  # it holds password hashes
    try:
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps({"migrations": leaves}))
            with snapshot():
                for model in _models(state):
                    _dump(model, archive)
                films = list(Movie.objects.prefetch_related("parts"))
            for film in films:
                ours = filter(storage.is_ours, film.stored_files) if with_media else ()
                for name in (*ours, *filter(storage.exists, film.preview_files)):
                    if storage.exists(name):
                        with archive.open(
                            zipfile.ZipInfo(f"media/{name}"), "w", force_zip64=True
                        ) as member:
                            member.writelines(storage.read(name))
                    else:
                        missing.append(storage.describe(name))
        unfinished.rename(destination)
    finally:
        unfinished.unlink(missing_ok=True)
    return missing


def restore(source: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            _restore(archive)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise InputError(
            gettext("{source} is not a whole MediaGender backup: {error}").format(
                source=source, error=error
            )
        ) from error
    call_command("migrate", verbosity=0)


def _restore(archive: zipfile.ZipFile) -> None:
    targets = [(app, name) for app, name in json.loads(archive.read(MANIFEST))["migrations"]]
    executor = MigrationExecutor(connection)
    if not set(targets) <= executor.loader.graph.nodes.keys():
        raise InputError(gettext("This backup is from a later version. Upgrade MediaGender first."))
    with connection.cursor() as cursor:
        for table in {"analysis_user", "analysis_movie"} & set(
            connection.introspection.table_names()
        ):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise InputError(
                    gettext("This installation has accounts or films. Restore into an empty one.")
                )
    executor.migrate(targets)
    for member in archive.infolist():
        if member.filename.startswith("media/") and not member.is_dir():
            with (
                storage.saving(member.filename.removeprefix("media/")) as (path,),
                archive.open(member) as source,
                path.open("wb") as destination,
            ):
                shutil.copyfileobj(source, destination)
    tables = _models(executor.loader.project_state(targets).apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in tables:  # migrating makes permissions and content types of its own
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for model in tables:
            _load(model, archive, cursor)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _models(state: Apps) -> list[Any]:
    return [m for m in state.get_models(include_auto_created=True) if m._meta.app_label in _APPS]


def _dump(model: Any, archive: zipfile.ZipFile) -> None:
    def encode(value: object) -> str:
        return (
            base64.b64encode(value).decode()
            if isinstance(value, bytes | memoryview)
            else str(value)
        )

    rows = model._base_manager.order_by("pk").values_list(
        *(f.attname for f in model._meta.concrete_fields)
    )
    member = archive.open(f"tables/{model._meta.label_lower}.jsonl", "w", force_zip64=True)
    with io.TextIOWrapper(member, "utf-8") as file:
        file.write(json.dumps([field.name for field in model._meta.concrete_fields]) + "\n")
        for row in rows.iterator(_batch(model)):
            file.write(json.dumps(row, default=encode) + "\n")


def _load(model: Any, archive: zipfile.ZipFile, cursor: Any) -> None:
    """With plain SQL, since the ORM would stamp new times on the rows."""
    quote = connection.ops.quote_name
    with archive.open(f"tables/{model._meta.label_lower}.jsonl") as file:
        fields = [model._meta.get_field(name) for name in json.loads(file.readline())]
        columns = ", ".join(quote(field.column) for field in fields)
        insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES "
        for lines in batched(file, _batch(model), strict=False):
            values = [
                field.get_db_prep_save(field.to_python(value), cursor.db)
                for line in lines
                for field, value in zip(fields, json.loads(line), strict=True)
            ]
            cursor.execute(
                insert + ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(lines)), values
            )


def _batch(model: Any) -> int:
    bulky = any(
        isinstance(f, models.BinaryField | models.JSONField) for f in model._meta.concrete_fields
    )
    return 20 if bulky else 1000
