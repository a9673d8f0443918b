"""A mistake leads to a page that says what happened."""


def test_a_button_pressed_after_the_sign_in_ended_leads_back_to_its_page(client, user):
    answer = client.post("/bulk/", headers={"Referer": "http://testserver/?q=ferry"}, follow=True)
    assert "You had been signed out" in answer.text
    form = {"username": "ada", "password": "a long password", "next": answer.context["next"]}
    assert client.post("/login/", form).url == "/?q=ferry"


def test_opening_a_buttons_address_gives_a_page(browser_client):
    answer = browser_client.get("/bulk/")
    assert (answer.status_code, "belongs to a button" in answer.text) == (405, True)
