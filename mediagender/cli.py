import os
import sys

from django.core.management import execute_from_command_line, load_command_class
from django.db import OperationalError

from analysis.bucket import BucketError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mediagender.settings")
    # We give each core a thread of our own; BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        _run(["mediagender", *(sys.argv[1:] or ["serve"])])
    except (OperationalError, BucketError) as error:
        if "--traceback" in sys.argv:
            raise
        service = "file store" if isinstance(error, BucketError) else "database"
        sys.exit(f"The {service} cannot be used: {error}")


def _run(arguments: list[str]) -> None:
    if arguments[1] == "analyse":  # it needs none of the site, which takes most of a second to load
        load_command_class("analysis", "analyse").run_from_argv(arguments)
    else:
        execute_from_command_line(arguments)
