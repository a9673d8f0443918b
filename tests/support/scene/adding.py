import shutil
import uuid

from analysis import storage
from analysis.intake.adding import add_film
from analysis.models import Movie, User
from ml.hashes import sha256_of
from tests.support.scene import SAMPLE

NAME = "Sample with synthetic voices.mp4"


def add_sample(user: User) -> Movie:
    file = storage.film_name(uuid.uuid4())
    with storage.saving(file) as (path,):
        shutil.copyfile(SAMPLE, path)
    return add_film(file, NAME, sha256_of(SAMPLE), user)
