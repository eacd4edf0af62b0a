"""Who may know a document's rows. Nothing becomes more widely known as a side effect."""

import pytest

from tests.harness.facts import approve, brief, document, saying, texts, turn_off, turn_on
from tests.harness.imports import changes, edition, rows_of, section, sections, table, text_of, undo

WAGE = "Baker's wage: £12.50 an hour"
PRICES = f"## Cakes\n\n- Scone: £2.80\n- Brownie: £3.60\n- {WAGE}\n\n## Drinks\n\n- Tea: £2.20\n"
HANDBOOK = "## Hours\n\n- Weekdays: 8 to 5\n\n## Staff pay\n\n- Baker: £12.50\n- Porter: £11.50\n"


@pytest.fixture
def customer(owner):
    return owner.key(facts=True, sees="public")


@pytest.fixture
def prices(owner):
    """For customers, but for its wage."""
    prices = document(owner, "Prices", visibility="public")
    edition(owner, prices, PRICES)
    hide(owner, "wage")
    return prices


def hide(owner, words):
    owner.patch(f"/api/facts/{saying(owner, words)['id']}", {"visibility": "owners"})


def audience(owner, document, visibility):
    owner.patch(f"/api/documents/{document['id']}", {"visibility": visibility})


def test_a_hidden_row_stays_hidden_when_its_document_is_closed_and_opened(owner, customer, prices):
    before = texts(customer)

    audience(owner, prices, "owners")
    assert texts(customer) == []
    audience(owner, prices, "public")

    assert (texts(customer), len(before)) == (before, 3)


@pytest.mark.parametrize(
    "editions",
    [
        [PRICES.replace("Cakes", "Bakes").replace("12.50", "13.00")],
        [PRICES.replace(f"- {WAGE}\n", ""), PRICES.replace("12.50", "13.00")],
        [PRICES.replace(f"- {WAGE}\n", ""), PRICES.replace("Cakes", "Bakes").replace("12.50", "13.00")],
        [PRICES.replace(WAGE, "Kitchen staff get £13.00")],
        [PRICES.replace(f"- {WAGE}\n", "") + "- Baker's wage: £13.00 an hour\n"],
    ],
    ids=["heading renamed", "absent", "absent and renamed", "reworded", "moved"],
)
def test_a_hidden_row_stays_hidden_through_editions(owner, customer, prices, editions):
    for file in editions:
        edition(owner, prices, file)

    assert saying(owner, "£13.00")["visibility"] == "owners"
    assert len(texts(customer)) == 3


def test_a_hidden_row_stays_hidden_through_an_undo_and_in_a_second_copy(owner, customer, prices):
    undo(owner, edition(owner, prices, PRICES.replace(f"- {WAGE}\n", "")))
    edition(owner, document(owner, "Copy", visibility="public"), PRICES + "- Juice: £2.00\n")
    owner.delete(f"/api/documents/{prices['id']}")

    assert saying(owner, "wage")["visibility"] == "owners"
    assert len(texts(customer)) == 4


@pytest.mark.parametrize("while_off", [False, True])
@pytest.mark.parametrize("reworded", ["We plan to sell the van in June.", "Bids close at midsummer."])
def test_a_hidden_line_of_the_brief_stays_hidden_when_it_is_reworded(owner, reworded, while_off):
    brief(owner, "Dogs are welcome.", "We plan to sell the van in May.")
    hide(owner, "van")

    if while_off:
        turn_off(owner)
    brief(owner, "Dogs are welcome.", reworded)
    if while_off:
        turn_on(owner)

    assert (texts(owner.key(facts=True)), len(texts(owner))) == (["Dogs are welcome."], 2)


def test_one_handbook_serves_customers_and_staff(owner, customer):
    handbook = document(owner, "Handbook")
    waiting = owner.upload(HANDBOOK.encode(), handbook)
    hours, pay = waiting["outline"]
    assert [(each["title"], each["rows"], bool(each["sensitive"])) for each in (hours, pay)] == [
        ("Hours", 1, False),
        ("Staff pay", 2, True),
    ]

    approve(owner, waiting, sections={hours["id"]: "public", pay["id"]: "owners"})

    assert texts(customer) == texts(owner.key(facts=True)) == ["Hours: Weekdays: 8 to 5"]
    assert "Weekdays" in text_of(customer, handbook)
    section(owner, handbook, "Hours", None)
    assert texts(customer) == []


@pytest.mark.parametrize(
    "editions",
    [
        [HANDBOOK.replace("Staff pay", "Rates") + "- Cook: £13.00\n"],
        [HANDBOOK.split("## Staff")[0] + "## Team\n\n- Cooks get £13.00\n"],
        [HANDBOOK.split("## Staff")[0], HANDBOOK + "- Cook: £13.00\n"],
    ],
    ids=["renamed", "rewritten", "absent"],
)
def test_a_private_section_stays_private(owner, customer, editions):
    handbook = document(owner, "Handbook", visibility="public")
    edition(owner, handbook, HANDBOOK)
    section(owner, handbook, "Staff pay", "owners")

    for file in editions:
        edition(owner, handbook, file)
    for visibility in ("owners", "public"):
        audience(owner, handbook, visibility)

    assert texts(customer) == ["Hours: Weekdays: 8 to 5"]
    assert [each["visibility"] for each in sections(owner, handbook)] == ["public", "owners"]


