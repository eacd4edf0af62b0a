"""A restore over a live home brings back nothing that was erased, deleted or revoked since the backup."""

from contextlib import closing
from types import SimpleNamespace

import pyotp
import pytest

from tests.harness.business import write
from tests.harness.callers import PASSWORD, sign_up
from tests.harness.facts import approve, brief, contact, document, erase, interview, saying, texts, turn_off
from tests.harness.stack import Stack, wait_until
from tests.harness.traces import tables_holding

NEW_PASSWORD = "a newer and longer password"
# One word for each kind of thing that goes after the backup.
GONE = ("quillfact", "quillline", "quillrow", "quillpage", "quillversion", "quillcontact", "quillanswer")
GONE += ("quillmenu", "quilloff", "quillshop")
HOOK = {"url": "https://hooks.example/", "actions": ["project.delete"]}


def sign_in(person, password=PASSWORD, **code):
    """The person, signed in afresh, or None."""
    again = person.but(cookies={})
    reply = again.send("POST", "/api/auth/signin", {"email": person.email, "password": password} | code)
    return again if reply.ok else None


def works(program):
    return program.send("GET", "/api/me").ok


def restore(stack, *arguments):
    stack.stop()
    result = stack.run("restore", *arguments, "--replace")
    assert result.returncode == 0, result.stderr
    stack.start()
    return result.stdout


def fill(url):
    owner = sign_up(url).new_business(facts=True)
    shop = SimpleNamespace(
        owner=owner, **{name: owner.invite("admin") for name in ("removed", "demoted", "closed")}
    )
    shop.keys = [shop.removed.key(), shop.removed.key(), owner.key()]
    shop.webhooks = [each.post("/api/webhooks", HOOK) for each in (shop.removed, owner, owner)]
    owner.add("The safe is behind the quillfact.", visibility="owners")
    owner.add("Sourdough is baked on Fridays.", visibility="public")
    shop.mill = contact(owner, "Hillside Mill", "mill", visibility="public")
    brief(owner, "We bake bread.", "The spare key is under the quillline.")
    interview(owner, closed="On every quillanswer day")
    shop.prices, shop.menu = document(owner, "Prices"), document(owner, "The quillmenu")
    approve(owner, owner.upload(b"A bun is 3.20.\nA quillrow is 4.10.", shop.prices))
    approve(owner, owner.upload(b"Mince pies are 2.10.", shop.menu))
    shop.contact = contact(owner, "The quillcontact dairy", "dairy")
    write(owner, what="A bakery.", notes="The wifi is quillpage.")

    shop.turned_off = owner.new_business(facts=True)
    shop.turned_off.add("We sell quilloff jam.")
    write(shop.turned_off, notes="The alarm is quillversion.")
    shop.deleted = owner.new_business("The quillshop")
    shop.seller = sign_up(url).new_business()
    return shop


def take_away(shop):
    owner = shop.owner
    owner.delete(f"/api/members/{shop.removed.id}", params={"keepKeys": shop.keys[1].id})
    owner.patch(f"/api/members/{shop.demoted.id}", {"role": "viewer"})
    shop.closed.post("/api/me/close", {"password": PASSWORD, "confirm": "DELETE"})
    owner.delete(f"/api/keys/{shop.keys[2].id}")
    owner.delete(f"/api/webhooks/{shop.webhooks[2]['id']}")
    owner.post("/api/auth/password", {"current": PASSWORD, "new": NEW_PASSWORD})
    uri = shop.demoted.post("/api/me/second-factor", {"password": PASSWORD})["uri"]
    confirmed = shop.demoted.post("/api/me/second-factor/confirm", {"code": pyotp.parse_uri(uri).now()})
    shop.recovery_codes = confirmed["recoveryCodes"]

    for word in ("quillfact", "quillline", "quillrow"):
        erase(owner, saying(owner, word))
    erase(owner, saying(owner, "quillanswer"))
    owner.delete("/api/sources/interview")
    owner.delete(f"/api/documents/{shop.menu['id']}")
    owner.delete(f"/api/contacts/{shop.contact['id']}")
    owner.post("/api/business/erase-text", {"text": "quillpage"})

    owner.patch(f"/api/facts/{saying(owner, 'Sourdough')['id']}", {"visibility": "owners"})
    owner.patch(f"/api/contacts/{shop.mill['id']}", {"visibility": "team"})

    turn_off(shop.turned_off)
    write(shop.turned_off, notes="Ask about the alarm.")
    shop.turned_off.delete("/api/business/versions/1")
    shop.deleted.post("/api/workspace/delete", {"confirm": "DELETE"})
    shop.buyer = shop.seller.invite("owner")
    shop.buyer.delete(f"/api/members/{shop.seller.id}")


