"""Short ways to follow a web address, and to have it fetched again."""

from tests.harness.facts import approve
from tests.harness.servers import query
from tests.harness.stack import wait_until


def editions(owner, document):
    def when_read():
        found = owner.get("/api/imports", params={"documentId": document["id"]})["imports"]
        return all(each["status"] != "reading" for each in found) and found

    return wait_until(when_read, "the edition")


def follow(owner, url, **terms):
    """The document, with its first edition approved."""
    document = owner.post("/api/documents", {"url": url} | terms, expect=201)
    approve(owner, editions(owner, document)[0])
    return document


def refresh(owner, document):
    owner.post(f"/api/documents/{document['id']}/refresh", expect=202)
    return editions(owner, document)[0]


def following(owner, document):
    return owner.get(f"/api/documents/{document['id']}")["following"]


def make_due(stack, document, when="now()"):
    change = f"UPDATE followed_addresses SET due_at = {when} WHERE document_id = $1"
    query(stack.database_url("gateway"), change, document["id"])


def next_day(stack, owner, document, **times):
    before = following(owner, document)["fetchedAt"]
    make_due(stack, document, **times)
    wait_until(lambda: following(owner, document)["fetchedAt"] != before, "the daily fetch", 120)
    return editions(owner, document)
