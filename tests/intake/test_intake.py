import csv
import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from analysis import storage
from analysis.films.removal import delete_film
from analysis.intake.adding import add_film
from analysis.intake.extras import extras_among
from analysis.jobs.runner import carry_out
from analysis.models import AllowedFolder, Job, Movie
from analysis.results.jobs import change_fusion
from ml.fusion.settings import FusionSettings
from ml.hashes import sha256_of
from ml.media.parts import is_a_part
from tests.intake.helpers import ingest
from tests.sounds import voice
from tests.spotchecks.test_checks import draw
from tests.support.media_files import TrackToWrite, write_film

SRT = "1\n00:00:01,000 --> 00:00:02,000\nHello\n"


@pytest.fixture
def drive(tmp_path, user):
    folder = tmp_path / "drive"
    (folder / "old").mkdir(parents=True)
    for number, name in enumerate(["Heat (1995).flac", "old/amelie.FLAC", "t03.flac"]):
        write_film(
            folder / name,
            [
                TrackToWrite(
                    np.concatenate(
                        [voice("female")[: 30_000 + 9000 * number], voice("male")[:60_000]]
                    )
                )
            ],
        )
    (folder / "Heat (1995).en.srt").write_text(SRT)
    (folder / "notes.txt").write_text("not a film")
    return folder


def exported():
    out = io.StringIO()
    call_command("export", "films", stdout=out)
    return {row["title"]: row for row in csv.DictReader(io.StringIO(out.getvalue()))}


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


def test_a_folder_and_a_sheet_become_a_table_and_the_folder_is_untouched(drive, settings, run_jobs):
    before = snapshot(drive)
    sheet = "Title;Year;Genre;File;Country\nheat;1995;Crime|drama;;US\n"
    sheet += "Amélie;2001;Comedy;;FR\nAlien;1979;;T03;\nUp;2009;;;US\n"
    assert "Line 4, Alien (1979): t03.flac, matched by file name" in ingest(
        drive, sheet, "--dry-run"
    )
    assert not Movie.objects.exists()

    assert "Line 5, Up (2009): No file" in ingest(drive, sheet, "--wait")
    films = exported()
    assert [films["heat"][key] for key in ("year", "genres", "Country")] == [
        "1995",
        "Crime|Drama",
        "US",
    ]
    assert float(films["Amélie"]["female_share"]) == pytest.approx(39 / 99, abs=0.04)
    assert (films["Up"]["female_share"], films["Up"]["left_out_because"]) == (
        "",
        "In the sheet, with no media",
    )
    assert "New films: 0. Already in the library: 3." in ingest(drive, sheet, "--wait")
    assert exported() == films
    (cue,) = Movie.objects.get(title="heat").subtitles.get().cues
    assert (cue.start, cue.end, cue.text) == (1, 2, "Hello")

    run_jobs("preview")
    for movie in Movie.objects.all():
        delete_film(movie)
    assert snapshot(drive) == before
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_copies_moves_editions_and_late_files(drive):
    (drive / "z copy.flac").write_bytes((drive / "t03.flac").read_bytes())
    assert "it is a copy of" in ingest(drive, "Title,Year,Genres\nUp,2009,Family", "--wait")
    (drive / "z copy.flac").unlink()
    (drive / "t03.flac").rename(drive / "old" / "renamed.flac")
    write_film(drive / "Up.2009.1080p.flac", [TrackToWrite(voice("male"))])
    write_film(drive / "old" / "Heat.1995.Extended.flac", [TrackToWrite(voice("female"))])

    assert "New films: 2" in ingest(drive, None, "--wait")
    assert Movie.objects.count() == 5
    assert Movie.objects.get(title="renamed").path == drive / "old" / "renamed.flac"
    assert [exported()["Up"][key] for key in ("genres", "female_share")] == ["Family", "0.0"]
    assert exported()["Heat"]["left_out_because"] == "Another edition is counted"


@pytest.fixture
def heat(drive, run_jobs):
    """With a span excluded, and its preview made."""
    ingest(drive, None, "--wait")
    movie = Movie.objects.get(title="Heat")
    change_fusion(movie, FusionSettings(excluded_spans=[(0, 1)]))
    run_jobs()
    run_jobs("preview")
    return Movie.objects.get(title="Heat")


