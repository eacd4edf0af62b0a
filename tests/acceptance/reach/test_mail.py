"""Invites, verification, forgotten passwords and a person's details, through a real mail server."""

import secrets

import pytest

from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.pages import Shown
from tests.harness.receivers import link_in, token_in
from tests.harness.servers import query
from tests.harness.sites import Site
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding

NEW_PASSWORD = "another long enough password"


def new_address():
    return f"{secrets.token_hex(6)}@example.com"


def verify(mail, person, address=None):
    token = token_in(mail.wait_for(address or person.email, "Verify"))
    Caller(person.url).post("/api/auth/verify", {"token": token}, expect=204)


def settle(stack, *addresses):
    """Waits until all that is queued for these addresses has been sent or dropped."""
    queued = "SELECT 1 FROM mail_queue WHERE recipient = ANY ($1)"
    wait_until(lambda: not query(stack.database_url("gateway"), queued, addresses), "the queue to empty", 90)


@pytest.fixture
def verified(mail, owner):
    verify(mail, owner)
    return owner


def test_signing_up_sends_a_link_that_verifies_once(reaching, mail, owner):
    message = mail.wait_for(owner.email, "Verify")
    assert str(message["From"]) == "Juniper’s Shoplore <shoplore@example.com>"
    assert tables_holding(reaching, token_in(message)) == set()

    page = Shown(Caller(owner.url), link_in(message))
    assert not owner.get("/api/me/account")["emailVerified"]
    assert "Your address is verified" in page.submit("verify_email").follow().text

    assert owner.get("/api/me/account")["emailVerified"]
    owner.post("/api/auth/verify", {"token": token_in(message)}, expect=401)
    owner.post("/api/me/verification", expect=409)


def test_an_emailed_invite_works_once_and_proves_the_address(reaching, mail, owner):
    address = new_address()
    invite = owner.post("/api/invites", {"role": "admin", "email": address.upper()})
    message = mail.wait_for(address, "Robin Owner invited you to Juniper Cafe")
    assert (invite["emailed"], owner.get("/api/invites")["invites"][0]["email"]) == (True, address)
    assert tables_holding(reaching, token_in(message), invite["token"]) == set()

    joined = sign_up(owner.url, email=address, invite=token_in(message))

    assert joined.get("/api/me")["workspaces"][0]["role"] == "admin"
    assert joined.get("/api/me/account")["emailVerified"]
    joined.post("/api/invites/preview", {"token": invite["token"]}, expect=404)


def test_inviting_by_email_in_the_dashboard(mail, owner):
    address, settings = new_address(), Shown(owner, "settings")
    assert settings.submit("invite", {"email": "maria@gmail"}).status == 422

    assert f"We are emailing it to {address}" in settings.submit("invite", {"email": address}).text

    assert address in Shown(owner, "settings").text
    link = link_in(mail.wait_for(address, "invited you"))
    assert Shown(Caller(owner.url), link).form("sign_up")["email"] == address


def test_the_inviters_copy_of_the_link_proves_no_address(mail, owner):
    address = new_address()
    invite = owner.post("/api/invites", {"role": "viewer", "email": address})

    assert not sign_up(owner.url, email=address, invite=invite["token"]).get("/api/me/account")[
        "emailVerified"
    ]


@pytest.mark.parametrize(
    "name", ["Café\nBcc: x@example.com", "=?utf-8?q?a=0ABcc:_x@example.com?=", "店" * 120]
)
def test_a_name_stays_text_in_a_header(mail, owner, name):
    address = new_address()
    owner.new_business(name).post("/api/invites", {"role": "viewer", "email": address})

    message = mail.wait_for(address, "invited you")

    assert "Bcc" not in message
    assert name.split()[0] in message.get_content()
    assert link_in(message).startswith("/invite/")


