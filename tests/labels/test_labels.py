"""Importing, exporting, shifting and comparing subtitles and labels, through the pages."""

import re
import shutil
import subprocess
from dataclasses import replace

import av
import pytest

from analysis.intake.adding import add_film
from analysis.models import AnnotationSet, Subtitle, User
from analysis.results.jobs import start_analysis
from ml.formats.labels import read_labels
from ml.formats.writers import FORMATS, write_subrip
from ml.segments import Label, Segment
from tests.labelling import form_of, import_files, make_set, preview
from tests.ml.test_label_files import PUBLISHED
from tests.ml.text_files import rttm
from tests.sounds import TRUTH
from tests.support.scene import SAMPLE

F, M = Label.FEMALE, Label.MALE


def test_a_preview_saves_nothing_and_a_bad_line_imports_nothing(
    browser_client, film, import_labels
):
    assert (
        "Nothing is saved yet"
        in preview(browser_client, f"/films/{film.pk}/labels/import/", TRUTH).text
    )
    assert "a.csv: Line 3" in import_labels({"a.csv": b"start,end,label\n1,2,F\n3,x,M"}).text
    assert "No row of the file has a label" in import_labels({"a.csv": b"start,end,label\n"}).text
    assert not AnnotationSet.objects.exists()


def test_a_person_says_which_speaker_has_which_label(browser_client, film):
    url = f"/films/{film.pk}/labels/import/"
    page = preview(browser_client, url, {"a.rttm": rttm("female", "Bo", "Cy").encode()})
    menus = {source.name: source.field.name for source in page.context["form"].sources}
    form = form_of(page, "preview")
    assert [form[menu] for menu in menus.values()] == ["female", "speech", "speech"]
    form |= {menus["Speaker Bo"]: "male", menus["Speaker Cy"]: "leave-out"}
    assert "<dd>50.0%" in browser_client.post(url, form).text
    for _ in range(2):
        browser_client.post(url, form | {"save": ""})
    assert AnnotationSet.objects.get().annotations.segments() == [
        Segment(0, 1, F),
        Segment(1, 2, M),
    ]


def test_an_unknown_word_and_a_recording_are_asked_about(browser_client, film):
    url = f"/films/{film.pk}/labels/import/"
    text = "video,start,end,label\na,1,2,narrator\nb,3,4,male\n"
    form = form_of(preview(browser_client, url, {"a.csv": text.encode()}), "preview")
    page = browser_client.post(url, form | {"recording": "a", "save": ""})
    assert "is not a known label" in page.text
    (source,) = page.context["form"].sources
    browser_client.post(url, form_of(page, "preview") | {source.field.name: "female", "save": ""})
    assert AnnotationSet.objects.get().annotations.segments() == [Segment(1, 2, F)]


def test_subtitles_are_previewed_and_their_encoding_chosen(browser_client, film):
    url = f"/films/{film.pk}/subtitles/"
    page = preview(browser_client, url, {"a.srt": "00:00:01 --> 00:00:02\nTỷ".encode()})
    assert ("Tỷ" in page.text, Subtitle.objects.exists()) == (True, False)
    form = form_of(page, "preview")
    form[next(name for name in form if name.startswith("encoding"))] = "cp1252"
    for _ in range(2):
        browser_client.post(url, form | {"save": ""})
    assert [cue.text for cue in Subtitle.objects.get().cues] == ["Tỷ".encode().decode("cp1252")]
    assert "not subtitles" in import_files(browser_client, url, {"a.srt": b"hello"}).text


def test_a_second_output_of_one_name_is_refused(import_labels):
    import_labels(TRUTH, kind="tool", name="Peer")
    assert "has an output named" in import_labels(TRUTH[:2], kind="tool", name="Peer").text
    assert AnnotationSet.objects.count() == 1


