"""Nobody is shown a link or a form that would refuse them."""

import re
from collections import deque
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup
from django.db import transaction
from django.urls import resolve

from analysis.films.removal import remove_media
from analysis.models import AllowedFolder, Job, Movie, User
from analysis.operations.backups import restore
from analysis.results.jobs import start_analysis
from tests.release.stored import unpack
from tests.support.running_site import Site

LEAVES_THE_CRAWL = re.compile(r"/static/|/logout/$")
PAGES_OF_A_KIND = 2


def controls(page, address):
    """Each one's method, address and fields."""
    for link in page.select("a[href]:not([href^='#'])"):
        yield "GET", urljoin(address, link["href"]), {}
    for method in ("get", "post"):
        for element in page.select(f"[hx-{method}]"):
            yield method.upper(), urljoin(address, element[f"hx-{method}"]), {}
    for form in page.select("form:not([method=dialog])"):
        fields = {f["name"]: f.get("value", "") for f in form.select("input[name]")}
        for number, select in enumerate(form.select("select[name]")):  # a different one in each
            if options := [o["value"] for o in select.select("option[value]") if o["value"]]:
                fields[select["name"]] = options[number % len(options)]
        for button in form.select("button, input[type=submit]"):
            action = button.get("formaction") or form.get("action") or address
            own = {button["name"]: button.get("value", "")} if button.get("name") else {}
            yield form.get("method", "get").upper(), urljoin(address, action), fields | own


def is_a_page(response):
    return not response.streaming and "html" in response["Content-Type"]


def crawl(client, starts):
    """Returns how many controls were tried, and those that were refused, with their page."""
    waiting = deque(("GET", start, {}, "") for start in starts)
    seen, tried, refused = {}, 0, set()
    while waiting:
        method, address, fields, found_on = waiting.popleft()
        parts = urlsplit(address)
        if parts.netloc or parts.scheme or LEAVES_THE_CRAWL.search(parts.path):
            continue
        same_kind = seen.setdefault((method, resolve(parts.path).view_name, *fields), set())
        if parts.path in same_kind or (found_on and len(same_kind) >= PAGES_OF_A_KIND):
            continue
        same_kind.add(parts.path)
        tried += 1
        if method == "GET":
            response = client.get(address, fields, follow=True)
        else:
            with transaction.atomic():  # so that later pages are still there
                response = client.post(address, fields)
                transaction.set_rollback(True)
            if response.status_code == 302:
                waiting.append(("GET", urljoin(address, response.url), {}, f"after {address}"))
        if response.status_code in (403, 405):
            refused.add((found_on, method, address))
        elif response.status_code == 200 and is_a_page(response):
            here = response.request["PATH_INFO"]
            page = BeautifulSoup(response.content, "html.parser")
            waiting.extend((*control, here) for control in controls(page, here))
    return tried, refused


def assert_nobody_is_refused(client, starts, at_least):
    refused = []
    for role in User.Role:
        client.force_login(User.objects.create_user(role.name, role=role))
        tried, own = crawl(client, starts)
        assert tried >= at_least
        refused += [f"{role.name} on {page}: {method} {to}" for page, method, to in sorted(own)]
    assert not refused, "\n".join(refused)


def test_in_an_empty_installation(client, user):
    assert_nobody_is_refused(client, ["/"], at_least=12)


def test_in_a_whole_study_with_gaps_and_failures(client, transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    unpack("0.1.0", tmp_path)
    old = Site(tmp_path)
    old.run("migrate")
    old.run("backup", "upgraded.zip")
    restore(tmp_path / "upgraded.zip")
    AllowedFolder.objects.create(path=tmp_path)
    *_, without_media, failed, waiting = Movie.objects.exclude(result=None).order_by("pk")
    remove_media(without_media)
    start_analysis(failed)
    Job.objects.active().end("failed", error="The file is damaged.")
    start_analysis(waiting)
    films = [Movie.objects.order_by("pk")[0], without_media, failed, waiting]
    films.append(Movie.objects.create(title="Only in a spreadsheet"))
    tabs = ("", "labels/", "evaluation/", "systems/")
    starts = ["/", *(film.get_absolute_url() + tab for film in films for tab in tabs)]
    assert_nobody_is_refused(client, starts, at_least=50)
