import csv
import json
import shutil

import pytest
from django.core.management import CommandError, call_command

from ml.segments import Label
from ml.training.labelled_films import films_in
from tests.sounds import TRUE_SHARE, TRUTH
from tests.support.scene import SAMPLE


def test_analyse_goes_on_past_bad_files(tmp_path, capsys):
    (tmp_path / "notes.mkv").write_text("not a film")
    with pytest.raises(CommandError, match="2 of 3 files"):
        call_command(
            "analyse", tmp_path / "notes.mkv", tmp_path / "gone.mkv", SAMPLE, out=tmp_path / "out"
        )

    errors = capsys.readouterr().err
    assert "notes.mkv: This is not a video or audio file" in errors
    assert "gone.mkv: The file cannot be read: No such file" in errors
    summary = json.loads((tmp_path / "out" / "sample.json").read_text())
    assert summary["female_share"] == pytest.approx(TRUE_SHARE, abs=0.01)
    assert (summary["warnings"], len(summary["channels"]), round(summary["duration"])) == (
        [],
        1,
        40,
    )
    with (tmp_path / "out" / "sample.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["start", "end", "label", "confidence", "voice"]
    for gender in ("female", "male"):
        seconds = sum(float(r["end"]) - float(r["start"]) for r in rows if r["label"] == gender)
        assert seconds == pytest.approx(summary[f"{gender}_seconds"])


def test_files_with_one_stem_do_not_overwrite_each_other(tmp_path):
    files = [shutil.copy(SAMPLE, tmp_path / name) for name in ("a.b.mp4", "A.b.mov", "a.b-2.mp4")]
    call_command("analyse", *files, out=tmp_path / "out")
    written = {p.stem: json.loads(p.read_text())["file"] for p in (tmp_path / "out").glob("*.json")}
    assert written == {"a.b": "a.b.mp4", "A.b-3": "A.b.mov", "a.b-2": "a.b-2.mp4"}


def test_align_writes_labels_that_training_reads(tmp_path, capsys):
    film, subtitles = shutil.copy(SAMPLE, tmp_path / "ferry.mp4"), tmp_path / "ferry.srt"
    cues = "1\n00:00:02,200 --> 00:00:04,900\n{}\n\n"
    cues += "2\n00:00:07,500 --> 00:00:11,500\nXylophone quiz\n"
    subtitles.write_text(cues.format("The last ferry left an hour ago."))
    call_command("align", film, subtitles, out=tmp_path / "ferry.csv")
    assert "Aligned 1 of 2 cues" in capsys.readouterr().out
    (labelled,) = films_in(tmp_path)
    (speech,) = (row for row in labelled.labels if row.label is Label.SPEECH)
    assert (speech.start, speech.end) == pytest.approx((TRUTH[0].start, TRUTH[0].end), abs=0.2)
    assert labelled.span == pytest.approx((1.7, 12))

    subtitles.write_text(cues.format("Quite another thing was said"))
    with pytest.raises(CommandError, match="No cue's words were heard"):
        call_command("align", film, subtitles, out=tmp_path / "ferry.csv")


def evaluated(capsys, *arguments):
    call_command("evaluate", *arguments, "--json")
    return json.loads(capsys.readouterr().out)


def test_evaluate_reproduces_the_inagvad_table(corpus, capsys):
    folder = corpus / "labels" / "inagvad"
    scores = evaluated(capsys, folder / "reference", folder / "inaspeechsegmenter", "--collar=0.3")
    assert scores["files"] == 217
    assert (round(scores["vad_accuracy"], 3), round(scores["identification_error"], 3)) == (
        0.93,
        0.146,
    )


def test_evaluate_takes_the_folder_that_analyse_wrote(tmp_path, capsys):
    call_command("analyse", SAMPLE, out=tmp_path / "out")
    capsys.readouterr()
    (tmp_path / "truth").mkdir()
    shutil.copy(SAMPLE.with_name("labels.csv"), tmp_path / "truth" / "sample.csv")
    assert evaluated(capsys, tmp_path / "truth", tmp_path / "out")["cue_uwa"] == 1
    shutil.copy(SAMPLE.with_name("labels.csv"), tmp_path / "truth" / "hard.csv")
    with pytest.raises(CommandError, match="no file for 1 references: hard"):
        evaluated(capsys, tmp_path / "truth", tmp_path / "out")