@pytest.mark.parametrize("address", ["a@example.com,b", "<a@example.com>", "a@example..com", "nobody"])
def test_an_invite_needs_one_plain_address(owner, address):
    error = owner.post("/api/invites", {"role": "viewer", "email": address}, expect=422)

    assert error["fields"][0]["field"] == "email"


def test_a_reset_link_goes_only_to_a_verified_address_and_every_answer_is_the_same(reaching, mail, verified):
    unverified, stranger, anyone = sign_up(reaching.url), new_address(), Caller(reaching.url)
    addresses = (stranger, unverified.email, verified.email)

    answers = [anyone.send("POST", "/api/auth/forgot", {"email": each}) for each in addresses]
    settle(reaching, *addresses)

    assert {(each.status_code, each.text) for each in answers} == {(202, "{}")}
    assert [len(mail.to(each, "password")) for each in addresses] == [0, 0, 1]
    token = token_in(mail.wait_for(verified.email, "password"))
    assert tables_holding(reaching, token, stranger) == set()
    anyone.post("/api/auth/reset", {"token": token, "new": NEW_PASSWORD})
    anyone.post("/api/auth/reset", {"token": token, "new": NEW_PASSWORD}, expect=401)
    verified.get("/api/me", expect=401)


def test_an_address_gets_only_three_reset_links_an_hour(reaching, mail, verified):
    for _ in range(5):
        Caller(reaching.url).post("/api/auth/forgot", {"email": verified.email}, expect=202)
        settle(reaching, verified.email)

    assert len(mail.to(verified.email, "password")) == 3


def test_a_forgotten_password_in_the_dashboard(mail, verified):
    visitor = Caller(verified.url)
    assert "/forgot" in [link["href"] for link in Shown(visitor, "/signin").links]

    asked = Shown(visitor, "/forgot").submit("send_reset_link", {"email": verified.email}).follow()
    assert "a link is on its way" in asked.text
    Shown(visitor, link_in(mail.wait_for(verified.email, "password"))).submit(
        "reset_password", {"new": NEW_PASSWORD}
    )

    assert visitor.get("/api/me")["id"] == verified.id


def test_an_address_changes_with_the_password_and_a_verification(mail, verified):
    address, anyone = new_address(), Caller(verified.url)
    anyone.post("/api/auth/forgot", {"email": verified.email})
    old_reset = token_in(mail.wait_for(verified.email, "password"))
    page = Shown(verified, "settings/profile")
    assert page.submit("change_email", {"email": address, "password": NEW_PASSWORD}).status == 403

    assert address in page.submit("change_email", {"email": address, "password": PASSWORD}).follow().text
    assert verified.get("/api/me")["email"] == verified.email
    verify(mail, verified, address)

    anyone.post("/api/auth/signin", {"email": address, "password": PASSWORD})
    anyone.post("/api/auth/signin", {"email": verified.email, "password": PASSWORD}, expect=401)
    anyone.post("/api/auth/reset", {"token": old_reset, "new": NEW_PASSWORD}, expect=401)
    mail.wait_for(verified.email, "new email address")


def test_a_new_password_cancels_a_change_of_address(mail, owner):
    address = new_address()
    owner.post("/api/me/email", {"email": address, "password": PASSWORD}, expect=202)
    token = token_in(mail.wait_for(address, "Verify"))

    owner.post("/api/auth/password", {"current": PASSWORD, "new": NEW_PASSWORD})

    owner.post("/api/auth/verify", {"token": token}, expect=401)
    assert owner.get("/api/me/account")["pendingEmail"] is None


def test_an_address_that_another_account_has_is_not_taken_over(mail, owner):
    other = sign_up(owner.url)
    mail.wait_for(other.email, "Verify")
    owner.post("/api/me/email", {"email": other.email, "password": PASSWORD}, expect=202)

    owner.post("/api/auth/verify", {"token": token_in(mail.wait_for(other.email, "Verify", 2))}, expect=409)

    assert owner.get("/api/me")["email"] == owner.email


