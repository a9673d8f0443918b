import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mediagender.settings")
    # We give each core a thread of our own; BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    execute_from_command_line(["mediagender", *(sys.argv[1:] or ["serve"])])
