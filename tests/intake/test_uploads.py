import base64
import hashlib
import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from analysis import storage
from analysis.films.titles import suggest
from analysis.intake import uploads
from analysis.jobs import runner
from analysis.models import Movie, Upload, User

TUS = {"Tus-Resumable": "1.0.0"}
DATA = bytes(range(256)) * 40


def create(client, length, name="Heat (1995).mkv"):
    metadata = "filename " + base64.b64encode(name.encode()).decode()
    return client.post(
        "/uploads/", headers=TUS | {"Upload-Length": str(length), "Upload-Metadata": metadata}
    )


def patch(client, url, offset, data):
    headers = TUS | {"Upload-Offset": str(offset)}
    return client.patch(url, data, "application/offset+octet-stream", headers=headers)


def send(client, data=DATA, **kwargs):
    return patch(client, create(client, len(data), **kwargs)["Location"], 0, data)


def stored_files(settings):
    return list((settings.MEDIA_ROOT / "films").iterdir())


def test_chunks_become_a_film_that_waits_for_analysis(browser_client, settings):
    url = create(browser_client, len(DATA))["Location"]
    patch(browser_client, url, 0, DATA[:1000])
    uploads._running_hash.cache_clear()  # as after a restart
    assert browser_client.head(url, headers=TUS)["Upload-Offset"] == "1000"
    assert not Movie.objects.exists()

    response = patch(browser_client, url, 1000, DATA[1000:])

    movie = Movie.objects.get()
    assert (movie.title, movie.year, movie.result_job.state) == ("Heat", 1995, "queued")
    assert (movie.path.read_bytes(), movie.sha256) == (DATA, hashlib.sha256(DATA).hexdigest())
    assert response["Film-Location"] == browser_client.head(url, headers=TUS)["Film-Location"]
    assert stored_files(settings) == [movie.path]


def test_chunks_out_of_place_change_nothing(browser_client):
    url = create(browser_client, len(DATA))["Location"]
    patch(browser_client, url, 0, DATA[:1000])
    assert patch(browser_client, url, 0, DATA[:1000]).status_code == 409
    assert patch(browser_client, url, 1000, DATA).status_code == 413
    assert storage.path_of(Upload.objects.get().file).read_bytes() == DATA[:1000]


def test_a_sender_that_stalls_does_not_stop_the_upload_from_going_on(browser_client):
    url = create(browser_client, len(DATA))["Location"]

    class Stalling:
        """While it is silent, the browser gives up on it and sends the rest again."""

        def __init__(self):
            self.parts = [DATA[1000:], DATA[:1000]]

        def read(self, size):
            if len(self.parts) == 1:
                assert patch(browser_client, url, 1000, DATA[1000:]).status_code == 204
            return self.parts.pop()

    with pytest.raises(uploads.UploadError, match="not 1000"):
        uploads.append(Upload.objects.get(), 0, Stalling(), len(DATA))
    assert Movie.objects.get().path.read_bytes() == DATA


def test_an_upload_whose_last_answer_was_never_given_is_finished(browser_client):
    url = create(browser_client, len(DATA))["Location"]
    with storage.open_to_append(Upload.objects.get().file) as file:
        file.write(DATA)
    assert (
        browser_client.head(url, headers=TUS)["Film-Location"]
        == Movie.objects.get().get_absolute_url()
    )


def test_the_same_file_is_kept_once(browser_client, settings):
    first, second = send(browser_client), send(browser_client, name="copy.mkv")
    assert (first["Film-Was-Duplicate"], second["Film-Was-Duplicate"]) == ("false", "true")
    assert stored_files(settings) == [Movie.objects.get().path]
    assert Movie.objects.get().jobs.count() == 1


def test_uploading_again_restores_a_lost_file(browser_client):
    send(browser_client)
    Movie.objects.get().path.unlink()
    send(browser_client)
    assert Movie.objects.get().path.read_bytes() == DATA


def test_disk_space_is_checked_first_and_counts_other_uploads(browser_client, tmp_path):
    length = min(
        uploads.MAX_BYTES, int(0.6 * (shutil.disk_usage(tmp_path).free - storage.KEEP_FREE))
    )
    responses = [create(browser_client, length)]
    while responses[-1].status_code == 201:
        responses.append(create(browser_client, length))
    assert responses[0].status_code == 201
    assert b"not enough disk space" in responses[-1].content


