"""Importing, editing and scoring labels, through the pages and the admin."""

import json
import re
import shutil
import subprocess

import av
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.intake.adding import add_film
from analysis.jobs.runner import work_through
from analysis.labels.editing import create_set, rows_of
from analysis.models import Annotation, AnnotationSet, Edit, Job, Movie, Subtitle, User
from analysis.models.labels import AnnotationRow
from analysis.results.jobs import start_analysis
from analysis.sample import SAMPLE
from ml.formats.labels import read_labels
from ml.formats.writers import FORMATS, write_csv, write_subrip
from ml.segments import Label, Segment
from tests.ml.test_label_files import PUBLISHED
from tests.sounds import TRUTH

F, M = Label.FEMALE, Label.MALE


@pytest.fixture
def import_labels(browser_client, film):
    def send(files, **details):
        url = f"/films/{film.pk}/labels/import/"
        if isinstance(files, list):
            files = {"labels.csv": write_csv(files).encode()}
        preview = browser_client.post(
            url, {"chosen": [SimpleUploadedFile(*f) for f in files.items()]}
        )
        if "segments" not in preview.context["form"].initial:
            return preview
        saved = {
            "kind": "labels",
            "times_from": "labeller",
            **preview.context["form"].initial,
            **details,
        }
        return browser_client.post(url, saved, follow=True)

    return send


@pytest.fixture
def labels(import_labels):
    import_labels(TRUTH)
    return AnnotationSet.objects.get()


def swap(client, labels, before, after):
    change = json.dumps({"before": before, "after": after})
    return client.post(f"/labels/{labels.pk}/rows/", change, "application/json")


def admin_action(client, model, action, ids):
    data = {"action": action, "_selected_action": list(ids), "post": "yes"}
    return client.post(f"/admin/analysis/{model}/", data, follow=True)


def scored(client, url):
    """The first figure of each output."""
    client.post(url)
    work_through(Job.objects.filter(kind="scoring"), "test")
    _, _, rows = client.get(url).context["tables"][0]
    return {name: cells[0] for name, _, cells in rows}


def test_a_preview_saves_nothing_and_a_bad_line_imports_nothing(
    browser_client, film, import_labels
):
    good = SimpleUploadedFile("a.csv", b"start,end,label\n1,2,F\n")
    assert (
        "Nothing is saved yet"
        in browser_client.post(f"/films/{film.pk}/labels/import/", {"chosen": good}).text
    )
    assert "a.csv: Line 3" in import_labels({"a.csv": b"start,end,label\n1,2,F\n3,x,M"}).text
    assert not AnnotationSet.objects.exists()


@pytest.mark.parametrize(("lehner", "sail", "minutes", "alone", "within"), PUBLISHED)
def test_the_published_labels_import_and_combine(
    lehner, sail, minutes, alone, within, corpus, import_labels, browser_client, film
):
    def files(pattern):
        return {path.name: path.read_bytes() for path in (corpus / "labels").glob(pattern)}

    assert f"<dd>{minutes} min" in import_labels(files(f"lehner/{lehner}_*")).text
    assert f"<dd>{alone}%" in import_labels(files(f"sail/{sail}.ts")).text
    speech, genders = AnnotationSet.objects.all()
    assert (speech.has_gender, genders.has_gender) == (False, True)
    pair = {"first": speech.pk, "second": genders.pk}
    assert (
        f"<dd>{within}%"
        in browser_client.post(f"/films/{film.pk}/labels/combine/", pair, follow=True).text
    )


@pytest.mark.parametrize("extension", FORMATS)
def test_exports_read_back(extension, browser_client, film, labels):
    for url, expected in (
        (f"/labels/{labels.pk}/export.{extension}", TRUTH),
        (f"/films/{film.pk}/segments.{extension}", film.result.predictions.segments()),
    ):
        read = [
            s
            for s in read_labels(browser_client.get(url).content).segments
            if s.label != Label.NONE
        ]
        assert [(s.start, s.end, s.label) for s in read] == [
            (s.start, s.end, s.label) for s in expected
        ]


def test_only_approved_labels_are_scored_and_scores_follow_edits(
    browser_client, film, labels, import_labels
):
    url = f"/films/{film.pk}/evaluation/"
    assert "No reference yet" in browser_client.get(url).text
    admin_action(browser_client, "annotationset", "approve", [labels.pk])
    import_labels([Segment(s.start, s.end, M) for s in TRUTH], kind="tool", name="<b>Peer")
    scores = scored(browser_client, url)
    assert scores["MediaGender's result"]["value"] < 0.01
    assert scores["<b>Peer"]["value"] == pytest.approx(0.35, abs=0.02)

    admin_action(
        browser_client,
        "annotation",
        "relabel_male",
        labels.annotations.values_list("pk", flat=True),
    )
    assert "Scoring…" in browser_client.get(url).text
    assert scored(browser_client, url)["<b>Peer"]["value"] == 0
    page = browser_client.get(url).text
    assert "undefined" in page
    assert "only 0.0 s of women" in page
    assert "<b>Peer" not in page


