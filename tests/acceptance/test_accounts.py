"""Signing up, in and out; passwords; closing an account."""

import secrets

import pytest

from tests.harness.business import write
from tests.harness.callers import PASSWORD, Caller, sign_up, together
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding

NEW_PASSWORD = "quite another long password"


def sign_in(person, password=PASSWORD, **options):
    again = person.but(cookies=None)
    again.post("/api/auth/signin", {"email": person.email, "password": password}, **options)
    return again


def details(**changes):
    return {"email": f"{secrets.token_hex(6)}@example.com", "password": PASSWORD, "name": "Sam"} | changes


def reset_token(stack, person):
    printed = stack.run("reset-link", person.email)
    assert printed.returncode == 0, printed.stderr
    return printed.stdout.split()[-1].rsplit("/", 1)[-1]


def test_signing_up_signs_in_with_a_cookie_that_scripts_cannot_read(stack):
    person, body = Caller(stack.url), details()
    response = person.send("POST", "/api/auth/signup", body)

    assert response.status_code == 201
    assert response.json() == {"id": response.json()["id"], "email": body["email"], "name": "Sam"}
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert "SameSite=Lax" in response.headers["Set-Cookie"]
    me = person.get("/api/me")
    assert (me["kind"], me["name"], me["workspaces"]) == ("user", "Sam", [])


def test_an_address_is_one_account_however_it_is_typed(stack):
    person = sign_up(stack.url)
    typed = f" {person.email.upper()} "

    Caller(stack.url).post("/api/auth/signup", details(email=typed), expect=409)
    assert sign_in(person.but(email=typed)).get("/api/me")["id"] == person.id


def test_parallel_sign_ups_make_one_account(stack):
    body = details()
    statuses = together(*[lambda: Caller(stack.url).send("POST", "/api/auth/signup", body).status_code] * 3)
    assert sorted(statuses) == [201, 409, 409]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("password", "x" * 14),
        ("password", "x" * 201),
        ("email", "nobody"),
        ("email", "a b@c.d"),
        ("name", " "),
    ],
)
def test_sign_up_names_what_is_wrong(stack, field, value):
    error = Caller(stack.url).post("/api/auth/signup", details(**{field: value}), expect=422)
    assert [problem["field"] for problem in error["fields"]] == [field]


@pytest.mark.parametrize("password", ["x" * 15, "🔑" * 200, "  spaces count too  "], ids=len)
def test_a_password_is_taken_whole(stack, password):
    person = sign_up(stack.url, password=password)
    sign_in(person, password)
    sign_in(person, password[:-1], expect=401)


def test_a_wrong_password_and_an_unknown_address_look_alike(stack):
    errors = [
        Caller(stack.url).post("/api/auth/signin", {"email": email, "password": "wrong"}, expect=401)
        for email in (sign_up(stack.url).email, details()["email"])
    ]
    assert errors[0] == errors[1]


def test_signing_out_ends_that_sign_in_only(stack):
    laptop = sign_up(stack.url)
    phone, copied = sign_in(laptop), laptop.but()

    laptop.post("/api/auth/signout", expect=204)

    copied.get("/api/me", expect=401)
    phone.get("/api/me")


def test_changing_the_password_ends_the_other_sign_ins(stack):
    laptop = sign_up(stack.url).new_business()
    phone, key = sign_in(laptop), laptop.key()

    laptop.post("/api/auth/password", {"current": "not it", "new": NEW_PASSWORD}, expect=403)
    laptop.post("/api/auth/password", {"current": PASSWORD, "new": "short"}, expect=422)
    phone.get("/api/me")
    laptop.post("/api/auth/password", {"current": PASSWORD, "new": NEW_PASSWORD}, expect=204)

    phone.get("/api/me", expect=401)
    laptop.get("/api/me")
    key.get("/api/me")
    sign_in(laptop, expect=401)
    sign_in(laptop, NEW_PASSWORD)


