import numpy as np
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from analysis.example import catalogue, speech
from analysis.films.details import set_details
from analysis.films.invented import remove_invented_films
from analysis.films.vocabulary import key_of
from analysis.jobs.kinds import Kind
from analysis.jobs.running import RunningJob
from analysis.models import Field, Movie
from analysis.results.storing import store_analysis, store_result
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.pipeline import conclude
from ml.speech.system import DEFAULT, System


def _invent(job: RunningJob) -> None:
    rng, system = np.random.default_rng(0), System(speech.SYSTEM, DEFAULT.weights)
    titles = list(catalogue.titles(rng))
    with job.holding():
        remove_invented_films()  # those of a try that was cut off
    for number, title in enumerate(titles):
        job.report(number / len(titles))
        detection = speech.detection(rng, title.womens_chance)
        outcome = conclude(detection, FusionSettings())
        with job.holding():
            if Movie.objects.filter(is_invented=False).exists():
                raise InputError(gettext("The example is only for a library that has no films."))
            movie = Movie.objects.create(title=title.details["title"], size=1, is_invented=True)
            values = {key_of(_field(name).pk): own for name, own in title.fields.items()}
            set_details(movie, title.details | values, None)
            store_result(store_analysis(movie, system, "", detection, False), outcome)
    with job.finishing() as done:
        done["next"] = reverse("dashboard-overview")


def _field(name: str) -> Field:
    return Field.find(name) or Field.objects.create(name=name, kind=catalogue.FIELDS[name])


INVENTING = Kind("example", gettext_lazy("Inventing films"), _invent)
