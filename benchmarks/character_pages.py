"""How long the pages of a three-hour film take, with a large cast, subtitles and corrections."""

import importlib
import json
import statistics
import time

from benchmarks.bench import Bench, in_scratch

SECONDS, VOICES, CORRECTED = 3 * 3600, 150, 20
CHARACTERS = "/films/1/characters/"
TABS = ("", "conversations/", "bechdel/", "review/", "corrections/", "labels/", "check/")
PAGES = (CHARACTERS, f"{CHARACTERS}v1/", *(f"/films/1/{tab}" for tab in TABS), "/subtitles/1/")


def measure(bench: Bench) -> None:
    found = in_scratch(_measure)
    rows = ([page, *(f"{ms:.0f}" for ms in found[page])] for page in PAGES)
    bench.table("A three-hour film, median of 7", ["", "ms", "ms of processor time"], rows)
    bench.cost("The Characters tab, ms", found[CHARACTERS][0], "<", 200, ".0f")
    bench.cost(
        "The slowest of these pages, ms", max(ms for ms, _ in found.values()), "<", 200, ".0f"
    )


def _measure() -> None:
    importlib.import_module("mediagender.wsgi")  # starts Django as the server does
    from django.core.management import call_command
    from django.test import Client

    from analysis.models import User

    def milliseconds(page: str) -> tuple[float, float]:
        wall, processor = time.perf_counter(), time.process_time()
        assert client.get(page).status_code == 200, page
        return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - processor)

    call_command("migrate", verbosity=0)
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_superuser("ada"))
    result = _long_film()
    for voice in range(1, CORRECTED + 1):
        form = {"result": result, "voice": f"v{voice}", "name": f"Part {voice}", "label": "female"}
        client.post("/films/1/change/voice/", form)
    times = {page: zip(*[milliseconds(page) for _ in range(7)], strict=True) for page in PAGES}
    print(json.dumps({page: [*map(statistics.median, own)] for page, own in times.items()}))


def _long_film() -> int:
    """Each invented line has a cue and an embedding. Returns the result's number."""
    from analysis.jobs.runner import work_through
    from analysis.models import Job, User
    from ml.cues import Cue
    from tests.support.invented_cast import invented_lines, store_sounds, with_lines
    from tests.support.scene.adding import add_sample

    film = add_sample(User.objects.get())
    work_through(Job.objects.exclude(kind="preview"), "benchmark")
    lines = invented_lines(SECONDS, VOICES)
    film = with_lines(film, lines)
    cues = [Cue(x.start, x.end, f"PART {x.voice}: The last ferry left an hour ago.") for x in lines]
    film.subtitles.create(name="Film.srt", cues=cues)
    store_sounds(film, lines, [line.voice for line in lines])
    return int(film.result_id or 0)
