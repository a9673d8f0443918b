import csv

import pytest

from ml.cues import Cue
from ml.errors import InputError
from ml.formats.subtitles import read_subtitles
from tests.ml.text_files import KEY, ass, scc, stl, ttml


def test_the_public_test_files(corpus):
    with (corpus / "subtitles" / "expected.csv").open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file))
    assert len(expected) > 20
    for row in expected:
        data = (corpus / "subtitles" / row["file"]).read_bytes()
        if row["cue_count"] == "0":
            with pytest.raises(InputError, match="no cues"):
                read_subtitles(data)
            continue
        cues = read_subtitles(data)
        found = {
            "cue_count": str(len(cues)),
            "first_start_ms": str(round(cues[0].start * 1000)),
            "last_end_ms": str(round(max(cue.end for cue in cues) * 1000)),
            "first_text": " ".join(cues[0].text.split()),
            "nonempty_cue_count": str(sum(bool(cue.text) for cue in cues)),
        }
        assert row | found == row


def test_notes_names_and_markup_stay_out_of_the_text():
    text = "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000\n<v Anna>Fish &amp; chips\n\n"
    text += "NOTE hm\n\nsecond\n00:03.000 --> 00:04.000\n<i>Oui</i>\n"
    assert read_subtitles(text.encode()) == [Cue(1, 2, "Fish & chips", ("Anna",)), Cue(3, 4, "Oui")]


VTT = "WEBVTT\n\n00:01.000 --> 00:02.000\n"


@pytest.mark.parametrize(
    ("text", "utterances"),
    [
        (VTT + "<v.loud Anna Lee>Go\nnow.</v> <v Bo>No.", [("Anna Lee", "Go now."), ("Bo", "No.")]),
        (VTT + "- ANNA (sighs): Go\nnow.\n- No.", [("ANNA", "Go now."), ("", "No.")]),
        (VTT + "[door\nslams]\nАННА:\nДа.\nMAN #2: [coughs]", [("АННА", "Да.")]),
        (VTT + "Listen: go.\nAT 10:30.", [("", "Listen: go. AT 10:30.")]),
        (r"Dialogue: 0,0:00:01.00,0:00:02.00,Main,Anna,0,0,0,,Go\Nnow.", [("Anna", "Go now.")]),
    ],
)
def test_cues_keep_who_says_what(text, utterances):
    assert read_subtitles(text.encode())[0].utterances == utterances


SMPTE = 'ttp:timeBase="smpte" ttp:frameRate="25"'
NTSC = 'ttp:timeBase="smpte" ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001"'


@pytest.mark.parametrize(
    "data",
    [
        ttml(f'<p begin="20000000t" end="40000000t">{KEY}</p>', 'ttp:tickRate="10000000"'),
        ttml(f'<p begin="00:00:02:00" end="100f">{KEY}</p>', 'ttp:frameRate="25"'),
        ttml(f'<p begin="50f" end="100f">{KEY}</p>', 'ttp:frameRate="25"', "2006/10/ttaf1"),
        ttml(f'<div begin="2s" end="4s"><div><p>{KEY}</p></div></div>'),
        ttml(f'<div begin="1.5s"><p begin="0.5s" dur="2000ms">{KEY}</p></div>'),
        ttml(f'<div begin="2s" end="4s"><p end="9s">{KEY}</p></div>'),
        ttml(f'<p>\n <span begin="2s" end="4s">{KEY}</span>\n</p>'),
        ttml('<p begin="2s" end="4s">Where <span begin="1s">is the</span> key?</p>'),
        ttml(f'<p begin="0:00:02,000" end="4"><metadata>Hm</metadata>{KEY}</p>'),
        ttml(f'<p begin="10:00:02:00" end="10:00:04:00">{KEY}</p>', SMPTE),
        ttml(f'<p begin="01:00:02:00" end="01:00:04:00">{KEY}</p>', NTSC),
        ttml(f'<p begin="10:00:02.000" end="10:00:04.000">{KEY}</p>'),
        ttml(
            f'<p begin="00:30:02:00" end="00:30:04:00">{KEY}</p>',
            SMPTE,
            head="<documentStartOfProgramme>00:30:00:00</documentStartOfProgramme>",
        ),
        stl(((10, 0, 2, 0), (10, 0, 4, 0), KEY.encode(), False), start=b"10000000"),
        stl(
            ((0, 0, 0, 0), (0, 0, 0, 8), b"Title card", False),
            ((10, 0, 0, 0), (10, 0, 1, 0), b"Check this", True),
            ((10, 0, 2, 0), (10, 0, 4, 0), KEY.encode(), False),
        ),
        f"1\n00:00:02 --> 00:00:04\n{KEY}\n",
        f"1\r\r\n0:0:2.0 -> 00: 00: 04:000\r\r\n{KEY}\r\r\n",
        f"1\n00:00:02,000 --> 00:00:04,000 X1:10 X2:20\n<tt>{KEY}</tt>\n",
        f"WEBVTT\n\n1\n00:00:02,000 --> 00:00:04,000\n{KEY}\n",
        f"00:02.000 --> 00:04.000\n{KEY}\n",
        f"0:00:02.000,0:00:04.000\n{KEY}\n",
        ass(("0:00:02.00", "0:00:04.00", "", KEY)).replace("Dialogue: 0", "Dialogue: Marked=0"),
        "[Events]\nFormat: Layer, Start, End, Style, Text\n"
        f"Dialogue: 0,0:00:02.00,0:00:04.00,Default,{KEY}\n",
        f"1\n00:00:00,000 --> 00:00:00,300\nCard\n\n2\n10:00:02,000 --> 10:00:04,000\n{KEY}\n",
        "{1}{1}25\n{50}{100}" + KEY,
    ],
)
def test_one_cue_in_many_forms(data):
    (cue,) = read_subtitles(data if isinstance(data, bytes) else data.encode())
    assert (cue.start, cue.end, cue.text) == pytest.approx((2, 4, KEY), abs=0.005)


