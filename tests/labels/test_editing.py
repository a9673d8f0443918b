"""Edits from the workbench, their undoing, and the versions that they leave alone."""

import random
import secrets
from dataclasses import replace

import pytest
from django.test import Client

from analysis.labels import approving
from analysis.models import AnnotationRow, AnnotationSet, LabelVersion, User
from ml.segments import Label, Segment
from tests.labelling import (
    admin_action,
    approved_set,
    decide,
    form_of,
    make_set,
    send_change,
)
from tests.sounds import TRUTH
from tests.threads import at_once


def state_of(labels):
    labels.refresh_from_db()
    return labels.rows(), labels.span, labels.has_gender, labels.state


def random_change(rng, rows):
    """What one key of the workbench might do."""
    new = AnnotationRow.unlabelled(start := round(rng.uniform(0, 39), 3), start + 1)
    if len(rows) < 2:
        return [], [new]
    row, following = rows[(index := rng.randrange(len(rows) - 1)) : index + 2]
    middle = (row.start + row.end) / 2
    return rng.choice(
        [
            ([row], [row._replace(label=rng.choice(list(Label)).value, pending=False)]),
            ([row], [row._replace(start=rng.uniform(0, row.start))]),
            ([row], [row._replace(end=rng.uniform(row.end, 40))]),
            ([row], [row._replace(end=middle), row._replace(start=middle)]),
            ([row, following], [row._replace(end=max(row.end, following.end))]),
            ([], [new]),
        ]
    )


def test_any_edits_followed_by_as_many_undos_restore_the_set(browser_client, film):
    widened = 0
    for seed in range(8):
        rng = random.Random(seed)
        labels = approved_set(film, [replace(s, label=Label.SPEECH) for s in TRUTH[2:6]])
        original, keys = state_of(labels), []
        for _ in range(rng.randint(1, 12)):
            key = secrets.token_hex(16)
            answer = send_change(
                browser_client, labels, *random_change(rng, labels.rows()), key=key
            )
            keys += [key] * (answer.status_code == 200)
        widened += state_of(labels)[1] != original[1]
        for key in reversed(keys):
            assert send_change(browser_client, labels, undoes=key).status_code == 200
        assert state_of(labels) == original
    assert widened > 2


def test_no_route_changes_an_approved_version(browser_client, film):
    client, rng = browser_client, random.Random(0)
    labels = approved_set(film, [replace(s, start=s.start + 2, end=s.end + 2) for s in TRUTH])
    details = f"/admin/analysis/annotationset/{labels.pk}/change/"

    def some(rows):
        return rng.sample(list(rows.values_list("pk", flat=True)), min(2, rows.count()))

    def change_details(**fields):
        client.post(details, form_of(client.get(details), "annotationset_form") | fields)

    routes = [
        lambda: client.post(labels.get_absolute_url(), {"action": "shift"}),
        lambda: client.post(labels.get_absolute_url(), {"action": "restore"}),
        lambda: send_change(client, labels, *random_change(rng, labels.rows())),
        lambda: admin_action(client, "annotation", "relabel_child", some(labels.annotations)),
        lambda: admin_action(client, "annotation", "delete_selected", some(labels.annotations)),
        lambda: admin_action(client, "edit", "revert", some(labels.edits)[:1]),
        lambda: change_details(span_end=rng.randint(30, 39), times_from="cues"),
        lambda: decide(client, labels, "discard"),
        lambda: decide(client, labels, "withdraw"),
        lambda: decide(client, labels, "approve"),
    ]
    approved = {}
    for route in [*routes, *rng.choices(routes, k=30)]:
        for version in LabelVersion.objects.values():
            assert approved.setdefault(version["id"], version) == version
        route()
    assert list(LabelVersion.objects.values())[: len(approved)] == list(approved.values())
    assert (len(approved) > 1, labels.edits.count() > 15) == (True, True)
    for change in (LabelVersion.objects.first().save, lambda: labels.versions.update(span_end=1)):
        with pytest.raises(TypeError, match="never changes"):
            change()


