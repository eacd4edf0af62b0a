"""Which language a person's pages and mail are in, and that programs still get English."""

import re
import secrets

import pytest

from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.pages import Shown
from tests.harness.receivers import token_in


def language_of(page):
    return re.search(r'<html lang="(\w+)"', page.response.text)[1]


def choose(person, code):
    page = Shown(person, "/language?next=/account/profile").submit("choose", {"language": code})
    # Caller keeps a cookie that the server has deleted, which a browser would not.
    if not code:
        person.cookies.pop("shoplore_language", None)
    return page.follow()


@pytest.mark.parametrize(
    ("asked", "shown", "words"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de", "Anmelden"),
        ("es-MX", "es", "Iniciar sesión"),
        ("fr-CA", "fr", "Se connecter"),
        ("it", "it", "Accedi"),
        ("nl-BE", "nl", "Inloggen"),
        ("pt-PT", "pt", "Entrar"),
        ("ja", "en", "Sign in"),
    ],
)
def test_the_pages_follow_the_browser(reaching, asked, shown, words):
    page = Shown(Caller(reaching.url, language=asked), "/signin")
    assert language_of(page) == shown
    assert words in page.text


def test_a_choice_follows_the_person_to_another_browser(owner):
    owner = owner.but(language="de")
    assert language_of(choose(owner, "it")) == "it"

    elsewhere = Caller(owner.url, language="fr", workspace=owner.workspace)
    assert language_of(Shown(elsewhere, "/signin")) == "fr"
    elsewhere.post("/api/auth/signin", {"email": owner.email, "password": PASSWORD})
    assert language_of(Shown(elsewhere, "business")) == "it"
    assert language_of(Shown(elsewhere, f"/w/{secrets.token_hex(16)}/business")) == "it"

    assert language_of(choose(owner, "")) == "de"
    assert language_of(Shown(elsewhere, "business")) == "fr"


def test_a_visitor_can_choose_before_signing_in(reaching):
    visitor = Caller(reaching.url, language="en-US")
    link = next(each["href"] for each in Shown(visitor, "/forgot").links if "/language" in each["href"])
    back = Shown(visitor, link).submit("choose", {"language": "nl"}).follow()
    assert (back.path, language_of(back)) == ("/forgot", "nl")


def test_a_new_business_is_offered_the_chosen_language(owner):
    owner = owner.but(language="en-GB")
    choose(owner, "it")
    form = Shown(owner, "/new").form("create")
    assert (form["language"], form["country"]) == ("it", "GB")


def test_choosing_leads_only_to_our_own_pages(reaching):
    page = Shown(Caller(reaching.url), "/language?next=//example.com/")
    assert page.submit("choose", {"language": "de"}).location == "/"


def test_a_back_ends_refusal_is_translated_on_a_page_and_not_over_rest(owner):
    owner.post("/api/memory/on", {"agree": True})
    owner = owner.but(language="de")
    choose(owner, "de")
    missing = secrets.token_hex(16)

    page = Shown(owner, f"documents/{missing}")
    assert page.status == 404
    assert not re.search(r"\b(is|no|such|there)\b", page.text)
    assert owner.get(f"/api/documents/{missing}", expect=404) == {
        "code": "not_found",
        "message": "There is no such document.",
        "fields": [],
    }
    assert owner.get("/api/memory")["consent"][0].startswith("Shoplore will keep")


def test_the_first_mail_is_in_the_language_of_the_sign_up_page(reaching, mail):
    address = f"{secrets.token_hex(6)}@example.com"
    form = {"name": "Giulia", "email": address, "password": PASSWORD}
    Shown(Caller(reaching.url, language="it-IT"), "/signup").submit("sign_up", form)

    message = mail.wait_for(address, "Shoplore")
    assert "indirizzo" in message["Subject"]
    Caller(reaching.url).post("/api/auth/verify", {"token": token_in(message)}, expect=204)


def test_an_invite_is_in_the_readers_language_or_else_the_inviters(reaching, mail, owner):
    stranger, known = f"{secrets.token_hex(6)}@example.com", sign_up(reaching.url)
    Shown(owner.but(language="de"), "business")
    choose(known, "fr")
    for address in (stranger, known.email):
        owner.post("/api/invites", {"role": "viewer", "email": address})

    assert "eingeladen" in mail.wait_for(stranger, "Juniper Cafe")["Subject"]
    assert "invit" in (french := mail.wait_for(known.email, "Juniper Cafe")["Subject"])
    assert "invited" not in french


def test_an_owner_who_reads_german_is_told_that_the_business_has_no_language(owner):
    owner.post("/api/memory/on", {"agree": True})
    assert "no language set" not in Shown(owner, "memory").text
    choose(owner, "de")
    for path in ("memory", "business/preview"):
        assert "keine Sprache festgelegt" in Shown(owner, path).text

    owner.call("PATCH", "/api/workspace", {"language": "de"})
    assert "keine Sprache festgelegt" not in Shown(owner, "memory").text
