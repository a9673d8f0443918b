"""What users have stored survives upgrades, backups and a move to another database."""

import csv
import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from analysis.models import AnnotationSet, Movie, User
from analysis.results.jobs import change_fusion, check_old_readings
from ml.fusion.settings import FusionSettings

SMALL_FOLDER = Path(__file__).with_name("released") / "0.1.0.zip"  # with its exports


def in_installation(data, *arguments):
    """Runs a command on an embedded installation of its own."""
    own = {"MEDIAGENDER_DATA": str(data), "DJANGO_SETTINGS_MODULE": "mediagender.settings"}
    own |= {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}
    return subprocess.check_output(
        [sys.executable, "-m", "mediagender", *arguments], env=os.environ | own, text=True
    )


def here(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def test_a_released_data_folder_opens_whole_and_moves_to_this_database(
    tmp_path, transactional_db, settings, client, run_jobs
):
    old = tmp_path / "old"
    zipfile.ZipFile(SMALL_FOLDER).extractall(old)
    exports = {table: in_installation(old, "export", table) for table in ("films", "segments")}
    for table, text in exports.items():
        then = list(csv.DictReader(io.StringIO((old / f"{table}.csv").read_text())))
        assert then
        for before, now in zip(then, csv.DictReader(io.StringIO(text)), strict=True):
            assert now | before == now  # later versions may add columns
    in_installation(old, "backup", tmp_path / "backup.zip")

    settings.MEDIA_ROOT = tmp_path / "media"
    here("restore", tmp_path / "backup.zip")
    assert {table: here("export", table) for table in exports} == exports
    assert "as they should be" in here("verify")
    client.force_login(User.objects.get(username="ada"))
    labels = AnnotationSet.objects.references().get()
    for name in ("export", "versions/1"):
        rows = client.get(f"/labels/{labels.pk}/{name}.csv").text
        assert rows == (old / "labels.csv").read_text()
    assert (labels.edits.count(), len(labels.movie.subtitles.get().cues)) == (2, 1)

    assert Movie.objects.filter(result__analysis__is_misread=None).exclude(result=None).exists()
    check_old_readings()
    run_jobs("reading")
    assert Movie.objects.get(pk=labels.movie_id).result.analysis.is_misread is False

    # The stored frames still fuse to the stored figure, and new rows get new ids.
    before = labels.movie.result
    no_effect = {"silence_confidence": 0.1}  # the same settings would not be fused again
    change_fusion(labels.movie, FusionSettings.from_dict(before.settings | no_effect))
    run_jobs()
    after = Movie.objects.get(pk=labels.movie_id).result
    assert (after.pk > before.pk, after.female_share) == (
        True,
        pytest.approx(before.female_share, abs=0.01),
    )


def test_a_backup_restores_to_identical_exports_and_never_over_data(film, tmp_path):
    here("backup", tmp_path / "backup.zip")
    in_installation(tmp_path / "new", "restore", tmp_path / "backup.zip")
    for table in ("films", "segments"):
        assert in_installation(tmp_path / "new", "export", table) == here("export", table)
    assert (tmp_path / "new" / "media" / film.file).read_bytes() == film.path.read_bytes()
    with pytest.raises(CommandError, match="Restore into an empty one"):
        here("restore", tmp_path / "backup.zip")
    with pytest.raises(CommandError, match="not a whole MediaGender backup"):
        here("restore", film.path)


def test_verify_finds_changed_missing_and_orphaned_files(film, capsys):
    film.path.write_bytes(film.path.read_bytes()[::-1])
    with pytest.raises(CommandError):
        call_command("verify")
    assert capsys.readouterr().out.startswith("changed: ")
    film.path.rename(film.path.with_name("stray"))
    with pytest.raises(CommandError):
        call_command("verify")
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == [
        "missing",
        "orphaned",
    ]


def test_damaged_bytes_in_a_backups_table_give_a_message(user, tmp_path):
    here("backup", backup := tmp_path / "backup.zip")
    table = zipfile.ZipFile(backup).getinfo("tables/analysis.user.jsonl")
    data = bytearray(backup.read_bytes())
    start = data.index(table.filename.encode(), table.header_offset) + len(table.filename) + 20
    data[start : start + 20] = b"\xff" * 20
    backup.write_bytes(data)
    user.delete()
    with pytest.raises(CommandError, match="not a whole MediaGender backup"):
        here("restore", backup)
