"""Every action is safe to repeat, and safe from a stale page."""

import re
from collections import deque
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import get_resolver, resolve

from analysis.models import Job, Movie, Token, TrainedSystem, User
from tests.accounts.test_access import all_paths
from tests.threads import at_once

SUBTITLES = b"1\n00:00:01,000 --> 00:00:03,000\nHello there\n"
LABELS = b"start,end,label\n1,3,female\n4,6,male\n"
SHEET = b"Title,Year,Country\nHeat,1995,US\n"
SIGNS_OUT = re.compile(r"^/(admin/)?(logout|login|password|setup)|^/static/|^/api/docs")
DESTROYS = re.compile(r"delete|remove|discard|revoke|cancel|reset")
WRITES = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!django_session|analysis_action)')


class Form(NamedTuple):
    address: str
    fields: dict
    files: list
    button: tuple

    @property
    def kind(self):
        action = self.fields.get("action")
        view = resolve(urlsplit(self.address).path).view_name
        return (
            view,
            self.button[:1] if self.button[-1].isdecimal() else self.button,
            action,
            *self.files,
            "confirmed" in self.fields,
        )

    def send(self, client, **changed):
        content = (
            SUBTITLES
            if "subtitle" in self.address
            else SHEET
            if "intake" in self.address
            else LABELS
        )
        name = "a.srt" if content is SUBTITLES else "a.csv"
        files = {field: SimpleUploadedFile(name, content) for field in self.files}
        pressed = dict([self.button]) if self.button[0] else {}
        return client.post(self.address, self.fields | files | pressed | changed)


def forms_of(response, address):
    """As a user would send them, with a word in each empty field that needs one."""
    page = BeautifulSoup(response.content, "html.parser")
    for form in page.select("form[method=post i]"):
        fields, files, menus = {}, [], []
        outside = page.select(f"[form='{form.get('id')}']")
        for field in [*form.select("input[name], textarea[name], select[name]"), *outside]:
            name, kind = field.get("name"), field.get("type")
            if kind == "file":
                files.append(name)
            elif field.name == "select":
                options = [option["value"] for option in field.select("option[value]")]
                chosen = [option["value"] for option in field.select("option[selected]")]
                fields[name] = (
                    chosen if field.has_attr("multiple") else (chosen or options or [""])[0]
                )
                menus += [option for option in options if option and name == "action"]
            elif kind in ("checkbox", "radio"):
                if field.has_attr("checked") or name in ("chosen", "_selected_action"):
                    fields[name] = field.get("value", "on")
            elif kind != "submit" and field.name != "button":
                value = field.get("value", field.text.strip())
                fields[name] = value or (
                    "Walked" if field.has_attr("required") or name == "name" else ""
                )
        for button in form.select("button:not([type=button]), input[type=submit]"):
            to = urljoin(address, button.get("formaction") or form.get("action") or address)
            pressed = button.get("name", ""), button.get("value", "")
            for action in [{"action": option} for option in menus] or [{}]:
                yield Form(to, fields | action, files, pressed)


def is_a_page(response):
    return (
        response.status_code == 200
        and not response.streaming
        and "html" in response["Content-Type"]
    )


def twice_at_once(form, user):
    """Each request's response, and whether it changed anything."""
    clients = [Client(), Client()]
    for client in clients:
        client.force_login(user)

    def send():
        changed = []

        def note(execute, sql, parameters, many, context):
            outcome = execute(sql, parameters, many, context)
            changed.append(WRITES.match(sql) and (sql[0] == "I" or context["cursor"].rowcount))
            return outcome

        with connection.execute_wrapper(note):
            return form.send(clients.pop()), any(changed)

    return at_once(send, 2)


