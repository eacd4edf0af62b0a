"""A document is kept whole: its sections, its text, a search's passages, and the context."""

import json

import pytest

from tests.harness.connecting import rpc, use
from tests.harness.facts import approve, correct, document, erase, saying, withdraw

FEES = """\
## Cats

| Item | Price |
|---|---|
| Booster | £68 |
| Claw trim | £16 |
| Neutering | £95 |

## Visits

| Item | Price |
|---|---|
| Home visit | £95 |
| Night call | £180 |

Prices exclude the consult fee.

## Staff pay

| Item | Rate |
|---|---|
| Weekend cover | £14 |
"""


def sent(owner, text=FEES, name="Fees", visibility="public"):
    made = document(owner, name, visibility=visibility)
    approve(owner, owner.upload(text.encode(), made))
    return made


def sections(caller, made):
    return {each["title"]: each for each in caller.get(f"/api/documents/{made['id']}/sections")["sections"]}


def pages(caller, made, **query):
    cursor, found = None, []
    while not found or cursor:
        page = caller.get(f"/api/documents/{made['id']}/text", params=query | {"cursor": cursor})
        found.append(page["text"])
        cursor = page["nextCursor"]
    return found


def search(caller, query, **options):
    return caller.post("/api/facts/search", {"query": query} | options)


def table(count, words="Tin"):
    return "Item,Price\n" + "".join(f"{words} {number},£{number}.50\n" for number in range(count))


@pytest.fixture
def chatbot(owner):
    return owner.key(facts=True, sees="public")


def test_the_text_has_each_heading_once_and_the_rows_in_order(owner, chatbot):
    [text] = pages(chatbot, sent(owner))

    lines = text.splitlines()
    assert [line for line in lines if line.startswith("#")] == ['## "Cats"', '## "Visits"', '## "Staff pay"']
    assert text.count("Cats") == 1
    places = [text.index(words) for words in ("Booster", "Claw", "Neutering", "Home", "consult", "Weekend")]
    assert places == sorted(places)


def test_the_text_follows_its_facts_and_has_no_copy_of_its_own(owner, chatbot):
    fees = sent(owner)
    assert search(chatbot, "booster")["passages"]
    correct(owner, saying(owner, "Booster"), "Cats: Booster. Price: £72")
    withdraw(owner, saying(owner, "Claw"))
    erase(owner, saying(owner, "Night call"))
    owner.add("Cats: Neutering. Price: £99", replaces=saying(owner, "Neutering")["id"])

    [passage] = search(chatbot, "booster")["passages"]
    for text in (*pages(chatbot, fees), passage["text"], chatbot.post("/api/context", {})["text"]):
        assert text.index("£72") < text.index("£99")
        assert not any(old in text for old in ("£68", "Claw", "Night call", "Neutering. Price: £95"))


def test_a_section_that_holds_nothing_visible_does_not_exist(owner, chatbot):
    fees = sent(owner)
    pay = sections(owner, fees)["Staff pay"]
    assert "£14" in search(chatbot, "weekend cover")["passages"][0]["text"]

    owner.patch(f"/api/documents/{fees['id']}/sections/{pay['id']}", {"visibility": "owners"})

    assert {title: each["facts"] for title, each in sections(chatbot, fees).items()} == {
        "Cats": 3,
        "Visits": 3,
    }
    chatbot.get(f"/api/documents/{fees['id']}/text?section={pay['id']}", expect=404)
    everything = [pages(chatbot, fees), use(chatbot, "read_document"), search(chatbot, "weekend cover pay")]
    assert not any(word in json.dumps(everything) for word in ("Staff pay", "£14", "Weekend"))
    assert "Weekend" in pages(owner, fees, section=pay["id"])[0]


def test_a_document_that_holds_nothing_visible_does_not_exist(owner, chatbot):
    hidden, empty = sent(owner, "Dogs are welcome.", "Rules"), document(owner, "Next", visibility="public")
    owner.patch(f"/api/facts/{saying(owner, 'Dogs')['id']}", {"visibility": "team"})
    team_only, fees = sent(owner, "The till is counted at five.", "Routines", "team"), sent(owner)

    assert [each["id"] for each in chatbot.get("/api/documents")["documents"]] == [fees["id"]]
    for each in (hidden, empty, team_only):
        for part in ("", "/sections", "/text"):
            chatbot.get(f"/api/documents/{each['id']}{part}", expect=404)
    assert len(owner.key(facts=True).get("/api/documents")["documents"]) == 4
    owner.patch(f"/api/facts/{saying(owner, 'Dogs')['id']}", {"visibility": "owners"})
    assert len(owner.key(facts=True).get("/api/documents")["documents"]) == 3


def test_a_hit_comes_with_its_short_section_and_its_note(owner, chatbot):
    fees = sent(owner)

    passage = search(chatbot, "night call", limit=1)["passages"][0]

    assert (passage["title"], passage["complete"]) == ("Visits", True)
    assert (passage["documentId"], passage["sectionId"]) == (
        fees["id"],
        sections(owner, fees)["Visits"]["id"],
    )
    assert all(words in passage["text"] for words in ("Home visit", "£180", "exclude the consult fee"))


def test_a_rule_comes_with_its_exceptions_and_an_exception_with_its_rule(owner):
    rules = (
        "## Cancelling\n\nIt is free with a day's notice.\n\n### Exceptions\n\n- Operations need 48 hours.\n"
    )
    sent(owner, f"{rules}\n## Parking\n\nThere are six spaces.")

    for query in ("free notice", "operations"):
        [passage] = search(owner, query, limit=1)["passages"]
        assert ("a day's notice" in passage["text"], "48 hours" in passage["text"]) == (True, True)


