"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["MEDIAGENDER_DATA"] = tempfile.mkdtemp(prefix="mediagender-test-")
os.environ["MEDIAGENDER_MEDIA"] = os.environ["MEDIAGENDER_BUCKET"] = ""
atexit.register(shutil.rmtree, os.environ["MEDIAGENDER_DATA"], ignore_errors=True)

from mediagender.settings import *  # noqa: F403
from mediagender.settings import DATA_DIR, DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):  # a file, as threads and workers share it
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "db.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