def test_a_new_name_shows_at_once(owner):
    assert owner.events("workspace.create")[0]["actor"]["name"] == "Robin Owner"

    Shown(owner, "/account/profile").submit("change_name", {"name": "Robin Reyes"}).follow()

    assert owner.events("workspace.create")[0]["actor"]["name"] == "Robin Reyes"


def test_mail_that_is_put_off_comes_later_and_holds_up_no_other(reaching, mail, owner):
    later, cancelled, unknown, prompt = (new_address() for _ in range(4))
    mail.refusals |= {
        later: "451 4.3.0 Try later",
        cancelled: "451 4.3.0 Try later",
        unknown: "550 5.1.1 Who?",
    }
    made = {
        to: owner.post("/api/invites", {"role": "viewer", "email": to})
        for to in (later, cancelled, unknown, prompt)
    }
    mail.wait_for(prompt, "invited")
    owner.delete(f"/api/invites/{made[cancelled]['id']}")

    del mail.refusals[later]
    settle(reaching, later, cancelled, unknown)

    owner.post("/api/invites/preview", {"token": token_in(mail.wait_for(later, "invited"))})
    assert mail.to(cancelled) == []


def test_without_mail_everything_else_works(stack):
    owner = sign_up(stack.url).new_business()

    assert not owner.post("/api/invites", {"role": "viewer", "email": new_address()})["emailed"]
    owner.post("/api/auth/forgot", {"email": owner.email}, expect=202)
    owner.post("/api/me/email", {"email": new_address(), "password": PASSWORD}, expect=409)
    assert "cannot send mail" in Shown(Caller(stack.url), "/forgot").text
    assert "cannot send mail" in Shown(owner, "settings/profile").text
    assert query(stack.database_url("gateway"), "SELECT 1 FROM mail_queue") == []


def send_digests(stack, *members):
    """Makes it eight in the morning for these members, and waits until their digests have been dealt with."""
    database, ids = stack.database_url("gateway"), [member.id for member in members]
    query(database, "UPDATE memberships SET digest_due_at = now() WHERE user_id = ANY ($1)", ids)
    # They are queued together, and the first of them is always a subscriber.
    rescheduled = "SELECT 1 FROM memberships WHERE user_id = $1 AND digest_due_at > now()"
    wait_until(lambda: query(database, rescheduled, ids[0]), "the digests", 90)
    settle(stack, *(member.email for member in members))


def test_the_digest_holds_counts_and_links_for_those_who_may_act(reaching, mail, verified):
    owner = verified
    admin, developer, unverified, uninterested = map(owner.invite, ("admin", "developer", "admin", "admin"))
    idle = sign_up(owner.url).new_business("Nothing waits", facts=True)
    for person in (admin, developer, uninterested, idle):
        verify(mail, person)
    Shown(uninterested, "settings/profile").submit("save_digest", {"frequency": "never"}).follow()
    owner.post("/api/memory/on", {"agree": True})
    ai = owner.key(facts=True)
    ai.put("/api/business", {"sections": {"what": "A quillwort cafe"}})
    for question in ("Do we sell quillwort?", "Who waters the quillwort?"):
        ai.post("/api/questions", {"text": question})
    owner.upload(b"We stock quillwort jam.")
    everyone = (owner, admin, developer, unverified, uninterested, idle)

    send_digests(reaching, *everyone)

    assert [len(mail.to(each.email, "Waiting")) for each in everyone] == [1, 1, 0, 0, 0, 0]
    message = mail.wait_for(owner.email, "Waiting for you at Juniper Cafe")
    text = message.get_content()
    assert all(
        each in text for each in ("2 items in Review", "1 import to", "1 section of the Business page")
    )
    assert "quillwort" not in text
    assert Shown(owner, link_in(message)).status == 200

    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = dict(message.raw_items())["List-Unsubscribe"].strip().strip("<>").removeprefix(owner.url)
    assert "Stop these emails?" in Shown(Caller(owner.url), link).text
    assert Caller(owner.url).send("POST", link[:-9]).status_code == 404
    assert owner.get("/api/workspace/digest") == {"frequency": "daily"}
    one_click = Caller(owner.url).send("POST", link, data={"List-Unsubscribe": "One-Click"})
    assert one_click.status_code == 200
    assert [each.get("/api/workspace/digest")["frequency"] for each in (owner, admin)] == ["never", "daily"]


