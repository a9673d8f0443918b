import io
import wave

import numpy as np
from django.core.management import call_command

from analysis.models import Movie
from ml.clock import SAMPLE_RATE
from tests.sounds import voice


def ingest(folder, sheet=None, *options):
    out = io.StringIO()
    if sheet:
        (folder.parent / "sheet.csv").write_text(sheet)
        options += ("--sheet", folder.parent / "sheet.csv")
    call_command("ingest", folder, *options, stdout=out, stderr=out)
    return out.getvalue()


def clip(female, male):
    """A WAV file with that many samples of a woman, and then of a man."""
    samples = np.concatenate([voice("female")[:female], voice("male")[:male]])
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return data.getvalue()


def fill(folder, *names):
    """With files that differ, for tests that analyse nothing."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return folder


def film(name):
    return Movie.objects.get(file_name=name)


def titles():
    return sorted(map(str, Movie.objects.all()))


def library_state():
    """All that an intake may change."""
    films = Movie.objects.order_by("pk")
    lists = "genres", "collections", "facts__field", "facts__value", "parts", "jobs"
    return list(films.values()), sorted(map(str, films.values_list("pk", *lists)))