def test_labels_for_another_edition_are_shifted_and_put_back(browser_client, import_labels):
    late = [Segment(round(s.start + 4, 2), round(s.end + 4, 2), s.label) for s in TRUTH]
    page = import_labels(late)
    assert re.search(r"by -(4\.0|3\.9)\d s", page.text)
    assert page.context["fit"].before.on_speech < 0.7 < 0.9 < page.context["fit"].after.on_speech
    labels = AnnotationSet.objects.get()
    assert labels.annotations.segments() == late
    for _ in range(2):
        page = browser_client.post(labels.get_absolute_url(), {"action": "shift"}, follow=True)
    labels.refresh_from_db()
    assert labels.span == pytest.approx((TRUTH[0].start, TRUTH[-1].end), abs=0.1)
    assert "Undo the shift" in page.text
    for _ in range(2):
        browser_client.post(labels.get_absolute_url(), {"action": "restore"})
    labels.refresh_from_db()
    assert (labels.annotations.segments(), labels.span_start) == (late, late[0].start)


def test_subtitles_are_shifted_and_cues_without_speech_flagged(browser_client, film):
    late = [Segment(s.start + 3, s.end + 3.3, s.label) for s in [*TRUTH, Segment(20, 21, M)]]
    text = write_subrip(late, "") + "\n99\n00:00:03,000 --> 00:00:04,000\n[music]\n"
    page = import_files(
        browser_client, f"/films/{film.pk}/subtitles/", {"a.srt": text.encode("utf-16")}
    )
    assert "Apply the shift" in page.text
    url = Subtitle.objects.get().get_absolute_url()
    page = browser_client.post(url, {"action": "shift"}, follow=True)
    found = [(text, label) for *_, text, label in page.context["rows"]]
    assert [pair for pair in found if pair[0] != pair[1]] == [
        ("[music]", "other"),
        ("male", "none"),
    ]
    assert "Apply the shift" in browser_client.post(url, {"action": "restore"}, follow=True).text


def test_two_peoples_labels_are_compared_and_settled(browser_client, film):
    line, rest = TRUTH[0], TRUTH[1:]
    middle = (line.start + line.end) / 2
    first = make_set(film, TRUTH, name="Ada's")
    differing = [
        replace(line, end=middle),
        replace(line, start=middle, label=F),
        Segment(20, 21, M),
    ]
    second = make_set(film, sorted(differing + rest), name="Bea's")
    urls = [
        f"/films/{film.pk}/labels/compare/?first={one.pk}&second={other.pk}"
        for one, other in ((first, second), (second, first))
    ]
    one, other = (browser_client.get(url).context["comparison"] for url in urls)
    assert [*one.speech, *one.gender] == pytest.approx([*other.speech, *other.gender])
    assert max(one.speech.kappa, one.gender.kappa) < 1
    assert browser_client.post(urls[0]).url == browser_client.post(urls[1]).url
    settled = AnnotationSet.objects.last().rows()
    assert [(row.start, row.text) for row in settled if row.pending] == [
        (middle, "Ada's: male. Bea's: female."),
        (20, "Ada's: no speech. Bea's: male."),
    ]
    assert [row.segment for row in settled if not row.pending] == [differing[0], *rest]


def test_combining_refuses_a_set_that_gives_no_gender(browser_client, film, labels):
    elsewhere = make_set(film, [Segment(38, 39, F)], name="Elsewhere")
    pair = {"first": labels.pk, "second": elsewhere.pk}
    assert "gives no gender" in browser_client.post(f"/films/{film.pk}/labels/combine/", pair).text
    assert AnnotationSet.objects.count() == 2


def test_each_person_resumes_their_own_draft(browser_client, film):
    def start():
        return browser_client.post(f"/films/{film.pk}/labels/start/").url

    adas = start()
    assert start() == adas
    browser_client.force_login(User.objects.create_superuser("bea"))
    assert start() != adas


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
    ((start, end, text, _),) = subtitle.cues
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
