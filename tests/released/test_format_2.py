"""What format 2 added goes on working after an upgrade: editions, visibility, webhooks and second factors."""

import pyotp
import pytest
from standardwebhooks import Webhook

from tests.harness.callers import PASSWORD, Caller
from tests.harness.facts import approve, facts, saying, texts
from tests.harness.imports import sections, text_of
from tests.harness.receivers import WebhookReceiver
from tests.harness.servers import query
from tests.released.releases import FORMAT_2
from tests.released.sample_documents import handbook, price_list

SAVED = FORMAT_2.secrets
PRIVATE_ROWS = ("Staff pastry", "Strong flour", "Cultured butter")


@pytest.fixture(scope="module")
def upgraded(servers):
    with FORMAT_2.upgraded(servers) as stack:
        yield stack


@pytest.fixture(scope="module")
def owner(upgraded):
    return FORMAT_2.owner(upgraded)


def all_read_by(owner, token):
    return "\n".join(texts(Caller(owner.url, token=token)))


def check_the_owners_changes_to_the_price_list(owner):
    everything, public = "\n".join(texts(owner)), all_read_by(owner, SAVED["publicKey"])
    assert "weekends only" in saying(owner, "Cinnamon knot")["text"]
    assert [row for row in ("Apricot slice", "Liquorice plait", "Dark rye") if row in everything] == []
    assert [row for row in PRIVATE_ROWS if row in everything and row not in public] == list(PRIVATE_ROWS)


def test_each_reader_sees_what_it_saw(owner):
    public, team = all_read_by(owner, SAVED["publicKey"]), all_read_by(owner, SAVED["key"])
    owners = all_read_by(owner, SAVED["admin"]["key"])

    assert "Walnut cob" in public
    for words in ("Staff pastry", "The float", "Aisha Khan"):
        assert (words in public, words in team) == (False, True), words
    for words in ("Strong flour", "The safe", "night rate", "Wedding cakes", "sell the van", "Tom Whitlock"):
        assert (words in team, words in owners) == (False, True), words


def test_its_documents_have_sections_and_read_in_order(owner):
    prices, customer = {"id": SAVED["prices"]}, Caller(owner.url, token=SAVED["publicKey"])

    assert [each["title"] for each in sections(customer, prices)] == [
        "Counter, PASTRIES",
        "Counter, LOAVES",
        "Wholesale",
    ]
    text = text_of(owner, prices)
    assert (
        text.index("Croissant")
        < text.index("weekends only")
        < text.index("Walnut")
        < text.index("Strong flour")
    )


def test_the_place_of_an_erased_row_is_noted(upgraded):
    before_one = query(
        upgraded.database_url("fact-memory"), "SELECT text FROM source_lines WHERE precedes_erased"
    )
    assert ["Walnut cob" in row["text"] for row in before_one] == [True]


def test_the_waiting_edition_and_the_next_one_follow_the_file_and_the_owner(owner):
    croissant = saying(owner, "Croissant")

    approve(owner, {"id": SAVED["waitingEdition"]})
    assert "£3.30" in saying(owner, "Croissant")["text"]
    check_the_owners_changes_to_the_price_list(owner)

    approve(owner, owner.upload(price_list("£3.45", rye=None), {"id": SAVED["prices"]}))
    now = saying(owner, "Croissant")
    assert (now["id"], now["visibility"], "£3.45" in now["text"]) == (croissant["id"], "public", True)
    check_the_owners_changes_to_the_price_list(owner)


def test_hidden_rows_stay_hidden_when_their_document_is_closed_and_opened(owner):
    for visibility in ("owners", "public"):
        owner.patch(f"/api/documents/{SAVED['prices']}", {"visibility": visibility})
    check_the_owners_changes_to_the_price_list(owner)


def test_an_old_approval_can_be_undone_and_the_next_edition_keeps_the_owners_words(owner):
    owner.post(f"/api/imports/{SAVED['undoableEdition']}/undo")
    assert "three weeks" in saying(owner, "Ask for holidays")["text"]

    approve(owner, owner.upload(handbook("five"), {"id": SAVED["handbook"]}))
    assert "five weeks" in saying(owner, "Ask for holidays")["text"]
    assert "4:15" in saying(owner, "deck oven")["text"]
    assert "Aisha Khan" in saying(owner, "temperature sheet")["text"]
    assert saying(owner, "The safe")["visibility"] == "owners"


def test_deleting_a_document_withdraws_its_facts(owner):
    [rates] = [each for each in owner.get("/api/documents")["documents"] if each["name"] == "Pay rates"]
    before = len(facts(owner))

    owner.delete(f"/api/documents/{rates['id']}")

    assert before - len(facts(owner)) == rates["facts"] == 3


def test_the_webhook_signs_with_its_old_secret(owner):
    path = f"/api/webhooks/{SAVED['webhook']['id']}"
    with WebhookReceiver() as receiver:
        owner.patch(path, {"url": receiver.url})
        owner.post(f"{path}/test")
        [call] = receiver.wait_for()

    assert Webhook(SAVED["webhook"]["secret"]).verify(call.body, call.headers)["action"] == "webhook.test"


def test_the_second_factor_is_still_asked_for_and_accepted(upgraded):
    admin = SAVED["admin"]
    sign_in = {"email": admin["email"], "password": PASSWORD}

    Caller(upgraded.url).post("/api/auth/signin", sign_in, expect=401)
    for code in (pyotp.parse_uri(admin["authenticator"]).now(), admin["recoveryCodes"][0]):
        assert Caller(upgraded.url).post("/api/auth/signin", sign_in | {"code": code})["id"] == admin["id"]
