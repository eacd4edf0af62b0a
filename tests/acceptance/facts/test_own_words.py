"""What the business has said is its own is spared in later text."""

import pytest

from tests.harness.business import write
from tests.harness.facts import bring_in, document, export, texts
from tests.harness.imports import edition, table

PLACE = {"address": "14 Mill Road, Leeds LS6 2AB", "contact": "0113 496 0123 or hello@junipercafe.example"}


def saved(caller, text):
    return caller.post("/api/facts", {"text": text})["fact"]["text"]


@pytest.fixture
def place(owner):
    write(owner, place=PLACE)
    owner.post("/api/business/confirm", {})


@pytest.mark.parametrize(
    "text",
    [
        "Deliveries come to the back of 14 Mill Rd before nine.",
        "Send returns to 14 Mill Road, Leeds LS6 2AB.",
        "For large orders call +44 113 496 0123.",
        "Invoices go to Hello@junipercafe.example.",
    ],
)
def test_the_address_phone_and_email_on_the_business_page_stay(agent, place, text):
    assert saved(agent, text) == text


def test_other_details_beside_its_own_still_go(agent, place):
    text = "Parcels go to 16 Mill Road. Call 0113 496 0124 or 0113 496 0123, or jo@junipercafe.example."

    assert saved(agent, text) == "Parcels go to [address]. Call [phone] or 0113 496 0123, or [email]."


def test_a_number_that_an_ai_put_on_the_page_is_spared_only_once_it_is_confirmed(owner, agent):
    write(owner.key(access="full"), place={"contact": "07700 900456"})
    assert saved(agent, "For cakes call 07700 900456.") == "For cakes call [phone]."

    owner.post("/api/business/confirm", {})

    assert saved(agent, "For bread call 07700 900456.") == "For bread call 07700 900456."


def test_an_approved_product_stays_for_those_who_may_see_it(owner, agent):
    note = "The Imogen needs more candles."
    assert agent.post("/api/redaction/preview", {"text": note})["redacted"] == {"person": 1}
    rows = ["Lemon drizzle,£24", "Carrot cake,£26", "Brownie tray,£18", "Fruit loaf,£14", "Imogen,£30"]
    edition(owner, document(owner, "Cakes", visibility="owners"), table(*rows))

    assert saved(owner, note) == note
    assert (
        saved(owner, "Imogen Rossi called. Imogen wants a refund.")
        == "[person] called. [person] wants a refund."
    )
    assert agent.post("/api/redaction/preview", {"text": note})["redacted"] == {"person": 1}


def test_its_own_details_survive_a_move_to_another_business(owner, place):
    text = saved(owner, "For large orders call 0113 496 0123.")
    moved = owner.new_business(facts=True)

    bring_in(moved, export(owner))

    assert texts(moved) == [text] == ["For large orders call 0113 496 0123."]