def test_undoing_a_new_heading_leaves_a_private_section_private(owner, customer):
    handbook = document(owner, "Handbook", visibility="public")
    edition(owner, handbook, HANDBOOK)
    section(owner, handbook, "Staff pay", "owners")

    undo(owner, edition(owner, handbook, HANDBOOK.replace("Staff pay", "Rates").replace("Porter", "Cook")))

    assert (texts(customer), len(texts(owner))) == (["Hours: Weekdays: 8 to 5"], 3)


def test_undo_closes_a_section_that_the_approval_opened(owner, customer):
    handbook = document(owner, "Handbook")
    edition(owner, handbook, HANDBOOK)
    waiting = owner.upload(HANDBOOK.replace("8 to 5", "8 to 6").encode(), handbook)

    undo(owner, approve(owner, waiting, sections={each["id"]: "public" for each in waiting["outline"]}))

    assert texts(customer) == []


def test_the_owner_sees_what_opening_a_document_would_reveal(owner):
    handbook = document(owner, "Handbook")
    edition(owner, handbook, HANDBOOK)
    hide(owner, "Porter")

    opening = owner.get(f"/api/documents/{handbook['id']}/opening?visibility=public")

    assert (opening["total"], opening["sensitive"], opening["sections"]) == (2, 1, ["Hours", "Staff pay"])
    assert opening["rows"][0] == {
        "text": "Staff pay: Baker: £12.50",
        "section": "Staff pay",
        "sensitive": "Staff pay",
    }
    assert saying(owner, "Baker")["visibility"] == "team"


def test_a_waiting_edition_shows_its_documents_new_audience(owner):
    handbook = document(owner, "Handbook", visibility="owners")
    waiting = owner.upload(HANDBOOK.encode(), handbook)

    audience(owner, handbook, "public")

    assert [row["visibility"] for row in rows_of(owner, waiting, marked=True)] == ["public", "public"]


def test_an_unticked_row_stays_out_until_it_is_ticked(owner):
    prices, key = document(owner), owner.key(facts=True)
    waiting = owner.upload(PRICES.encode(), prices)
    approve(owner, waiting, skip=[row["id"] for row in rows_of(owner, waiting) if row["sensitive"]])

    for file in (PRICES.replace(f"- {WAGE}\n", "- Bun: £1.00\n"), PRICES.replace("12.50", "13.00")):
        edition(owner, prices, file)
    nightly = key.upload(PRICES.encode(), prices)
    assert owner.get(f"/api/imports/{nightly['id']}")["status"] == "approved"
    assert "wage" not in str(texts(owner))

    waiting = owner.upload(PRICES.encode(), prices)
    [row] = rows_of(owner, waiting, heldBack=True)
    assert (changes(waiting), row["ownerChange"]) == ((0, 0, 0), "unticked")
    assert approve(owner, waiting, include=[row["id"]])["added"] == 1


@pytest.mark.parametrize("secret", ["hidden row", "hidden section", "unticked row"])
def test_a_key_cannot_tell_a_right_guess_from_a_wrong_one(owner, secret):
    prices, key = document(owner), owner.key(facts=True)
    waiting = owner.upload(HANDBOOK.encode(), prices)
    unticked = [row["id"] for row in rows_of(owner, waiting) if "Baker" in row["text"]]
    approve(owner, waiting, skip=unticked if secret == "unticked row" else [])
    if secret == "hidden row":
        hide(owner, "Baker")
    elif secret == "hidden section":
        section(owner, prices, "Staff pay", "owners")

    def told(wage):
        reply = key.upload(HANDBOOK.replace("12.50", wage).encode(), prices)
        return reply | {"id": None, "createdAt": None}, key.get(f"/api/documents/{prices['id']}")

    right, wrong = told("12.50"), told("12.00")

    assert right == wrong
    assert right[0]["status"] == "pending"


def test_a_key_is_not_told_that_its_file_lacks_a_hidden_row(owner):
    prices = document(owner)
    edition(owner, prices, table("Scone,£2.80", "Tea,£2.20", "Staff lunch,£1.00"))
    hide(owner, "Staff")

    sent = owner.key(facts=True).upload(table("Scone,£2.80", "Tea,£2.20"), prices)

    assert (sent["status"], changes(sent)) == ("approved", (0, 0, 0))
    assert changes(owner.get(f"/api/imports/{sent['id']}")) == (0, 0, 1)


def test_costs_for_the_owners_never_become_the_public_price_list(owner, customer):
    approve(owner, owner.upload(table("Pie,£2.00", "Tea,£1.00"), filename="prices.csv", visibility="public"))
    before = texts(customer)

    costs = owner.upload(table("Pie,£0.60", "Tea,£0.10"), filename="prices (2).csv", visibility="owners")

    assert (costs["match"]["name"], costs["match"]["taken"]) == ("Prices", False)
    owner.post(
        f"/api/imports/{costs['id']}/document", {"documentId": costs["match"]["documentId"]}, expect=409
    )
    approve(owner, costs)
    assert (texts(customer), len(texts(owner, visibility="owners"))) == (before, 2)
