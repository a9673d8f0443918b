import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.hashers import make_password
from django.test import Client

from analysis.models import Token, User

NEW = {"new_password1": "another long one", "new_password2": "another long one"}
ADMINISTRATOR = User.Role.ADMINISTRATOR


def link_on(response):
    return BeautifulSoup(response.content, "html.parser").select_one("#link").text


def choose_password(link):
    """Returns the browser of whoever followed the link, or None if it led to no form."""
    client = Client()
    page = client.get(link, follow=True)
    if "no longer works" in page.text:
        return None
    assert client.post(page.redirect_chain[-1][0], NEW).url == "/"
    return client


def api_status(secret):
    return Client().get("/api/films", headers={"Authorization": f"Bearer {secret}"}).status_code


@pytest.fixture
def bea(user):
    return User.objects.create_user("bea", password="a long password")


def test_an_invitation_works_once_and_gives_the_role(browser_client):
    link = link_on(browser_client.post("/people/", {"username": "bea", "role": 3}, follow=True))
    assert choose_password(link).get("/add/").status_code == 200
    assert choose_password(link) is None
    again = browser_client.post("/people/", {"username": "Bea", "role": 1})
    assert "Someone has that name already" in again.text


def test_a_link_ends_after_a_week_or_with_the_account(browser_client, settings):
    link = link_on(browser_client.post("/people/", {"username": "bea", "role": 1}, follow=True))
    week, settings.PASSWORD_RESET_TIMEOUT = settings.PASSWORD_RESET_TIMEOUT, -1
    assert (week, choose_password(link)) == (7 * 24 * 3600, None)
    settings.PASSWORD_RESET_TIMEOUT = week
    User.objects.filter(username="bea").update(is_active=False)
    assert choose_password(link) is None


def test_a_reset_ends_sessions_tokens_earlier_links_and_a_lockout(browser_client, bea):
    own, secret = Client(), Token.issue(bea, "script")
    own.force_login(bea, "django.contrib.auth.backends.ModelBackend")
    for _ in range(8):
        Client().post("/login/", {"username": "bea", "password": "forgotten"})
    first, second = (
        link_on(browser_client.post(bea.get_absolute_url(), {"action": "reset"}, follow=True))
        for _ in range(2)
    )
    assert (own.get("/").status_code, api_status(secret)) == (302, 401)
    assert choose_password(first) is None
    assert choose_password(second)
    signing_in = Client().post("/login/", {"username": "bea", "password": NEW["new_password1"]})
    assert signing_in.status_code == 302


def test_a_new_password_ends_tokens_but_a_stronger_hash_does_not(client, bea, settings):
    secret = Token.issue(bea, "script")
    old = bea.password = make_password("a long password", salt="short")
    bea.save()
    client.post("/login/", {"username": "bea", "password": "a long password"})
    assert (User.objects.get(pk=bea.pk).password != old, api_status(secret)) == (True, 200)
    client.post("/password/", NEW | {"old_password": "a long password"})
    assert api_status(secret) == 401


def test_the_administrator_sees_when_a_token_was_used_and_revokes_it(browser_client, bea):
    secret, page = Token.issue(bea, "script"), bea.get_absolute_url()
    assert "No use recorded" in browser_client.get(page).text
    assert api_status(secret) == 200
    assert "Last used on" in browser_client.get(page).text
    browser_client.post("/tokens/", {"revoke": bea.tokens.get().pk})  # which is for one's own
    assert api_status(secret) == 200
    browser_client.post(page, {"revoke": bea.tokens.get().pk})
    assert api_status(secret) == 401


@pytest.mark.parametrize(
    "change",
    [
        {"action": "save", "username": "ada", "role": 3, "is_active": "on"},
        {"action": "save", "username": "ada", "role": 4},
        {"action": "delete"},
    ],
)
def test_the_only_administrator_stays(browser_client, user, change):
    invited = User.objects.create_user("bea", role=ADMINISTRATOR)  # who cannot sign in yet
    page = browser_client.post(user.get_absolute_url(), change, follow=True)
    assert "no administrator who can sign in" in page.text
    assert User.objects.get(pk=user.pk).has_role(ADMINISTRATOR)

    invited.set_password("a long password")
    invited.save()
    assert browser_client.post(user.get_absolute_url(), change, follow=True).status_code == 200
    assert list(User.objects.filter(role=ADMINISTRATOR, is_active=True)) == [invited]


def test_the_administrator_is_listed_as_one(browser_client):
    assert "<span>Administrator</span>" in browser_client.get("/people/").text
