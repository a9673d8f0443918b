"""Labels in the admin."""

import pytest

from analysis.labels.editing import create_set, swap
from analysis.models import Annotation, AnnotationRow, Edit, Movie, User
from tests.labelling import admin_action, form_of, make_set

ROWS = "/admin/analysis/annotation/"


@pytest.mark.parametrize(
    ("start", "end", "refusal"), [(38, 39, "outside the labelled span"), (36, 50, "after the film")]
)
def test_the_admin_obeys_the_workbenchs_rules(browser_client, labels, start, end, refusal):
    before, row = labels.rows(), {"start": start, "end": end, "label": "male"}
    assert refusal in browser_client.post(ROWS + "add/", row | {"set": labels.pk}).text
    url = f"{ROWS}{labels.annotations.last().pk}/change/"
    assert (
        refusal
        in browser_client.post(url, form_of(browser_client.get(url), "annotation_form") | row).text
    )
    assert labels.rows() == before


def test_a_change_of_span_is_an_edit_like_any_other(browser_client, labels):
    url, span = f"/admin/analysis/annotationset/{labels.pk}/change/", labels.span
    form = form_of(browser_client.get(url), "annotationset_form")
    assert "after the film" in browser_client.post(url, form | {"span_end": 99}).text
    browser_client.post(url, form | {"span_end": 39, "name": "Wider"})
    assert "Someone changed this" in browser_client.post(url, form).text
    labels.refresh_from_db()
    assert (labels.name, labels.span_end) == ("Wider", 39)
    admin_action(browser_client, "edit", "revert", [labels.edits.last().pk])
    labels.refresh_from_db()
    assert labels.span == span


def test_bulk_changes_say_what_they_did_and_are_reverted_once(browser_client, labels):
    ids, original = labels.annotations.values_list("pk", flat=True), labels.rows()
    women = sum(row.label == "female" for row in original)
    admin_action(browser_client, "annotation", "delete_selected", [labels.annotations.first().pk])
    deletion = labels.edits.last().pk
    assert "Changes reverted: 1." in admin_action(browser_client, "edit", "revert", [deletion]).text
    assert "reverted already" in admin_action(browser_client, "edit", "revert", [deletion]).text
    assert labels.rows() == original
    page = admin_action(browser_client, "annotation", "relabel_male", ids)
    assert f"Rows relabelled as male: {women}." in page.text


def test_edits_are_filtered_and_keep_a_deleted_persons_name(browser_client, film, labels):
    other = make_set(Movie.objects.create(title="Other"), labels.rows())
    bea = User.objects.create_user("bea")
    edit = swap(other, other.rows()[:1], [], bea)
    bea.delete()

    def found(**filters):
        return list(browser_client.get("/admin/analysis/edit/", filters).context["cl"].result_list)

    assert found(user_name="bea") == [edit]
    assert found(set__movie__id__exact=film.pk) == list(labels.edits.all())
    assert (len(found(time__year=edit.time.year)), found(time__year=2000)) == (3, [])


def test_a_manager_assigns_films_and_sees_the_progress(browser_client, film):
    bea = User.objects.create_user("bea", role=User.Role.ANNOTATOR)
    other, url = Movie.objects.create(title="Other"), "/admin/analysis/assignment/"
    for count in (2, 0):
        form = {"annotator": bea.pk, "films": [film.pk, other.pk]}
        assert (
            f"assigned to bea: {count}."
            in browser_client.post(url + "add/", form, follow=True).text
        )
    browser_client.force_login(bea)
    browser_client.post(f"/films/{film.pk}/labels/start/")
    labels = film.annotation_sets.get()
    first, *rest = labels.rows()
    swap(labels, [first], [first._replace(label="male", pending=False)], bea)
    page = browser_client.get(url).text
    assert (f"1 of {len(rest) + 1} rows done" in page, "Not started" in page) == (True, True)
    assert browser_client.get(url + "add/").status_code == 403


def test_admin_changes_are_in_the_history_and_can_be_reverted(browser_client, labels):
    original = labels.rows()
    row = {"start": 20, "end": 21, "label": "male", "text": ""}
    browser_client.post("/admin/analysis/annotation/add/", row | {"set": labels.pk})
    url = f"/admin/analysis/annotation/{Annotation.objects.get(start=20).pk}/change/"
    browser_client.post(
        url, browser_client.get(url).context["adminform"].form.initial | {"label": "child"}
    )
    admin_action(browser_client, "annotation", "delete_selected", [labels.annotations.first().pk])
    _, added, changed, deleted = Edit.objects.order_by("pk")
    assert (changed.user.username, changed.summary) == (
        "ada",
        "20.00–21.00 male → 20.00–21.00 child",
    )

    assert (
        "changed meanwhile"
        in admin_action(browser_client, "edit", "revert", [added.pk, deleted.pk]).text
    )
    assert labels.annotations.count() == len(original)
    admin_action(browser_client, "edit", "revert", [added.pk, changed.pk, deleted.pk])
    assert labels.rows() == original
    admin_action(browser_client, "annotationset", "delete_selected", [labels.pk])
    assert not Annotation.objects.exists()


@pytest.mark.parametrize(
    ("word", "rows"), [("FERRY", 3), ("words", 1200), ("zebra", 0), ("harbour", 1200)]
)
def test_the_admin_finds_rare_and_common_words(browser_client, user, word, rows):
    cues = (AnnotationRow(n, n + 1, "male", text="Words" + " ferry" * (n < 3)) for n in range(1200))
    create_set(cues, user, movie=Movie.objects.create(title="The Harbour"), span_end=1200)
    page = browser_client.get("/admin/analysis/annotation/", {"q": word})
    assert page.context["cl"].result_count == rows


def test_the_admin_refuses_an_end_before_its_start(browser_client, labels):
    row = {"set": labels.pk, "start": 5, "end": 4, "label": "male"}
    assert "end after that" in browser_client.post("/admin/analysis/annotation/add/", row).text
