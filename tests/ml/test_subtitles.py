import csv
import random

import pytest

from ml.cues import Cue
from ml.errors import InputError
from ml.formats.subtitles import read_subtitles
from ml.pipeline import analyse
from ml.scoring.sync import RATES, estimate_sync
from ml.segments import GENDERS


def test_the_public_test_files(corpus):
    with (corpus / "subtitles" / "expected.csv").open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file))
    assert len(expected) > 20
    for row in expected:
        cues = read_subtitles((corpus / "subtitles" / row["file"]).read_bytes())
        found = {
            "cue_count": str(len(cues)),
            "first_start_ms": str(round(cues[0].start * 1000)) if cues else "",
            "last_end_ms": str(round(max(cue.end for cue in cues) * 1000)) if cues else "",
            "first_text": " ".join(cues[0].text.split()) if cues else "",
            "nonempty_cue_count": str(sum(bool(cue.text) for cue in cues)),
        }
        assert row | found == row


def test_notes_names_and_markup_stay_out_of_the_text():
    text = "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000\n<v Anna>Fish &amp; chips\n\n"
    text += "NOTE hm\n\nsecond\n00:03.000 --> 00:04.000\n<i>Oui</i>\n"
    assert read_subtitles(text.encode()) == [Cue(1, 2, "Fish & chips"), Cue(3, 4, "Oui")]


def test_a_legacy_encoding():
    line = "Ça va très bien, et vous ? Où étiez-vous cet été ?"
    assert (
        read_subtitles(f"1\r\n00:00:01,000 --> 00:00:02,000\r\n{line}".encode("cp1252"))[0].text
        == line
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"just words", "not subtitles"),
        (b"<tt><p", "cannot be read"),
        (
            b"1\n00:00:01,000 --> 00:00:02,000\nA\n\n2\n00:00:03 --> 00:00:04\nB\n",
            "00:00:03 --> 00:00:04",
        ),
    ],
)
def test_bad_files(data, message):
    with pytest.raises(InputError, match=message):
        read_subtitles(data)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[door slams]",
        "(SIGHS)\n(LAUGHS)",
        "- [gasps]\n- ...",
        "♪ Over the hills\nand far away ♪",
        "far away ♪",
        "# La la #",
        "MAN: [coughs]",
        "*Musik*",
    ],
)
def test_what_is_not_dialogue(text):
    assert not Cue(0, 1, text).is_dialogue


@pytest.mark.parametrize(
    "text",
    [
        "NO!",
        "[whispers] Run.",
        "MAN: Stop.",
        "♪ La la ♪\nBe quiet!",
        "- ♪ La la\n- Hush.",
        "42",
        "#1 is mine",
        "行こう",
    ],
)
def test_what_is_dialogue(text):
    assert Cue(0, 1, text).is_dialogue


def random_speech(rng):
    starts = [rng.uniform(0, 3000) for _ in range(400)]
    return [(start, start + rng.uniform(0.5, 3)) for start in sorted(starts)]


@pytest.mark.parametrize("conversion", RATES)
def test_offset_and_frame_rate_are_found(conversion):
    rng = random.Random(conversion)
    speech, offset = random_speech(rng), rng.uniform(-30, -1)
    cues = [tuple((time - offset) / RATES[conversion] for time in span) for span in speech[::2]]
    sync = estimate_sync(cues, speech)
    assert (sync.conversion, sync.is_needed) == (conversion, True)
    assert sync.offset == pytest.approx(offset, abs=0.1)


def test_another_films_subtitles_are_not_moved():
    assert not estimate_sync(
        random_speech(random.Random(1)), random_speech(random.Random(2))
    ).is_reliable


def test_sintels_subtitles_are_put_back(corpus):
    folder = corpus / "audio" / "films" / "sintel"
    speech = [(s.start, s.end) for s in analyse(folder / "film.mka").segments if s.label in GENDERS]
    cues = [(cue.start, cue.end) for cue in read_subtitles((folder / "film.en.vtt").read_bytes())]
    spoilt = [tuple(time * 25 / 23.976 + 7 for time in cue) for cue in cues]
    unchanged, repaired = estimate_sync(cues, speech), estimate_sync(spoilt, speech)
    worst = max(
        abs(repaired.moved(b[0]) - unchanged.moved(a[0])) for a, b in zip(cues, spoilt, strict=True)
    )
    print(unchanged, repaired, worst)
    assert repaired.is_needed
    assert worst < 0.3