def test_a_hit_in_a_long_list_comes_with_its_neighbours_and_the_documents_note(owner):
    rows = table(200).replace("Tin 100,", "Kettle,")
    sent(owner, f"{rows}\nAll prices exclude VAT.\n")

    [passage] = search(owner, "kettle")["passages"]
    everything = search(owner, "tin", limit=200)

    assert [f"Tin {number}." in passage["text"] for number in (97, 98, 102, 103)] == [
        False,
        True,
        True,
        False,
    ]
    assert ("exclude VAT" in passage["text"], passage["complete"]) == (True, False)
    assert sum(len(each["text"]) for each in everything["passages"]) <= 3000
    assert search(owner, "tin")["total"] == everything["total"] == 199


def test_a_dispute_is_marked_wherever_its_row_is_given(owner, agent):
    fees = sent(owner)
    agent.post(f"/api/facts/{saying(owner, 'Claw')['id']}/propose", {"text": "Cats: Claw trim. Price: £18"})

    for text in (*pages(agent, fees), search(agent, "booster")["passages"][0]["text"]):
        [line] = [line for line in text.splitlines() if "£16" in line]
        assert "Not settled" in line


def test_a_long_document_comes_in_pages_that_skip_nothing(owner, ai):
    tins = sent(owner, table(700, "A large tin of plum tomatoes number"))

    read = pages(ai, tins)

    assert len(read) > 1
    assert sum(text.count("plum tomatoes") for text in read) == 700
    call = {"name": "read_document", "arguments": {"documentId": tins["id"]}}
    [content] = rpc(ai, "tools/call", call).json()["result"]["content"]
    assert 20_000 < len(content["text"]) < 30_000

    withdraw(owner, saying(owner, "number 3."))
    cursor = json.loads(content["text"])["nextCursor"]
    assert "changed" in ai.get(f"/api/documents/{tins['id']}/text?cursor={cursor}", expect=409)["message"]


def test_the_context_gives_everything_in_order_or_says_what_is_missing(owner, chatbot):
    fees = sent(owner)
    owner.add("We close at noon on Fridays.", visibility="public")

    whole = use(chatbot, "get_context", query="night")
    part = use(chatbot, "get_context", query="night call", maxTokens=140)

    assert whole["complete"]
    places = [whole["text"].index(words) for words in ('# "Fees" (whole', "Booster", "Night call", "Fridays")]
    assert places == sorted(places)
    assert not part["complete"]
    assert all(
        words in part["text"] for words in ("part of a document", "£180", "consult fee", "Not complete")
    )

    sent(owner, table(150), "Tins")
    assert f"(documentId {fees['id']})" in use(chatbot, "get_context", query="night", maxTokens=1500)["text"]


def test_the_tool_lists_the_contents_and_reads_a_section_by_id_or_title(owner, chatbot):
    fees = sent(owner)
    cats = sections(owner, fees)["Cats"]["id"]

    contents = use(chatbot, "read_document")["text"]

    assert f'# "Fees" (documentId {fees["id"]}, facts: 7)\n- "Cats" (section {cats}, facts: 3)' in contents
    for section in (cats, "cats"):
        text = use(chatbot, "read_document", documentId=fees["id"], section=section)["text"]
        assert ("Booster" in text, "Home visit" in text) == (True, False)
    assert (
        use(chatbot, "read_document", documentId=fees["id"], section="Dogs", refused=True)["code"]
        == "invalid"
    )


def test_a_search_through_the_connector_stays_under_6000_characters(owner, ai):
    long_rows = "".join(f'Pizza {n},"12"" with {"tomato and " * 20}basil",£{n}\n' for n in range(40))
    sent(owner, f"Item,Toppings,Price\n{long_rows}")

    call = {"name": "search_facts", "arguments": {"query": "pizza tomato"}}
    result = rpc(ai, "tools/call", call).json()["result"]

    assert len(result["content"][0]["text"]) <= 6000
    found = result["structuredContent"]
    assert (found["total"], bool(found["passages"]), "read_document" in found["hint"]) == (40, True, True)


def test_fetch_gives_the_section(owner, chatbot):
    sent(owner)
    [first, *_] = use(chatbot, "search", query="night call", path="/mcp/knowledge")["results"]
    text = use(chatbot, "fetch", id=first["id"], path="/mcp/knowledge")["text"]
    assert ("Home visit" in text, "consult fee" in text, "Booster" in text) == (True, True, False)


def test_all_prices_rise_with_one_read_one_send_and_one_approval(owner, ai, chatbot):
    fees = sent(owner)
    owner.patch(f"/api/facts/{saying(owner, 'Weekend')['id']}", {"visibility": "owners"})
    text = use(ai, "read_document", documentId=fees["id"])["text"]

    waiting = use(ai, "send_document", documentId=fees["id"], text=text.replace("£95", "£100"))

    assert waiting["status"] == "pending"
    assert [waiting["counts"][kind] for kind in ("new", "changed", "removed")] == [0, 2, 0]
    assert pages(chatbot, fees) == [text]
    approve(owner, waiting)
    assert pages(chatbot, fees) == [text.replace("£95", "£100")]
    assert saying(owner, "Weekend")["visibility"] == "owners"
    assert "consult fee" in search(chatbot, "night call", limit=1)["passages"][0]["text"]


def test_an_assistant_sends_what_it_read_from_a_photo(owner, ai):
    menu = "# Lunch\n\n| Dish | Price |\n|---|---|\n| Soup | £5 |\n| Pie | £9 |"
    approve(owner, use(ai, "send_document", name="Lunch board", text=menu))

    assert ai.search("soup") == ["Lunch: Soup. Price: £5"]
    assert use(ai, "send_document", name="Lunch board", text=menu)["status"] == "approved"
    assert use(ai, "send_document", text=menu, refused=True)["fields"][0]["field"] == "name"