def test_over_films_time_is_pooled_and_films_are_averaged(browser_client, user):
    for number, (length, wrong) in enumerate([(100, 10), (300, 90)]):
        movie = Movie.objects.create(title="Film", size=1, sha256=number)
        details = {"movie": movie, "span_end": length, "state": "approved"}
        for kind, rows in (
            ("labels", [(0, length, M)]),
            ("tool", [(0, wrong, F), (wrong, length, M)]),
        ):
            created = AnnotationSet.objects.create(name="Peer", kind=kind, **details)
            for start, end, label in rows:
                created.annotations.create(start=start, end=end, label=label)
    cell = scored(browser_client, "/evaluation/")["Peer"]
    assert cell == pytest.approx({"value": 0.25, "mean": 0.2, "deviation": 0.1414}, abs=0.002)


def test_nobody_overwrites_anybody_unawares(browser_client, labels):
    first, second = AnnotationRow.of(TRUTH[0]), AnnotationRow.of(TRUTH[1])
    form = browser_client.get(f"/admin/analysis/annotation/{labels.annotations.first().pk}/change/")
    assert swap(browser_client, labels, [first], [first._replace(label="child")]).status_code == 200
    browser_client.force_login(User.objects.create_superuser("bea"))

    refused = swap(browser_client, labels, [first], [first._replace(label="none")])
    assert (refused.status_code, "by ada" in refused.json()["error"]) == (409, True)
    stale = form.context["adminform"].form.initial | {"label": "none"}
    assert (
        "changed this row meanwhile" in browser_client.post(form.request["PATH_INFO"], stale).text
    )
    assert (
        swap(browser_client, labels, [second], [second._replace(label="both")]).status_code == 200
    )
    assert [row.label for row in rows_of(labels.annotations.all())[:2]] == ["child", "both"]


@pytest.mark.parametrize(
    "row", [[2, 1, "male", 1, "", False], [1, 2, "robot", 1, "", False], [1], "x"]
)
def test_nonsense_changes_are_refused(row, browser_client, labels):
    assert swap(browser_client, labels, [], [row]).status_code == 400


def test_admin_changes_are_in_the_history_and_can_be_reverted(browser_client, labels):
    original = rows_of(labels.annotations.all())
    row = {"start": 38, "end": 39, "label": "male", "text": ""}
    browser_client.post("/admin/analysis/annotation/add/", row | {"set": labels.pk})
    url = f"/admin/analysis/annotation/{Annotation.objects.get(start=38).pk}/change/"
    browser_client.post(
        url, browser_client.get(url).context["adminform"].form.initial | {"label": "child"}
    )
    admin_action(browser_client, "annotation", "delete_selected", [labels.annotations.first().pk])
    _, added, changed, deleted = Edit.objects.order_by("pk")
    assert (changed.user.username, changed.summary) == (
        "ada",
        "38.00–39.00 male → 38.00–39.00 child",
    )

    assert (
        "changed meanwhile"
        in admin_action(browser_client, "edit", "revert", [added.pk, deleted.pk]).text
    )
    assert labels.annotations.count() == len(original)
    admin_action(browser_client, "edit", "revert", [added.pk, changed.pk, deleted.pk])
    assert rows_of(labels.annotations.all()) == original
    admin_action(browser_client, "annotationset", "delete_selected", [labels.pk])
    assert not Annotation.objects.exists()


def test_labels_for_another_edition_are_shifted_on_request(browser_client, import_labels):
    late = [Segment(round(s.start + 4, 2), round(s.end + 4, 2), s.label) for s in TRUTH]
    assert re.search(r"by -(4\.0|3\.9)\d s", import_labels(late).text)
    labels = AnnotationSet.objects.get()
    assert labels.annotations.segments() == late
    assert (
        "line up with the film"
        in browser_client.post(labels.get_absolute_url(), {"a": 1}, follow=True).text
    )
    labels.refresh_from_db()
    assert labels.span == pytest.approx((TRUTH[0].start, TRUTH[-1].end), abs=0.1)
    admin_action(browser_client, "edit", "revert", [labels.edits.last().pk])
    labels.refresh_from_db()
    assert (labels.annotations.segments(), labels.span_start) == (late, late[0].start)