@pytest.mark.parametrize("through", ["folder", "button"])
def test_another_cut_in_a_files_place_leaves_nothing_of_the_old_one(
    through, heat, drive, browser_client, run_jobs
):
    check = draw([heat.pk], 0.1)
    assert "data-peaks" in browser_client.get(f"/checks/{check.pk}/listen/").text
    heat.subtitles.create(name="Embedded", stream=1)
    assert any(map(storage.exists, heat.preview_files))
    write_film(heat.path, [TrackToWrite(np.tile(voice("male"), 2))])
    if through == "folder":
        assert "Changed files\n  Heat (1995) (Heat (1995).flac)" in ingest(drive)
    else:
        browser_client.post(f"/films/{heat.pk}/analyse/")
    run_jobs()

    now = Movie.objects.get(pk=heat.pk)
    assert (now.result.female_share, now.result.excluded_seconds) == (0, 0)
    assert now.result.analysis.file_hash == now.sha256 == sha256_of(now.path)
    assert not now.has_preview
    assert not any(map(storage.exists, heat.preview_files))
    assert [subtitle.name for subtitle in now.subtitles.all()] == ["Heat (1995).en.srt"]
    assert "another file" in browser_client.get(f"/checks/{check.pk}/listen/").text
    assert "Changed" not in ingest(drive)


def test_new_tags_leave_the_users_choices(heat, drive):
    with heat.path.open("ab") as file:
        file.write(b"TAG" + b"Heat".ljust(125, b"\0"))
    ingest(drive, None, "--wait")
    now = Movie.objects.get(pk=heat.pk)
    assert now.sha256 != heat.sha256
    assert (now.result.pk != heat.result.pk, now.result.excluded_seconds) == (True, 1)


def test_a_film_whose_file_has_become_a_copy_keeps_its_figure_and_plays_nothing(
    heat, drive, browser_client, run_jobs
):
    heat.path.write_bytes((drive / "t03.flac").read_bytes())
    browser_client.post(f"/films/{heat.pk}/analyse/")
    run_jobs()
    assert "a copy of t03" in Job.objects.get(state="failed").error
    report = ingest(drive)
    assert "it is a copy of" in report
    assert "Missing files" in report
    assert Movie.objects.get(pk=heat.pk).result == heat.result
    assert browser_client.get(f"/films/{heat.pk}/media").status_code == 404


def test_a_file_that_is_still_being_copied_gets_no_figure(drive):
    ingest(drive)
    job = Job.objects.claim_next("worker")

    def copy_more(execute, *query):
        with path.open("ab") as file:
            file.write(bytes(10))
        return execute(*query)

    path = job.movie.path
    with connection.execute_wrapper(copy_more):
        carry_out(job)
    assert "still being copied" in Job.objects.get(pk=job.pk).error


@pytest.mark.parametrize(
    ("films", "small_films", "extras"),
    [
        ("Heat (1995).mkv|Up.mkv", "", "Heat (1995)-trailer.mp4|up - Featurette 2.mkv"),
        ("Heat/heat.mkv", "", "Heat/trailer.mp4|Heat/Sample/h.mkv|Heat/Behind The Scenes/a.mkv"),
        ("Heat/Heat.1995.1080p.mkv|Heat/Heat.1995.720p.mkv", "", "Heat/grp-heat.sample.mkv"),
        ("BDMV/STREAM/00001.m2ts", "", "BDMV/STREAM/00002.m2ts"),
        ("VIDEO_TS/VTS_01_1.VOB", "", "VIDEO_TS/VIDEO_TS.VOB|VIDEO_TS/VTS_02_1.VOB"),
        ("Heat.mkv|Up.mkv", "sample.mp4|Jaws-trailer.mkv|Trailers/Heat.mkv|Interviews/a.wav", ""),
        ("Heat.mkv", "The Interview.mkv|The.Extra.mkv|Shorts/Piper.mkv|Trailer Park Boys.mkv", ""),
        ("Heat.mkv|sample.mkv|STREAM/a.ts", "STREAM/b.ts", ""),
        ("Heat-trailer.mkv", "Up-trailer.mkv", ""),
    ],
)
def test_extras_are_told_from_films(films, small_films, extras, tmp_path):
    def write(names, size):
        paths = [tmp_path / name for name in names.split("|") if name]
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(bytes(size))
        return paths

    expected = write(extras, 10)
    paths = expected + write(films, 100) + write(small_films, 10)
    assert extras_among({path: path.stat().st_size for path in paths}) == expected


