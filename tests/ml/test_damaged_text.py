"""However a file is damaged, a reader gives sound rows or a refusal."""

import random
import re

import pytest

from ml.errors import InputError
from ml.formats.film_sheet import read_film_sheet
from ml.formats.labels import read_labels
from ml.formats.subtitles import read_subtitles
from ml.media.limits import MAX_SECONDS
from tests.ml.text_files import KEY, ass, eaf, rttm, scc, stl, textgrid, ttml

pytestmark = pytest.mark.filterwarnings("ignore:Failed to parse", "ignore:Possible missed")

ROUNDS = 300
TIERS = {"voices": [(1, 2, "male"), (2, 4.5, "F")], "Anna": [(2, 4.5, KEY)], "M": [(6, 7, "")]}
SUBTITLES = {
    "srt": f"1\n00:00:02,000 --> 00:00:04,000\n<i>{KEY}</i>\n\n2\n0:00:05 --> 0:00:06\nNo\n",
    "vtt": f"WEBVTT\n\nNOTE hm\n\none\n00:02.000 --> 00:04.000 line:0\n<v Anna>{KEY}\n",
    "ass": ass(("0:00:02.00", "0:00:04.00", "Anna", "{\\i1}" + KEY)),
    "ttml": ttml(
        f'<div timeContainer="seq"><p dur="50f">A<br/><span begin="10t">{KEY}</span></p></div>'
        '<p begin="10:00:05:00">No</p>',
        'ttp:timeBase="smpte" ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001" '
        'ttp:tickRate="10" ttp:dropMode="dropNTSC"',
    ),
    "stl": stl(((10, 0, 2, 0), (10, 0, 4, 0), KEY.encode(), False), start=b"10000000"),
    "scc": scc("01:00:02;00", "01:00:04;00"),
    "smi": f"<SAMI><BODY>\n<SYNC Start=2000><P>{KEY}\n<SYNC Start=4000><P>&nbsp;\n</BODY></SAMI>",
    "sub": "{1}{1}25\n{50}{100}" + KEY,
}
LABELS = {
    "csv": "start,end,label,confidence\n1.5,4,female,0.9\n62.25,70,male,1\n",
    "changes": "0,nospeech\n5,speech\n7,nospeech\n",
    "ctm": "film 1 1.5 2.5 F\nfilm 1 62.25 3 M 1.0\n",
    "rttm": rttm("F", "anna") + "NOSCORE film 1 5 2 <NA> <NA> <NA> <NA> <NA>\n"
    "SPKR-INFO film 1 <NA> <NA> <NA> adult_female anna <NA> <NA>",
    "TextGrid": textgrid(TIERS),
    "eaf": eaf(TIERS, origin=500),
    "cues": "1\n00:00:02,000 --> 00:00:04,000\nfemale\n",
}
SHEET = "Title,Year,Runtime,IMDb id,Genres\nHeat,1995,2h 50m,tt0113277,Crime|Drama\n"
PIECES = [
    *(b'- 0 -1 1e999 nan inf " < > , ; : . \xff \x00 & <NA> --> \xc2\xb2'.split()),
    b"\n",
    b"",
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        parts = re.findall(rb"\d+|[a-zA-Z]+|.", data, re.S) or [b""]
        at, other = rng.randrange(len(parts)), rng.randrange(len(parts))
        match rng.randrange(6):
            case 0:
                parts[at] = rng.choice(PIECES)
            case 1:
                parts[at], parts[other] = parts[other], parts[at]
            case 2:
                parts[at:at] = parts[other : other + 20]
            case 3:
                del parts[at : at + rng.choice([1, 5, 5000])]
            case 4:
                parts[at] = rng.randbytes(len(parts[at]))
            case 5:
                numbers = [index for index, part in enumerate(parts) if part.isdigit()] or [at]
                parts[rng.choice(numbers)] = rng.choice([b"0", b"99", b"9" * 400, b"9" * 5000])
        data = b"".join(parts)
    return data


def results(read, sample):
    data = sample if isinstance(sample, bytes) else sample.encode()
    rng = random.Random(data)
    yield read(data)
    for _ in range(ROUNDS):
        try:
            yield read(damaged(data, rng))
        except InputError as error:
            if not 10 < len(str(error)) < 500:
                raise


@pytest.mark.parametrize("kind", SUBTITLES)
def test_subtitles(kind):
    for cues in results(read_subtitles, SUBTITLES[kind]):
        assert cues
        assert all(0 <= time <= MAX_SECONDS for cue in cues for time in (cue.start, cue.end))


@pytest.mark.parametrize("kind", LABELS)
def test_labels(kind):
    for labels in results(read_labels, LABELS[kind]):
        assert all(0 <= s.start < s.end <= MAX_SECONDS for s in labels.segments)
        assert all(0 <= s.confidence <= 1 for s in labels.segments)


def test_sheets():
    for sheet in results(read_film_sheet, SHEET):
        assert all(map(str, sheet.rows))
