import datetime
import io

import openpyxl
import pytest
from hypothesis import given

from ml.errors import InputError
from ml.formats.labels import open_label_files, read_label_files, read_labels
from ml.formats.writers import FORMATS
from ml.segments import SPEECH_LABELS, Label, Segment
from ml.timeline import with_genders
from ml.totals import seconds_by_label, share
from tests.ml.text_files import eaf, rttm, textgrid
from tests.strategies import timelines

F, M = Label.FEMALE, Label.MALE
CLEAN = [Segment(1.5, 4, F), Segment(62.25, 3725.5, M)]
EAF = """<ANNOTATION_DOCUMENT><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="1500"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="4000"/>
<TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="62250"/><TIME_SLOT TIME_SLOT_ID="d" TIME_VALUE="3725500"/>
</TIME_ORDER><TIER TIER_ID="Anna"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
<ANNOTATION_VALUE>Hello there</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="gender"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="2" ANNOTATION_REF="1">
<ANNOTATION_VALUE>F</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="Male"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="3" TIME_SLOT_REF1="c" TIME_SLOT_REF2="d">
<ANNOTATION_VALUE>Good day</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


@pytest.mark.parametrize(
    "text",
    [
        "start,end,label\n1.5,4,female\n62.25,3725.5,male\n",
        "Start;End;Label\r\n1,5;4;Female\r\n62,25;3725,5;MALE\r\n",
        'start,end,label\n"1,5","4",woman\n"62,25","3.725,5",man',
        "Labels for Heat, 1995\n\nBegin time (s)\tEnd time (s)\tGender\n\n"
        "1.5\t4\tf\n\t\t\n62.25\t3725.5\tm\n",
        "sep=;\nlabel;note;stop;start\nF;a, b;0:04;0:01.5\nM;;01:02:05,500;00:01:02,250\n",
        "start_ms|duration_ms|sex\n1500|2500|F\n62250|3663250|M",
        "start,end,label\n(ms),(s),-\n1500,4,F\n62250,3725.5,M",
        "start,end,label\n62.25,3725.5,M\nstart,end,label\n1.5,4,F\n1.5,4,F\n",
        "```csv\nstart,end,label\n１．５,4,Ｆ\n62.25,3725.5,M\n```",
        "My labels\n1,5 4 F\n62,25   3725,5 M\n",
        "1.5\t4.0\tF\n\\\t100.0\t2000.0\n62.25\t3725.5\tM\n",
        ";; a comment\nfilm 1 1.5 2.5 F\nfilm 1 62.25 3663.25 M 1.0\n",
        "SPKR-INFO f 1 <NA> <NA> <NA> adult_female anna <NA> <NA>\n"
        "SPEAKER f 1 1.5 2.5 <NA> <NA> anna <NA> <NA>\n"
        "SPEAKER f 1 62.25 3663.25 <NA> <NA> male <NA> <NA>",
        EAF,
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(text, encoding):
    assert read_labels(text.encode(encoding)).segments == CLEAN


def test_a_workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    late = datetime.time(1, 2, 5, 500_000)
    for row in (
        ["Heat"],
        [],
        [None, "Start", "End", "Label"],
        [None, 1.5, 4, "f"],
        [None, "62,25", late, "m"],
    ):
        book.active.append(row)
    book.save(saved)
    assert read_labels(saved.getvalue()).segments == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start,end,label\n1,2,F\n3,4,robot", 'Line 3: "robot" is not a known label'),
        ("start,end,label\n1,2,F\n3,4", "Line 3: the label is missing"),
        ("start,end,label\n5,2,F", "Line 2: it ends at 2 s, before it starts"),
        ("start,end,label\n-1,2,F", 'Line 2: "-1" is not a time'),
        ("start,end,label\nnan,2,F", 'Line 2: "nan" is not a time'),
        ("start,end,label\n1,5,4,2,F", "Line 2 has more cells than the header"),
        ('start,end,label\n7.5,9,F\n"1,200","1,202",M', 'Line 3: "1,200" may be a decimal'),
        ("start;end;label\n990;998;F\n1.200;1.202;M", 'Line 3: "1.200" may be a decimal'),
        ("1,5,4,2,F", "Line 1: it is not clear what the columns are"),
        ("n/a,nospeech\n5,speech\n7,nospeech", "Line 1: it is not clear"),
        ("0,nospeach\n5,speech\n7,nospeech", 'Line 1: "nospeach" is not a known label'),
        ("0.5,oops,F\n1,2,F", "Line 1: it is not clear"),
        ("00:00:01:12,00:00:02:00,F", "Line 1: .* counts frames"),
        ("start,end,label\n1500,3725500,F", "Line 2: .* milliseconds"),
        ("start,end\n1,2", "Line 1: no column is headed label"),
        ('start,end,label,note\n1,2,F,"oh\n3,4,M,no\n', "quotation mark"),
        ("a,1,2,NO_SPEECH\nb,1,2,CLEAN_SPEECH", r"2 recordings \(a, b\)"),
        ('File type = "ooTextFile"\nObject class', "TextGrid is damaged"),
        ("Dear colleague", "No labels were found"),
        ("", "empty"),
    ],
)
def test_what_is_unclear_names_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_labels(text.encode())


def rows(text):
    segments = read_labels(text.encode()).segments
    return [(s.start, s.end, s.label) for s in segments if s.label != Label.NONE]


@pytest.mark.parametrize(
    ("speakers", "labels"),
    [
        ("A F M W", "speech speech speech speech"),
        ("F M", "female male"),
        ("MF JB", "speech speech"),
        ("FEM MAL KCHI SPEECH", "female male child speech"),
        ("Mal Zoe", "speech speech"),
        ("female_1 male2 M2", "female male speech"),
    ],
)
def test_what_speakers_names_say(speakers, labels):
    assert [label for _, _, label in rows(rttm(*speakers.split()))] == labels.split()


@pytest.mark.parametrize(
    "text",
    [
        "SPEAKER Boxer 2 1 2.000 14.000 <NA> <NA> female <NA> <NA>",
        "SPEAKER The Boxer 2 1976 cut A 2 14 <NA> <NA> female <NA>",
        "SPEAKER film 1 2 14 <NA> adult_female anna <NA> <NA>",
        "SPEAKER film <NA> 2 14 <NA> <NA> female 0.9 <NA>",
        "SPKR-INFO f 1 <NA> <NA> <NA> unknown female <NA> <NA>\n"
        "SPEAKER f 1 2 14 <NA> <NA> female <NA> <NA>",
        "SPKR-INFO f 2 1 <NA> <NA> <NA> adult_female Anna Lee <NA> <NA>\n"
        "SPKR-INFO f 2 1 <NA> <NA> <NA> adult_male Anna Roe <NA> <NA>\n"
        "SPEAKER f 2 1 2 14 <NA> <NA> Anna Lee <NA> <NA>",
    ],
)
def test_rttm_as_tools_write_it(text):
    assert rows(text) == [(2, 16, F)]


def test_rttms_unscored_spans():
    text = rttm("F") + "NOSCORE film 1 5 2 <NA> <NA> <NA> <NA> <NA>"
    assert rows(text) == [(0, 1, F), (5, 7, Label.IGNORE)]


@pytest.mark.parametrize("is_long", [True, False])
def test_textgrid_numbers_and_its_last_row(is_long):
    text = textgrid({"voices": [(-1, "4e0", "male"), (4, "1.0E+01", "female")]}, is_long)
    assert rows(text) == [(0, 4, M), (4, 10, F)]
    with pytest.raises(InputError, match="cut short"):
        rows(text[: text.index("1.0E")])


def test_elans_origin_and_order_of_tiers():
    assert rows(eaf({"voices": [(2, 6, "male")]}, origin=20_000)) == [(22, 26, M)]
    head, parent, child, last = EAF.split("<TIER ")
    assert read_labels("<TIER ".join([head, child, parent, last]).encode()).segments == CLEAN


@pytest.mark.parametrize("write", [eaf, textgrid])
@pytest.mark.parametrize(
    ("tiers", "found"),
    [
        ({"shot": [(1, 3, "M"), (8, 9, "M")], "gender": [(1, 4, "F")]}, [(1, 4, F)]),
        ({"shot": [(1, 3, "M")], "Anna": [(1, 4, "female")]}, [(1, 4, F)]),
        ({"M": [(1, 3, "nod")], "female": [(1, 4, "m")]}, [(1, 4, F)]),
        ({"on screen": [(1, 3, "male")], "voices": [(1, 4, "female")]}, [(1, 4, F)]),
        ({"size": [(5, 6, "M"), (6, 7, "L")], "Anna": [(1, 4, "woman")]}, [(1, 4, F)]),
        ({"hand": [(2, 3, "M"), (5, 9, "M")], "Anna": [(1, 4, "female")]}, [(1, 4, F)]),
        ({"hand": [(2, 3, "M"), (5, 9, "M")], "female": [(1, 4, "Hello")]}, [(1, 4, F)]),
        ({"Anna": [(1, 4, "F")], "Ben": [(3, 9, "M")]}, [(1, 4, F), (3, 9, M)]),
        ({"female": [(1, 4, "speech")], "male": [(2, 3, "Hi")]}, [(1, 4, F), (2, 3, M)]),
    ],
)
def test_only_tiers_about_voices_give_labels(write, tiers, found):
    assert rows(write(tiers)) == found


@pytest.mark.parametrize(
    ("tiers", "message", "choices"),
    [
        (
            {"Anna": [(1, 4, "F")], "shot": [(1, 3, "M")]},
            'the tier "shot" gives this time another gender',
            {"Tier Anna: F": F, "Tier shot: M": None},
        ),
        (
            {"Anna": [(1, 4, "female")], "shot": [(5, 9, "M")]},
            'only letters, where the tier "Anna" has words',
            {"Tier Anna: female": F, "Tier shot: M": None},
        ),
        (
            {"turns": [(1, 4, "F"), (4, 20, "M")], "shot": [(3, 20, "M")]},
            "gives this time another gender",
            {"Tier turns: F": F, "Tier turns: M": None, "Tier shot: M": None},
        ),
        (
            {"A": [(1, 4, "Hello")], "M": [(5, 6, "Hi")]},
            "no tier holds labels",
            {"Tier A": F, "Tier M": None},
        ),
    ],
)
def test_a_person_settles_what_is_in_doubt(tiers, message, choices):
    file = open_label_files({"a.eaf": eaf(tiers).encode()})
    with pytest.raises(InputError, match=message):
        file.labels()
    assert list(file.sources) == list(choices)
    assert file.labels(choices).segments == [Segment(1, 4, F)]


def test_ava_speech_gives_one_video_and_its_span():
    rows = b"a,900,910,NO_SPEECH\na,910,1800,SPEECH_WITH_MUSIC\nb,900,1800,CLEAN_SPEECH\n"
    labels = read_labels(rows, recording="a")
    assert (labels.span, labels.has_gender) == ((900, 1800), False)
    assert seconds_by_label(labels.segments)[Label.SPEECH] == 890


def test_chunks_join_in_order_and_a_missing_one_is_not_scored():
    files = {
        "x_chunk3.csv": b"0,nospeech\n5,speech\n7,nospeech",
        "x_chunk1.csv": b"0,nospeech\n1790,speech",
    }
    found = [
        (s.start, s.end, s.label) for s in read_label_files(files).segments if s.label != Label.NONE
    ]
    assert found == [(1790, 1800, "speech"), (1800, 3600, "ignore"), (3605, 3607, "speech")]
    with pytest.raises(InputError, match="one film's"):
        read_label_files(files | {"y_chunk2.csv": b"0,speech"})


@pytest.mark.parametrize("extension", FORMATS)
@given(timelines(tuple(Label), overlapping=True).filter(lambda t: any(s.label == F for s in t)))
def test_we_read_back_what_we_write(extension, segments):
    read = read_labels(FORMATS[extension].write(segments, "a film").encode()).segments
    if extension == "rttm":
        segments = [s for s in segments if s.label in SPEECH_LABELS]
    assert seconds_by_label(read) == pytest.approx(seconds_by_label(segments), abs=0.01)
    assert min(s.start for s in read) == min(s.start for s in segments)


def test_the_peers_two_exports_agree(corpus):
    table, grid = (
        read_labels(p.read_bytes()) for p in (corpus / "labels" / "inaspeechsegmenter").iterdir()
    )
    assert table == grid
    assert seconds_by_label(table.segments)[M] == 9.42


PUBLISHED = [  # Lehner's name, SAIL's, minutes of speech, share alone and within that speech
    ("the_bourne_identity", "the_bourne_identity", 31.7, 18.8, 19.1),
    ("i_am_legend", "i_am_legend", 18.4, 24.9, 24.9),
    ("killbill1", "kill_bill1", 20.3, 59.3, 59.3),
    ("saving_private_ryan", "saving_private_ryan", 52.2, 0.1, 0.1),
]


@pytest.mark.parametrize(("lehner", "sail", "minutes", "alone", "within"), PUBLISHED)
def test_the_published_film_labels(lehner, sail, minutes, alone, within, corpus):
    def percent(segments):
        seconds = seconds_by_label(segments)
        return round(100 * share(seconds[F], seconds[M]), 1)

    chunks = {p.name: p.read_bytes() for p in (corpus / "labels" / "lehner").glob(f"{lehner}_*")}
    speech = read_label_files(chunks).segments
    genders = read_labels((corpus / "labels" / "sail" / f"{sail}.ts").read_bytes()).segments
    assert round(seconds_by_label(speech)[Label.SPEECH] / 60, 1) == minutes
    assert (percent(genders), percent(with_genders(speech, genders))) == (alone, within)