@pytest.mark.parametrize(
    ("body", "cues"),
    [
        (
            '<div timeContainer="seq"><div><p dur="20s">A</p></div>'
            '<div><p begin="1s" dur="2s">B</p></div><p dur="1s">C</p></div>',
            [(0, 20, "A"), (21, 23, "B"), (23, 24, "C")],
        ),
        ('<p begin="2s">A</p><p begin="4s">B</p>', [(2, 4, "A"), (4, 14, "B")]),
        (
            '<p><span begin="2s" end="4s">A<br/>B</span><span begin="9s" dur="1s">C</span></p>',
            [(2, 4, "A\nB"), (9, 10, "C")],
        ),
        ('<p begin="01:05:00.0" dur="1s">Late</p>', [(3900, 3901, "Late")]),
    ],
)
def test_the_times_of_ttml(body, cues):
    assert [cue[:3] for cue in read_subtitles(ttml(body).encode())] == cues


@pytest.mark.parametrize("timecode", ["00:00:0{}:00", "01:00:0{}:00", "01:00:0{};00"])
def test_scc(timecode):
    (cue,) = read_subtitles(scc(timecode.format(2), timecode.format(4)).encode())
    assert cue[:3] == pytest.approx((2, 4, "Hi"), abs=0.15)  # each word takes a frame to send


def test_a_sami_caption_stays_until_it_is_cleared():
    text = (
        '<SAMI><BODY>\n<SYNC Start=2000><P>Cafe\u0301\n<sync start="9000"><P>&nbsp;</BODY></SAMI>'
    )
    assert read_subtitles(text.encode()) == [Cue(2, 9, "Café")]


def test_time_before_the_start_is_cut_off():
    text = "1\n-00:00:09,000 --> -00:00:08,000\nA\n\n2\n-00:00:01,500 --> 00:00:02,000\n1984\n"
    assert read_subtitles(text.encode()) == [Cue(0, 2, "1984")]


def test_a_short_legacy_file_and_a_chosen_encoding():
    text = (
        "1\n00:00:02,000 --> 00:00:04,000\nI don’t know.\nMeet me at the café. It costs £5, señor."
    )
    assert read_subtitles(text.encode("cp1252"))[0].text == text.split("\n", 2)[2]
    assert read_subtitles(text.encode("mac-roman"), "mac-roman")[0].text == text.split("\n", 2)[2]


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
            b"1\n00:00:01,000 --> 00:00:02,000\nA\n\n2\n00:00:03,000 --> 00:0O:04,000\nB\n",
            "Line 6: the times",
        ),
        (b"1\n00:00:01:12 --> 00:00:02:00\nA", "Line 2: the times"),
        (ttml('<p begin="soon" end="4s">A</p>').encode(), 'The time "soon"'),
        (ttml("<p>A transcript</p>").encode(), "no cues"),
        (b"WEBVTT\n", "no cues"),
        (b"{50}{100}A", "frame rate"),
        (stl(((0, 0, 2, 0), (0, 0, 4, 0), b"A", False))[:-1], "cut short"),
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