def test_two_peoples_labels_are_compared_and_settled(browser_client, film, import_labels):
    import_labels(TRUTH, name="Ada's")
    import_labels([Segment(TRUTH[0].start, TRUTH[0].end, F), *TRUTH[1:]], name="Bea's")
    first, second = AnnotationSet.objects.all()
    url = f"/films/{film.pk}/labels/compare/?first={first.pk}&second={second.pk}"
    assert browser_client.get(url).context["comparison"].kappa == pytest.approx(48 / 59)
    browser_client.post(url)
    (waiting,) = AnnotationSet.objects.last().annotations.filter(pending=True)
    assert (waiting.start, waiting.text) == (TRUTH[0].start, "Ada's: male. Bea's: female.")


def test_subtitles_are_shifted_and_cues_without_speech_flagged(browser_client, film):
    late = [Segment(s.start + 3, s.end + 3.3, s.label) for s in [*TRUTH, Segment(20, 21, M)]]
    text = write_subrip(late, "") + "\n99\n00:00:03,000 --> 00:00:04,000\n[music]\n"
    url = f"/films/{film.pk}/subtitles/"
    page = browser_client.post(
        url, {"chosen": SimpleUploadedFile("a.srt", text.encode("utf-16"))}, follow=True
    )
    assert "Apply the shift" in page.text
    page = browser_client.post(
        Subtitle.objects.get().get_absolute_url(), {"action": "shift"}, follow=True
    )
    found = [(text, label) for *_, text, label in page.context["rows"]]
    assert [pair for pair in found if pair[0] != pair[1]] == [
        ("[music]", "other"),
        ("male", "none"),
    ]
    assert (
        "not subtitles"
        in browser_client.post(url, {"chosen": SimpleUploadedFile("a.srt", b"hello")}).text
    )


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
@pytest.mark.parametrize(
    ("name", "codec"), [("f.mkv", "srt"), ("f.mkv", "ass"), ("f.mp4", "mov_text")]
)
def test_subtitles_inside_the_film_are_picked_up_once(name, codec, user, settings, run_jobs):
    settings.MEDIA_ROOT.mkdir()
    (settings.MEDIA_ROOT / "a.srt").write_text(
        "1\n00:00:02,500 --> 00:00:04,000\n<i>Où, donc</i>\nest-il ?\n"
    )
    command = f"-i a.srt -c copy -c:s {codec} -metadata:s:s language=fre {name}"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", SAMPLE, *command.split()],
        cwd=settings.MEDIA_ROOT,
        check=True,
    )
    movie = add_film(name, name, "hash", user)
    run_jobs()
    start_analysis(movie)
    run_jobs()
    subtitle = Subtitle.objects.get()
    ((start, end, text),) = subtitle.cues
    assert (subtitle.language, text) == ("fr", "Où, donc\nest-il ?")
    assert (start, end) == pytest.approx((2.5, 4), abs=0.06)


def test_picture_subtitles_are_reported(browser_client, user, settings, run_jobs):
    settings.MEDIA_ROOT.mkdir()
    with av.open(SAMPLE) as source, av.open(settings.MEDIA_ROOT / "f.mkv", "w") as output:
        sound = output.add_stream_from_template(source.streams.audio[0])
        output.add_mux_stream("hdmv_pgs_subtitle")
        for packet in (p for p in source.demux(audio=0) if p.size):
            packet.stream = sound
            output.mux(packet)
    movie = add_film("f.mkv", "f.mkv", "hash", user)
    run_jobs()
    assert "These subtitles are pictures" in browser_client.get(f"/films/{movie.pk}/labels/").text


@pytest.mark.parametrize(("word", "rows"), [("FERRY", 3), ("words", 1200), ("zebra", 0)])
def test_the_admin_finds_rare_and_common_words(browser_client, user, word, rows):
    cues = (AnnotationRow(n, n + 1, "male", text="Words" + " ferry" * (n < 3)) for n in range(1200))
    create_set(cues, user, movie=Movie.objects.create(title="Ferry"), span_end=1200)
    page = browser_client.get("/admin/analysis/annotation/", {"q": word})
    assert page.context["cl"].result_count == rows


def test_scoring_that_fails_says_so_and_a_look_starts_nothing(
    browser_client, film, labels, run_jobs, monkeypatch
):
    admin_action(browser_client, "annotationset", "approve", [labels.pk])
    url = f"/films/{film.pk}/evaluation/"
    assert "Scoring…" in browser_client.get(url).text
    assert not Job.objects.filter(kind="scoring").exists()
    monkeypatch.setattr("ml.scoring.scorecard.Scorecard.of", lambda *_, **__: 1 / 0)
    assert browser_client.post(url).status_code == 204
    run_jobs()
    assert browser_client.post(url)["HX-Refresh"] == "true"
    assert "could not be scored" in browser_client.get(url).text


def test_the_admin_refuses_an_end_before_its_start(browser_client, labels):
    row = {"set": labels.pk, "start": 5, "end": 4, "label": "male"}
    assert "end after that" in browser_client.post("/admin/analysis/annotation/add/", row).text