def test_someone_who_has_not_verified_is_told_what_that_costs(mail, owner):
    asked = Shown(Caller(owner.url), "/forgot").submit("send_reset_link", {"email": owner.email}).follow()
    assert "No link goes to an address that was never verified." in asked.text
    assert "we can’t send you a link if you forget your password" in Shown(owner, "start").text

    verify(mail, owner)

    assert f"{owner.email} is verified." in Shown(owner, "start").text


def test_someone_who_has_not_verified_gets_back_in_from_a_device_that_is_signed_in(mail, owner):
    visitor = Caller(owner.url)
    forgot = Shown(visitor, "/forgot")
    assert "still signed in on another device" in forgot.text
    assert "shoplore reset-link EMAIL" in forgot.text
    mail.wait_for(owner.email, "Verify")

    Shown(owner, "settings/profile").submit("send_verification").follow()
    wait_until(lambda: len(mail.to(owner.email, "Verify")) == 2, "the second link")
    Shown(visitor, link_in(mail.to(owner.email, "Verify")[-1])).submit("verify_email").follow()
    forgot.submit("send_reset_link", {"email": owner.email}).follow()
    reset = Shown(visitor, link_in(mail.wait_for(owner.email, "password")))
    reset.submit("reset_password", {"new": NEW_PASSWORD})

    assert visitor.get("/api/me")["id"] == owner.id


def test_the_digest_says_that_an_address_fails(reaching, mail, verified):
    verified.post("/api/memory/on", {"agree": True})
    with Site({"/prices.csv": "Item,Price\nScone,£3.00\n"}) as site:
        document = verified.post("/api/documents", {"url": f"{site.url}/prices.csv"})
        wait_until(lambda: verified.get("/api/imports")["imports"][0]["status"] == "pending", "the edition")
        site.pages.clear()
        verified.post(f"/api/documents/{document['id']}/refresh")

    send_digests(reaching, verified)

    text = mail.wait_for(verified.email, "Waiting for you").get_content()
    assert "1 document whose web address could not be fetched" in text


def test_the_digest_follows_a_change_of_time_zone(reaching, verified):
    def is_due_at_eight_in(zone):
        due = (
            "SELECT 1 FROM memberships WHERE user_id = $1 AND (digest_due_at AT TIME ZONE $2)::time = '08:00'"
        )
        return wait_until(lambda: query(reaching.database_url("gateway"), due, verified.id, zone), zone, 60)

    assert is_due_at_eight_in("UTC")
    verified.patch("/api/workspace", {"timezone": "Asia/Kolkata"})
    assert is_due_at_eight_in("Asia/Kolkata")


def test_the_owner_is_told_of_a_webhook_that_fails_and_then_is_switched_off(
    reaching, mail, verified, receiver
):
    owner, receiver.status = verified, 500
    path = f"/api/webhooks/{owner.post('/api/webhooks', {'url': receiver.url})['id']}"
    owner.post(f"{path}/test")
    wait_until(lambda: owner.get(path)["failing"], "a failure", 60)
    assert f"{receiver.url}failing" in Shown(owner, "connections/webhooks").text.replace(" ", "")

    receiver.status = 410
    owner.events("webhook.switch_off")

    assert "Shoplore has switched off 1 webhook." in Shown(owner, "connections").text
    send_digests(reaching, owner)
    assert "1 webhook that Shoplore has switched off" in mail.wait_for(owner.email, "Waiting").get_content()