def test_every_action_twice_at_once_and_from_a_stale_page(browser_client, user, film, run_jobs):
    TrainedSystem.objects.create(name="Ours", model_hash="trained")
    User.objects.create_user("bea")
    pages, forms, last = deque(["/"]), deque(), deque()
    opened, sent, acted = set(), {}, set()

    def take_in(response, address):
        if response.status_code == 302:
            pages.append(urljoin(address, response.url))
            opened.discard(resolve(urlsplit(pages[-1]).path).view_name)
        elif is_a_page(response):
            links = BeautifulSoup(response.content, "html.parser").select("a[href^='/']")
            pages.extend(link["href"] for link in links)
            for form in forms_of(response, address):
                (last if DESTROYS.search(str(form.kind)) else forms).append(form)

    while pages or forms or last:
        if pages:
            address = pages.popleft()
            path = urlsplit(address).path
            if not SIGNS_OUT.search(path) and (view := resolve(path).view_name) not in opened:
                opened.add(view)
                take_in(browser_client.get(address), address)
            continue
        form = (forms or last).popleft()
        if form.kind in sent or SIGNS_OUT.search(form.address):
            continue
        sent[form.kind] = form
        (first, first_acted), (second, second_acted) = twice_at_once(form, user)
        assert first_acted + second_acted <= 1, form
        assert (first.status_code, first.get("Location")) == (
            second.status_code,
            second.get("Location"),
        ), form
        if first_acted or second_acted:
            acted.add(form.kind[0])
        elif is_a_page(first) and "Someone changed this" in first.text:
            sent[(*form.kind, "stale")] = sent.pop(form.kind)  # so it is saved again
        Job.objects.filter(queue="analyses").cancel()  # which only take time here
        run_jobs()
        take_in(first, form.address)

    assert {"tokens", "subtitle-add", "labels-import", "film-check", "film-edit", "bulk"} <= acted
    Movie.objects.all().delete()
    for form in sent.values():
        assert form.send(browser_client, csrfmiddlewaretoken="of an older page").status_code < 500
    for path in all_paths(get_resolver().url_patterns):
        if not SIGNS_OUT.search(path):
            answers = twice_at_once(Form(path, {"csrfmiddlewaretoken": path}, [], ("", "")), user)
            assert all(response.status_code < 500 for response, _ in answers), path
            assert sum(changed for _, changed in answers) <= 1, path


def form_at(client, address):
    return next(
        form for form in forms_of(client.get(address), address) if "opened_with" in form.fields
    )


def test_a_stale_form_shows_both_versions_and_keeps_what_was_typed(browser_client, film):
    address = f"/films/{film.pk}/edit/"
    stale, other = form_at(browser_client, address), form_at(browser_client, address)
    other.send(browser_client, year=1999, notes="Theirs")
    refused = stale.send(browser_client, title="Mine", notes="My notes")
    assert "This is now “Theirs”" in refused.text
    assert "This was empty, and is now “1999”" in refused.text
    assert Movie.objects.values_list("title", "notes").get() == (film.title, "Theirs")

    next(form for form in forms_of(refused, address) if "opened_with" in form.fields).send(
        browser_client
    )
    assert Movie.objects.values_list("title", "year", "notes").get() == ("Mine", 1999, "My notes")


def test_stale_tracks_spans_and_admin_forms_are_refused(browser_client, film, run_jobs):
    for address, change in (
        (f"/films/{film.pk}/tracks/", {"alpha": "0.9"}),
        (f"/films/{film.pk}/exclude/", {"spans": "0:00 - 0:05"}),
        (f"/admin/analysis/movie/{film.pk}/change/", {"notes": "Theirs"}),
    ):
        stale, other = form_at(browser_client, address), form_at(browser_client, address)
        assert other.send(browser_client, **change).status_code == 302
        run_jobs()
        assert "Someone changed this" in stale.send(browser_client).text


def test_reloading_the_tokens_page_makes_no_other_token(browser_client):
    form = {"name": "script", "csrfmiddlewaretoken": "one page's"}
    assert browser_client.post("/tokens/", form, follow=True).context["secret"]
    assert not browser_client.post("/tokens/", form, follow=True).context["secret"]
    assert Token.objects.count() == 1


def test_removing_subtitles_asks_first(browser_client, film):
    address = film.subtitles.create(name="a.srt").get_absolute_url()
    question = browser_client.post(address, {"action": "remove"})
    assert film.subtitles.exists()
    next(forms_of(question, address)).send(browser_client)
    assert not film.subtitles.exists()