@pytest.fixture(scope="module")
def shop(servers, tmp_path_factory):
    with closing(Stack(servers=servers)) as stack:
        shop, folder = fill(stack.start().url), tmp_path_factory.mktemp("backups")
        shop.stack, shop.monday, shop.tuesday = stack, folder / "monday", folder / "tuesday"
        stack.run("backup", shop.monday).check_returncode()

        shop.newcomer = shop.owner.invite("developer")
        shop.owner.add("Rye is baked on Mondays.")
        late = shop.owner.add("The till code is quilllate.")
        stack.run("backup", shop.tuesday).check_returncode()

        erase(shop.owner, late)
        take_away(shop)
        shop.said = restore(stack, shop.monday, "--keep-credentials")
        yield shop


def check_nothing_is_back(shop):
    wait_until(lambda: not tables_holding(shop.stack, *GONE, "quilllate", shop.closed.email), "deletions", 30)
    assert sign_in(shop.owner) is None
    owner = sign_in(shop.owner, NEW_PASSWORD)
    roles = {each["id"]: each["role"] for each in owner.get("/api/members")["members"]}
    assert [roles.get(each.id) for each in (shop.removed, shop.demoted, shop.closed)] == [
        None,
        "viewer",
        None,
    ]
    assert sign_in(shop.removed).send("GET", "/api/facts").status_code == 404
    return owner


def test_what_was_taken_away_stays_away_and_the_rest_is_as_it_was(shop):
    owner = check_nothing_is_back(shop)

    assert "still hold" in shop.said
    assert texts(owner) == ["A bun is 3.20.", "Sourdough is baked on Fridays.", "We bake bread."]
    assert owner.get("/api/business?view=confirmed")["sections"]["notes"] == "The wifi is ."
    assert saying(owner, "Sourdough")["visibility"] == "owners"
    assert [each["visibility"] for each in owner.get("/api/contacts")["contacts"]] == ["team"]
    assert sign_in(shop.newcomer) is None
    turned_off = owner.but(workspace=shop.turned_off.workspace)
    assert turned_off.get("/api/memory")["state"] == "off"
    assert turned_off.get("/api/business?view=confirmed")["sections"]["notes"] == "Ask about the alarm."


def test_keys_webhooks_and_second_factors_are_as_they_last_stood(shop):
    owner = sign_in(shop.owner, NEW_PASSWORD)
    listed = {each["id"]: each["enabled"] for each in owner.get("/api/webhooks")["webhooks"]}

    assert [works(key) for key in shop.keys] == [False, True, False]
    assert [listed.get(each["id"]) for each in shop.webhooks] == [False, True, None]
    assert sign_in(shop.demoted) is None
    assert sign_in(shop.demoted, code=shop.recovery_codes[0])


def test_a_business_that_was_handed_over_has_its_new_owner(shop):
    members = sign_in(shop.buyer).get("/api/members")["members"]

    assert [(each["id"], each["role"]) for each in members] == [(shop.buyer.id, "owner")]


def test_a_newer_backup_then_brings_back_what_was_only_lost(shop):
    restore(shop.stack, shop.tuesday)

    owner = check_nothing_is_back(shop)
    assert "Rye is baked on Mondays." in texts(owner)
    assert sign_in(shop.newcomer).get("/api/workspace")["id"] == owner.workspace


def test_the_operator_can_ask_for_the_backup_exactly(shop):
    assert "must be repeated" in restore(shop.stack, shop.monday, "--exact")

    assert "quillfact" in saying(sign_in(shop.removed), "The safe")["text"]
    assert sign_in(shop.deleted).get("/api/workspace")["name"] == "The quillshop"