def test_a_manager_sees_the_changes_before_approving_them(browser_client, film):
    labels, first = approved_set(film, TRUTH), AnnotationRow.of(TRUTH[0])
    send_change(browser_client, labels, [first], [child := first._replace(label="child")])
    assert (
        "was not approved"
        in admin_action(browser_client, "annotationset", "approve", [labels.pk]).text
    )
    page = browser_client.get(labels.get_absolute_url())
    assert page.context["changes"].side_by_side() == [(first.start, [first], [child])]
    send_change(browser_client, labels, [child], [])
    stale = form_of(page, "approval") | {"action": "approve"}
    answer = browser_client.post(f"/labels/{labels.pk}/decide/", stale, follow=True)
    assert "changed since you opened" in answer.text
    for _ in range(2):
        assert "Version 2 is approved" in decide(browser_client, labels, "approve").text
    assert [len(version.rows) for version in labels.versions.all()] == [len(TRUTH), len(TRUTH) - 1]
    assert browser_client.get(f"/labels/{labels.pk}/versions/1.csv").text.count("male") == len(
        TRUTH
    )


def test_a_films_reference_changes_only_on_request(browser_client, film):
    whole, part = approved_set(film, TRUTH), make_set(film, TRUTH[:2])
    page = admin_action(browser_client, "annotationset", "approve", [part.pk])
    assert ("is not the film's reference" in page.text.replace("&#x27;", "'")) is True
    assert AnnotationSet.objects.references().get() == whole
    decide(browser_client, part, "reference")
    assert AnnotationSet.objects.references().get() == part
    decide(browser_client, part, "withdraw")
    assert "until a manager makes one set the reference" in browser_client.get("/evaluation/").text


def test_a_set_with_nothing_labelled_is_not_approved(browser_client, film):
    waiting = make_set(film, [AnnotationRow.unlabelled(s.start, s.end) for s in TRUTH])
    assert "Nothing is labelled yet" in decide(browser_client, waiting, "approve").text


def test_a_change_that_is_sent_again_is_stored_once(browser_client, labels):
    added, key = AnnotationRow.unlabelled(20, 21), secrets.token_hex(16)
    answers = [send_change(browser_client, labels, [], [added], key=key) for _ in range(2)]
    assert ([answer.status_code for answer in answers], labels.rows().count(added)) == (
        [200] * 2,
        1,
    )
    assert send_change(browser_client, labels, [], [added], user=0).status_code == 401


def test_two_people_edit_at_once(labels):
    """Both try to label every row, and each sends everything twice, as after a lost reply."""
    rows, tasks = labels.rows(), []
    for name, label in (("bea", "child"), ("cy", "both")):
        person = User.objects.create_user(name, role=User.Role.ANNOTATOR)
        for client in (Client(), Client()):
            client.force_login(person)
            tasks.append((client, label, person.pk))

    def label_all():
        client, label, person = tasks.pop()
        return label, [
            send_change(
                client, labels, [row], [row._replace(label=label)], key=f"{person:016x}{n:016x}"
            ).status_code
            for n, row in enumerate(rows)
        ]

    answers = at_once(label_all, 4)
    stored = [row.label for row in labels.rows()]
    for label, statuses in answers:
        assert statuses == [200 if label == winner else 409 for winner in stored]
    assert (len(stored), labels.edits.count()) == (len(rows), len(rows) + 1)


def test_two_managers_cannot_give_a_film_two_references(film, user):
    sets = [make_set(film, TRUTH) for _ in range(2)]
    at_once(lambda: approving.approve(sets.pop(), user), 2)
    assert (
        AnnotationSet.objects.approved().count(),
        AnnotationSet.objects.references().count(),
    ) == (2, 1)


def test_a_stale_row_in_the_admin_is_refused(browser_client, labels):
    url = f"/admin/analysis/annotation/{labels.annotations.first().pk}/change/"
    stale, first = form_of(browser_client.get(url), "annotation_form"), labels.rows()[0]
    send_change(browser_client, labels, [first], [first._replace(label="child")])
    refused = send_change(browser_client, labels, [first], [first._replace(label="none")])
    assert (refused.status_code, "by ada" in refused.json()["error"]) == (409, True)
    assert "Someone changed this" in browser_client.post(url, stale | {"label": "none"}).text
    assert labels.rows()[0].segment == Segment(first.start, first.end, Label.CHILD)


@pytest.mark.parametrize(
    "row",
    [
        [2, 1, "male", 1, "", False],
        [1, 2, "robot", 1, "", False],
        [3, 4, "male", 1, "", True],
        [1],
        "x",
    ],
)
def test_nonsense_changes_are_refused(row, browser_client, labels):
    assert send_change(browser_client, labels, [], [row]).status_code == 400
