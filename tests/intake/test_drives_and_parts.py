import hashlib
import shutil
import uuid
import zipfile

import pytest
from django.core.management import CommandError

from analysis import storage
from analysis.films.removal import delete_film
from analysis.intake.adding import add_film
from analysis.intake.plan import Plan
from analysis.models import Intake, Movie
from analysis.operations.backups import back_up
from analysis.operations.verifying import faults_in_files
from ml.errors import InputError
from ml.pipeline import analyse
from tests.intake.helpers import clip, fill, film, ingest, library_state
from tests.threads import at_once


def upload(name, data):
    with storage.saving(file := storage.film_name(uuid.uuid4())) as (path,):
        path.write_bytes(data)
    return add_film(file, name, hashlib.sha256(data).hexdigest(), None)


def test_a_drive_that_is_absent_empty_or_lost_changes_nothing(user, tmp_path):
    drive = fill(tmp_path / "drive", "a.mkv", "b.mkv")
    ingest(drive)
    before = library_state()
    fill(drive, "c.mkv")
    with pytest.raises(InputError, match="went away"):
        Plan(Intake(folder=str(drive)), None, lambda _: shutil.rmtree(drive, ignore_errors=True))
    with pytest.raises(CommandError, match="check that the drive is connected"):
        ingest(drive)
    drive.mkdir()
    assert "it is empty" in ingest(drive)
    assert library_state() == before


def test_an_old_cut_renamed_and_a_new_one_in_its_place_take_one_intake(user, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    (drive / "Heat.wav").write_bytes(clip(32_000, 0))
    ingest(drive, None, "--wait")
    old = film("Heat.wav")
    (drive / "Heat.wav").rename(drive / "Heat old.wav")
    (drive / "Heat.wav").write_bytes(clip(0, 32_000))
    assert "Renamed or moved files" in ingest(drive, None, "--wait")
    assert (film("Heat old.wav").result, old.result.female_share) == (old.result, 1)
    assert film("Heat.wav").result.female_share == 0


def test_uploaded_parts_are_one_film_that_is_verified_and_backed_up(user, run_jobs, tmp_path):
    upload("Road (2020).part2.wav", clip(0, 48_000))
    run_jobs()
    assert Movie.objects.get().result.cut_short
    upload("Road (2020).part1.wav", clip(32_000, 0))
    run_jobs()
    road = Movie.objects.get()
    (tmp_path / "whole.wav").write_bytes(clip(32_000, 48_000))
    whole = analyse(tmp_path / "whole.wav")
    assert (str(road), road.result.cut_short) == ("Road (2020)", False)
    assert road.result.duration == pytest.approx(whole.duration, abs=0.01)
    assert road.result.female_share == pytest.approx(whole.totals.female_share, abs=0.01)
    assert list(faults_in_files()) == []

    assert back_up(tmp_path / "backup.zip", with_media=True) == []
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert backup.read(f"media/{road.files[1].file}") == clip(0, 48_000)
        assert f"media/{road.sound_file}" in backup.namelist()
    (second := storage.path_of(road.files[1].file)).write_bytes(b"other")
    assert list(faults_in_files()) == [f"changed: {second} (Road (2020))"]
    second.unlink()
    assert list(faults_in_files()) == [f"missing: {second} (Road (2020))"]
    assert upload("any name.wav", clip(0, 48_000)) == road
    assert list(faults_in_files()) == []
    delete_film(Movie.objects.get())
    assert storage.all_names() == set()


def test_parts_can_be_split_and_joined_again(browser_client, run_jobs, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    (drive / "Up.2009.CD1.wav").write_bytes(clip(32_000, 0))
    (drive / "Up.2009.CD2.wav").write_bytes(clip(0, 32_000))
    ingest(drive, None, "--wait")
    whole = Movie.objects.get()
    address = f"/films/{whole.pk}/editions/"
    browser_client.post(address, {"action": "split", "confirmed": ""})
    ingest(drive, None, "--wait")
    halves = Movie.objects.order_by("pk")
    assert [(f.result.female_share, f.result.cut_short) for f in halves] == [(1, False), (0, False)]
    browser_client.post(address, {"action": "join", "other": halves[1].pk, "confirmed": ""})
    ingest(drive, None, "--wait")
    assert Movie.objects.get().result.female_share == whole.result.female_share


def test_one_file_uploaded_twice_at_once_is_one_film(user):
    for number in range(5):
        one, other = at_once(lambda n=number: upload(f"{n}.wav", bytes([n])), 2)
        assert one == other
    assert (Movie.objects.count(), len(storage.all_names())) == (5, 5)


def test_an_uploads_row_says_how_it_ended(browser_client, run_jobs):
    address = f"/films/{upload('bad.mkv', b'nothing').pk}/outcome/"
    assert "waiting to be analysed" in browser_client.get(address).text
    run_jobs()
    assert "not a video or audio file" in browser_client.get(address).text
    assert "hx-get" not in browser_client.get(address).text