@pytest.mark.parametrize(
    ("name", "size", "expected"),
    [
        ("Heat.1995.CD1.avi", 1, True),
        ("heat_cd 2.avi", 1, True),
        ("VTS_01_1.VOB", 1_073_709_056, True),
        ("vts_01_2.vob", 1, True),
        ("VTS_01_1.VOB", 400_000_000, False),
        ("ABCD 2 (2015).mkv", 1, False),
        ("Kill Bill Vol 2.mkv", 1, False),
        ("HEAT_DISC1_t00.mkv", 1, False),
    ],
)
def test_a_films_parts_are_known_by_name(name, size, expected):
    assert is_a_part(name, size) is expected


def test_trailers_and_halves_do_not_count_as_films(drive):
    write_film(drive / "Heat (1995)-trailer.flac", [TrackToWrite(voice("female")[:8000])])
    for number, gender in enumerate(["female", "male"], 1):
        write_film(drive / f"Up.2009.CD{number}.flac", [TrackToWrite(voice(gender))])
    (disc := drive / "Jaws.1975" / "BDMV" / "STREAM").mkdir(parents=True)
    write_film(disc / "00800.m2ts", [TrackToWrite(voice("male"), "ac3", 48_000)])
    assert "Trailers and other extras" in ingest(drive, None, "--wait")
    reasons = {title: row["left_out_because"] for title, row in exported().items()}
    assert reasons == dict.fromkeys(["Heat", "amelie", "t03", "Jaws", "Up"], "")


@pytest.mark.parametrize("rows", ["Heat,1995,Crime\nHEAT,1995,Comedy", "Heat,1996,Crime"])
def test_conflicting_rows_are_not_applied(rows, drive):
    with pytest.raises(CommandError, match="need your attention"):
        ingest(drive, "Title,Year,Genres\n" + rows)
    assert (Movie.objects.count(), exported()["Heat"]["genres"]) == (3, "")


def test_a_bad_film_fails_alone_and_shows_in_the_queue(drive, browser_client):
    (drive / "bad.mkv").write_text("nothing")
    with pytest.raises(CommandError, match=": 1"):
        ingest(drive, None, "--wait")
    assert Movie.objects.filter(result__isnull=False).count() == 3
    assert "not a video or audio file" in browser_client.get("/queue/").text
    page = browser_client.post("/queue/", follow=True).text
    assert page.count("Analysing: waiting") == 1
    assert "About " in page


def test_the_browser_cannot_leave_the_allowed_folders(drive, browser_client, run_jobs):
    AllowedFolder.objects.create(path=drive / "old")
    (drive / "old" / "link.flac").symlink_to(drive / "t03.flac")
    (drive / "old" / "amelie.srt").symlink_to(drive / "Heat (1995).en.srt")
    (drive / "old" / "up").symlink_to(drive)
    for folder in (drive, drive / "old" / "..", drive / "old" / "up"):
        assert "not within one" in browser_client.post("/intake/", {"folder": folder}).text
    report = browser_client.post("/intake/", {"folder": drive / "old"}).url
    run_jobs()
    page = browser_client.get(report)
    assert "outside the allowed" in page.text
    assert not Movie.objects.exists()
    browser_client.post(report, {"add": "", "seen": page.context["preview"].mark})
    run_jobs("intake")
    assert (Movie.objects.get().title, Movie.objects.get().subtitles.count()) == ("amelie", 0)


def test_a_file_that_cannot_be_read_is_not_taken_for_a_lost_one(drive, user, settings):
    ingest(drive, None, "--wait")
    movie = Movie.objects.get(title="t03")
    (drive / "t03.flac").rename(drive / "old" / "t03.flac")
    (drive / "t03.flac").symlink_to(drive / "t03.flac")  # an error that stops root too
    with pytest.raises(CommandError, match="symbolic links"):
        ingest(drive / "old")
    with pytest.raises(OSError, match="symbolic links"):
        add_film("films/upload", "t03.flac", movie.sha256, user)
    assert Movie.objects.get(pk=movie.pk).file == movie.file