@pytest.mark.parametrize(("length", "status"), [(0, 400), ("-1", 400), ("many", 400), (2**41, 413)])
def test_impossible_lengths(browser_client, length, status):
    assert create(browser_client, length).status_code == status
    assert not Upload.objects.exists()


def test_the_files_name_is_only_text(browser_client, settings):
    send(browser_client, name="../../up\0\n<b>.mkv")
    movie = Movie.objects.get()
    assert movie.file_name == "up  <b>.mkv"
    assert movie.path.parent == settings.MEDIA_ROOT / "films"


def test_an_upload_is_its_owners_alone(browser_client):
    url = create(browser_client, len(DATA))["Location"]
    browser_client.force_login(User.objects.create_superuser("eve"))
    assert patch(browser_client, url, 0, DATA).status_code == 404


def test_removed_and_abandoned_uploads_go_but_films_stay(browser_client, settings):
    send(browser_client)
    removed, abandoned = (create(browser_client, 99)["Location"] for _ in range(2))
    for url in (removed, abandoned):
        patch(browser_client, url, 0, b"part")
    assert browser_client.delete(removed, headers=TUS).status_code == 204
    Upload.objects.update(touched=timezone.now() - timedelta(days=8))
    runner.sweep()
    assert not Upload.objects.exists()
    assert stored_files(settings) == [Movie.objects.get().path]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["The.Bourne.Identity.2002.1080p.BluRay.x264-GROUP.mkv"], ("The Bourne Identity", 2002)),
        (["Amélie (2001).mp4"], ("Amélie", 2001)),
        (["2001 A Space Odyssey (1968).mkv"], ("2001 A Space Odyssey", 1968)),
        (["Blade Runner 2049.mkv"], ("Blade Runner 2049", None)),
        (["Blade.Runner.2049.2017.mkv"], ("Blade Runner 2049", 2017)),
        (["Spider-Man.2002.mkv"], ("Spider-Man", 2002)),
        (["Johnny.English.2003.FRENCH.720p.mkv"], ("Johnny English", 2003)),
        (["Charlotte's Web.mkv"], ("Charlotte's Web", None)),
        (["Road.Trip.DVDRip.avi"], ("Road Trip", None)),
        (["Alien (1979) - Director's Cut.mkv"], ("Alien", 1979)),
        (["Alien.Directors.Cut.1979.[1080p].mkv"], ("Alien", 1979)),
        (["Nymphomaniac.Vol.2.2013.mkv"], ("Nymphomaniac Vol 2", 2013)),
        (["Heat.1995.DVDRip.CD2.avi"], ("Heat CD2", 1995)),
        (["Final (2022) second half.mp4"], ("Final second half", 2022)),
        (["News 2023-05-04 1080i.ts"], ("News 2023-05-04", None)),
        (["News 04.05.2023.ts"], ("News 04.05.2023", None)),
        (["News_04_05_2023.ts"], ("News 04 05", 2023)),
        (["Class of 1984 reunion.mp4"], ("Class of 1984 reunion", None)),
        (["1917.mkv"], ("1917", None)),
        (["interview_03_final.wav"], ("interview 03 final", None)),
        (["Borgen.S01E02.720p.mkv"], ("Borgen S01E02 720p", None)),
        (["title_t00.mkv", "Alien", 1979], ("Alien", 1979)),
        (["Heat (1995).mkv", "ripped by someone", 2020], ("Heat", 1995)),
    ],
)
def test_suggested_title_and_year(given, expected):
    assert suggest(*given) == expected


def test_a_post_can_stand_for_another_method_and_head_gives_the_name(browser_client):
    url = create(browser_client, len(DATA), name="Été.mkv")["Location"]
    headers = TUS | {"Upload-Offset": "0", "X-HTTP-Method-Override": "PATCH"}
    browser_client.post(url, DATA[:10], "application/offset+octet-stream", headers=headers)
    state = browser_client.head(url, headers=TUS)
    assert state["Upload-Offset"] == "10"
    assert state["Upload-Metadata"] == "filename " + base64.b64encode("Été.mkv".encode()).decode()
    assert browser_client.post(url, headers=TUS).status_code == 405
