"""What the business has said is its own is spared in later text."""

import pytest

from tests.harness.business import write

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
