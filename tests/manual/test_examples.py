"""Runs the manual's commands and examples, as they stand in its Markdown."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from html import unescape

import pytest
from django.apps import apps
from django.core.management import ManagementUtility, call_command, get_commands
from django.urls import resolve

from analysis.models import Collection
from mediagender import environment
from mediagender.data_folder import ROOT
from tests.manual import reading
from tests.manual.reading import DOCS, PAGES
from tests.sounds import TRUE_SHARE
from tests.support.running_site import PASSWORD, Site

# How each command begins, and why it is not run here. Its arguments are still checked.
NOT_RUN = {
    "./run benchmark": "It takes minutes to hours, and needs the corpus.",
    "./run train": "It takes an hour or so, and needs the corpus.",
    "./run move_to_bucket": "It needs an S3 store. test_bucket.py has one, and runs it.",
    "./run test": "It is this test run.",
    ".ci/run": "It includes this test run.",
    ".venv/bin/python -m tests.manual.pictures": "test_first_report.py takes them elsewhere.",
    ".venv/bin/python -m tests.release": "It would replace what a released version stored.",
    "docker compose": "It needs Docker, and would build an image.",
    "git": "It would change the checkout, or needs its whole history.",
    "pip": "It downloads gigabytes. test_install.py installs the wheel by itself.",
}
COMMANDS = sorted({command for page in PAGES for command in reading.commands(page)})


def is_run(command):
    return not command.startswith(tuple(NOT_RUN))


def keeps_running(command):
    return re.fullmatch(r"\./run( (serve|worker)\b(?!.*--help).*)?", command)


def arguments_of(command):
    """Those after the program, and without a file that takes the output."""
    return shlex.split(command.partition(" > ")[0])[1:]


def parse(name, *arguments):
    parser = ManagementUtility().fetch_command(name).create_parser("./run", name)
    return parser.parse_args(arguments)


@pytest.fixture
def examples(tmp_path, monkeypatch):
    reading.write_examples(tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(examples, user, settings, tmp_path, monkeypatch):
    """As the terminal would. Our own commands share this process, which saves their start."""
    monkeypatch.setattr("getpass.getpass", lambda prompt: PASSWORD)

    def run(command):
        if not command.startswith(("./run ", "mediagender ")):
            subprocess.run(["bash", "-euc", command], check=True)
            return
        name, *arguments = arguments_of(command)
        if name == "restore":  # only into an empty installation
            call_command("flush", interactive=False)
            settings.MEDIA_ROOT = tmp_path / "restored"
        if "--help" in arguments:
            with pytest.raises(SystemExit, match=r"^0$"):
                parse(name, *arguments)
        else:
            call_command(name, *arguments)

    return run


def commands_that_end(page):
    return [own for own in reading.commands(page) if is_run(own) and not keeps_running(own)]


@pytest.mark.parametrize(
    "page_file", [*filter(commands_that_end, PAGES)], ids=lambda page: page.stem
)
def test_a_pages_commands_work_one_after_another(page_file, run):
    for command in commands_that_end(page_file):
        print("$", command)
        run(command)


@pytest.mark.parametrize("command", [*filter(keeps_running, COMMANDS)])
def test_a_command_that_keeps_running_starts_and_stops(command, shared_services, tmp_path):
    site, arguments = Site(tmp_path, **shared_services), arguments_of(command)
    if arguments[:1] == ["worker"]:
        site.command = [sys.executable, "-m", "mediagender"]
    site.command += [word for word in arguments if word != "serve"]
    assert site.start().stop() == 0


@pytest.mark.parametrize("command", [command for command in COMMANDS if not is_run(command)])
def test_a_command_that_is_not_run_has_arguments_that_exist(command, monkeypatch):
    monkeypatch.delenv("MEDIAGENDER_CORPUS", raising=False)
    program, *arguments = shlex.split(command)
    if "mediagender" in arguments[:-1]:  # inside a container
        parse(*arguments[arguments.index("mediagender") + 1 :])
    elif program == "./run" and arguments[0] in get_commands() and arguments[0] != "test":
        monkeypatch.setenv("MEDIAGENDER_CORPUS", "corpus")
        parse(*arguments)
    elif program == "pip":  # it reads the options before --help, and refuses an unknown one
        subprocess.run([sys.executable, "-m", "pip", *arguments, "--help"], check=True)
    elif program == "docker":
        if not shutil.which("docker-compose"):
            pytest.skip("Docker Compose is not installed")
        subprocess.run(["docker-compose", arguments[1], "--help", *arguments[2:]], check=True)
    else:
        assert shutil.which(program) or os.access(ROOT / program, os.X_OK)


def test_each_reason_not_to_run_a_command_is_needed():
    assert [start for start in NOT_RUN if not any(c.startswith(start) for c in COMMANDS)] == []


def programs_in(language):
    return [text for page in PAGES for own, text in reading.programs(page) if own == language]


def test_every_block_is_in_a_language_that_is_tested_here():
    languages = {language for page in PAGES for language, _ in reading.programs(page)}
    assert languages == {"python", "r", "ini", "text"}  # the last is for drawings


def test_the_example_of_a_buckets_address_is_understood():
    (setting,) = programs_in("ini")
    name, _, value = setting.strip().partition("=")
    assert name == "MEDIAGENDER_BUCKET"
    assert environment.bucket(value)


def test_each_program_prints_the_films_share(examples, site):
    """Those in R read the film that those in Python have added."""
    token = site.script().headers["Authorization"].removeprefix("Bearer ")
    for language, interpreter in (("python", sys.executable), ("r", "Rscript")):
        if not shutil.which(interpreter):
            pytest.skip(f"{interpreter} is not installed")
        for program in programs_in(language):
            printed = subprocess.check_output(
                [interpreter, "-"],
                input=program,
                text=True,
                env=os.environ | {"SITE": site.url, "TOKEN": token},
            )
            share = float(re.search(r"0\.\d+", printed)[0])
            assert share == pytest.approx(TRUE_SHARE, abs=0.03)


def test_each_example_of_a_filter_is_understood(run, browser_client):
    run("./run ingest films --sheet films.csv")
    Collection.objects.create(name="Shortlist")
    for queries, _ in reading.table(DOCS / "explore.md", "Example")[1:]:
        for query in queries.split(", "):
            assert browser_client.get(f"/exports/films.csv?{query}").status_code == 200, query


def test_each_address_of_the_api_exists():
    addresses = [
        address
        for request, _ in reading.table(DOCS / "api.md", "Request")[1:]
        for address in re.findall(r"/[\w/.-]+", request)
    ]
    assert addresses
    for address in addresses:
        assert resolve(address.replace("ID", "1").replace("VIEW", "groups"))


def test_each_button_and_page_that_the_manual_names_is_on_the_site():
    """Such a name is in bold, begins with a capital, and is no sentence."""
    sources = [*ROOT.glob("templates/**/*.html"), *ROOT.glob("analysis/**/*.py")]
    texts = [path.read_text(encoding="utf-8") for path in sources]
    texts += [str(model._meta.verbose_name_plural) for model in apps.get_models()]  # in the admin
    words = unescape("\n".join(texts)).casefold()
    unknown = [
        (page.name, name)
        for page in PAGES
        for bold in re.findall(r"\*\*(.+?)\*\*", " ".join(page.read_text("utf-8").split()))
        if bold[0].isupper() and not bold.endswith(".")
        for name in bold.rstrip("…").split(" → ")
        if name.casefold() not in words
    ]
    assert unknown == []