def test_a_reset_link_works_once_and_ends_the_other_sign_ins(stack):
    person, browser = sign_up(stack.url), Caller(stack.url)
    token = reset_token(stack, person)

    browser.post("/api/auth/reset", {"token": token, "new": "short"}, expect=422)
    browser.post("/api/auth/reset", {"token": token, "new": NEW_PASSWORD})

    assert browser.get("/api/me")["id"] == person.id
    person.get("/api/me", expect=401)
    Caller(stack.url).post("/api/auth/reset", {"token": token, "new": PASSWORD}, expect=401)
    sign_in(person, expect=401)
    sign_in(person, NEW_PASSWORD)


def test_changing_the_password_cancels_a_reset_link(stack):
    person = sign_up(stack.url)
    token = reset_token(stack, person)
    Caller(stack.url, token=token).get("/api/me", expect=401)

    person.post("/api/auth/password", {"current": PASSWORD, "new": NEW_PASSWORD})

    Caller(stack.url).post("/api/auth/reset", {"token": token, "new": PASSWORD}, expect=401)


def test_closing_needs_the_password_and_the_word(stack):
    person = sign_up(stack.url)
    person.post("/api/me/close", {"password": "not it", "confirm": "DELETE"}, expect=403)
    person.post("/api/me/close", {"password": PASSWORD, "confirm": "yes"}, expect=422)
    assert person.get("/api/me")["id"] == person.id


def test_closing_deletes_the_businesses_that_nobody_else_owns(stack):
    alone = sign_up(stack.url).new_business("Alone")
    shared = alone.new_business("Shared")
    admin, key, partner, copied = alone.invite("admin"), alone.key(), shared.invite("owner"), alone.but()

    alone.post("/api/me/close", {"password": PASSWORD, "confirm": "DELETE"}, expect=204)

    copied.get("/api/me", expect=401)
    sign_in(alone, expect=401)
    key.get("/api/business", expect=401)
    assert admin.get("/api/me")["workspaces"] == []
    assert [member["id"] for member in partner.get("/api/members")["members"]] == [partner.id]
    assert sign_up(stack.url, email=alone.email).get("/api/me")["workspaces"] == []


def test_closing_leaves_nothing_of_the_person_or_their_business_in_any_service(stack):
    word = f"zebrafinch{secrets.token_hex(3)}"
    leaver = sign_up(stack.url, name=word).new_business(word, facts=True)
    write(leaver, what=word)
    leaver.add(f"We are called {word}.")
    leaver.events("fact.add")
    assert {"business-memory.versions", "fact-memory.facts"} < tables_holding(stack, word)

    leaver.post("/api/me/close", {"password": PASSWORD, "confirm": "DELETE"})

    wait_until(lambda: not tables_holding(stack, word, leaver.email, leaver.id), "the deletions", 60)


def test_elsewhere_a_closed_account_shows_as_a_former_member(stack):
    leaver = sign_up(stack.url, name="Quentin Leaver").new_business(facts=True)
    partner, key, agent = leaver.invite("owner"), leaver.key(), leaver.agent()
    invite = leaver.post("/api/invites", {"role": "owner"})
    write(leaver, what="A cafe")

    leaver.post("/api/me/close", {"password": PASSWORD, "confirm": "DELETE"})

    shown = [
        partner.key().get("/api/business")["writtenBy"],
        partner.get("/api/business?view=history")["versions"][0]["writtenBy"],
        partner.get("/api/memory")["turnedOnBy"],
        partner.events("business.update")[0]["actor"],
    ]
    assert {who["name"] for who in shown} == {"Former member"}
    key.get("/api/me", expect=401)
    agent.get("/api/me", expect=401)
    Caller(stack.url).post("/api/invites/preview", {"token": invite["token"]}, expect=404)


def test_two_owners_closing_at_once_leave_no_business_without_one(stack):
    first = sign_up(stack.url).new_business()
    second, key = first.invite("owner"), first.key()
    closing = {"password": PASSWORD, "confirm": "DELETE"}

    together(lambda: first.post("/api/me/close", closing), lambda: second.post("/api/me/close", closing))

    key.get("/api/business", expect=401)
