"""Making, editing and scoring sets of labels, as the pages do."""

import json
import secrets

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.jobs.runner import work_through
from analysis.labels import approving
from analysis.labels.editing import create_set
from analysis.models import AnnotationRow, Job, User
from ml.formats.writers import write_csv


def make_set(movie, segments, span=None, name="Script", **details):
    rows = [s if isinstance(s, AnnotationRow) else AnnotationRow.of(s) for s in segments]
    start, end = span or (rows[0].start, rows[-1].end)
    user = User.objects.earliest("pk")
    return create_set(rows, user, movie=movie, name=name, span_start=start, span_end=end, **details)


def approved_set(movie, segments, span=None, **details):
    labels = make_set(movie, segments, span, **details)
    approving.approve(labels, labels.started_by)
    return labels


def form_of(response, form_id):
    """What a browser would send from the form, if nothing in it were changed."""
    form = BeautifulSoup(response.text, "html.parser").find("form", id=form_id)
    answers = {field["name"]: field.get("value", "") for field in form.select("input[name]")}
    for menu in form.select("select"):
        answers[menu["name"]] = (menu.find("option", selected=True) or menu.option)["value"]
    return answers


def preview(client, url, files):
    if isinstance(files, list):
        files = {"labels.csv": write_csv(files).encode()}
    return client.post(url, {"chosen": [SimpleUploadedFile(*file) for file in files.items()]})


def import_files(client, url, files, **answers):
    form = form_of(preview(client, url, files), "preview")
    return client.post(url, form | answers | {"save": ""}, follow=True)


def send_change(client, labels, before=(), after=(), **fields):
    user = int(client.session["_auth_user_id"])
    change = {"key": secrets.token_hex(16), "user": user, "before": before, "after": after}
    return client.post(
        f"/labels/{labels.pk}/rows/", json.dumps(change | fields), "application/json"
    )


def decide(client, labels, action):
    form = form_of(client.get(labels.get_absolute_url()), "approval")
    return client.post(f"/labels/{labels.pk}/decide/", form | {"action": action}, follow=True)


def admin_action(client, model, action, ids):
    data = {"action": action, "_selected_action": list(ids), "post": "yes"}
    return client.post(f"/admin/analysis/{model}/", data, follow=True)


def scores_page(client, url):
    client.post(url)
    work_through(Job.objects.filter(kind="scoring"), "test")
    return client.get(url)


def cells_of(page, title):
    """The cell of each output under a column's title."""
    return {
        row.output.name + (f" beside {row.output.beside}" if row.output.beside else ""): cell
        for *_, measures, rows in page.context["tables"]
        for row, cells in rows
        for measure, cell in zip(measures, cells, strict=True)
        if measure.title == title
    }
