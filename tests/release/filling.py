"""Fills an empty installation with a little of everything that users can store."""

import subprocess
from dataclasses import replace
from unittest.mock import patch

from django.core.management import call_command
from django.db import connections
from django.test import Client

from analysis import storage
from analysis.films.jobs import ask_for_previews
from analysis.jobs.runner import work_through
from analysis.models import AnnotationSet, Collection, Job, Movie, SpotCheck, Token, User
from analysis.sample import SAMPLE
from analysis.spotchecks.drawing import ROUGH
from ml.clock import to_samples
from ml.formats.labels import read_labels
from ml.media.decode import read_mono
from ml.segments import Label
from ml.training import adaptation
from ml.training.loop import save_system
from tests.labelling import decide, import_files, send_change
from tests.release.stored import TRAINED_SYSTEM
from tests.sounds import TRUTH, scene
from tests.support.media_files import TrackToWrite, write_film
from tests.support.running_site import PASSWORD

SHEET = """File,Title,Year,Genres,Collections,Budget,Country
ferry.mka,The Last Ferry,2025,Drama,,1500000,Norway
Harbour S01E01.mka,,2024,Comedy,Boats,800000,Ireland
Harbour S01E02.mka,,2024,Comedy,Boats,900000,Ireland
,The Winter Orchard,2023,Drama,,,France
"""
LEFT_OUT = "0:00 - 0:02"
_OTHER = {Label.FEMALE: Label.MALE, Label.MALE: Label.FEMALE}
_SAMPLES_TRUTH = read_labels(SAMPLE.with_name("labels.csv").read_bytes()).segments


class Manager(Client):
    def act(self, path, **form):
        """Sends a form, and does what the workers would."""
        answer = self.post(path, form)
        assert answer.status_code == 302, (path, answer.status_code, answer.text)
        self.work()

    def work(self):
        work_through(Job.objects.all(), "release")
        assert not list(Job.objects.filter(state="failed").values_list("error"))


def fill(folder):
    """Leaves a backup beside the data folder, and returns an API token."""
    call_command("migrate", verbosity=0)
    ada = User.objects.create_superuser("ada", password=PASSWORD)
    User.objects.create_user("bea", role=User.Role.ANNOTATOR)
    token, manager = Token.issue(ada, "script"), Manager(SERVER_NAME="localhost")
    manager.force_login(ada)
    _add_films(manager, token, folder)
    _correct(manager)
    _label(manager)
    _train(manager)
    _publish(manager)
    _drop_previews()
    call_command("backup", folder / "backup.zip")
    with connections["default"].cursor() as cursor:
        cursor.execute("VACUUM")
    connections.close_all()
    return token


def _add_films(manager, token, folder):
    sounds = {
        "ferry.mka": [(read_mono(SAMPLE), "eng")],
        "Harbour S01E01.mka": [(scene(), "eng"), (scene()[to_samples(0.2) :], "fra")],
        "Harbour S01E02.mka": [(scene()[: to_samples(38)], "eng")],
    }
    script = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    for name, tracks in sounds.items():
        own = [TrackToWrite(s, "libopus", language=tag, bit_rate=14_000) for s, tag in tracks]
        data = write_film(folder / name, own).read_bytes()
        script.post(f"/api/films?name={name}", data, "application/octet-stream")
    (folder / "films.csv").write_text(SHEET)
    call_command("ingest", "--sheet", folder / "films.csv", "--column", "Collections=collections")
    manager.work()
    cues = subprocess.check_output(["ffmpeg", "-v", "error", "-i", SAMPLE, "-f", "srt", "-"])
    import_files(manager, "/films/1/subtitles/", {"ferry.srt": cues})


def _correct(manager):
    def change(kind, **form):
        manager.act(f"/films/1/change/{kind}/", result=Movie.objects.get(pk=1).result_id, **form)

    manager.act("/films/1/exclude/", spans=LEFT_OUT)
    change("names")
    change("voice", voice="v2", label="female")
    change("move", lines="2.5 4.3", into="new")
    change("bechdel", verdict="passes")
    manager.act("/films/1/correct/", start=19.4, end=20.2, label="female")
    assert Movie.objects.get(pk=1).figures.corrections


def _label(manager):
    """Film 1 gets two versions, and a change that waits for approval."""
    import_files(manager, "/films/1/labels/import/", _SAMPLES_TRUTH, name="Script")
    labels = AnnotationSet.objects.get()
    for row in labels.rows()[:2]:
        decide(manager, labels, "approve")
        assert send_change(manager, labels, [row], [row._replace(label="both")]).status_code == 200
    for film in (2, 3):
        swapped = [replace(line, label=_OTHER[line.label]) for line in TRUTH]
        import_files(manager, f"/films/{film}/labels/import/", swapped, name="Swapped")
        decide(manager, AnnotationSet.objects.get(movie=film), "approve")
    manager.post("/evaluation/")
    manager.work()


def _train(manager):
    """Briefly, and on swapped genders, so that it cannot be mistaken for the default."""

    def save_rounded(module, *arguments):  # so that the weights compress
        module.load_state_dict({n: (w * 16).round() / 16 for n, w in module.state_dict().items()})
        save_system(module, *arguments)

    brief = replace(
        adaptation.RECIPE,
        rounds=1,
        scenes_per_round=16,
        passes=12,
        batch_size=4,
        learning_rate=2e-3,
    )
    with patch.multiple(adaptation, RECIPE=brief, save_system=save_rounded):
        films = Collection.objects.get().pk
        manager.act("/systems/new/", name=TRAINED_SYSTEM, source="labels", collection=films)
    manager.act("/systems/1/", action="accept")
    manager.act("/films/3/systems/", system=TRAINED_SYSTEM)


def _publish(manager):
    manager.act("/films/1/check/", precision=ROUGH)
    for clip in SpotCheck.objects.get().clips.all():
        heard = (line.label for line in _SAMPLES_TRUTH if line.start <= clip.time < line.end)
        manager.post("/checks/1/listen/", {"clip": clip.pk, "choice": next(heard, "none")})
    assert SpotCheck.objects.get().finished
    manager.act("/dashboards/views/new/?view=groups&by=genre", name="Genres")
    manager.act("/reports/new/", start="yearly", year=2025, by=["genre", "field-1"])
    manager.act("/reports/1/add/?kind=text", **{"section-text": "The voices are synthetic."})
    manager.act("/reports/1/freeze/", name="Ferries")


def _drop_previews():
    """They are large, so all but one wait in the queue."""
    films = Movie.objects.filter(pk__in=(1, 2))
    for film in films:
        storage.delete(*storage.preview_names(film.sha256))
    films.update(preview_track=None)
    ask_for_previews(films)
