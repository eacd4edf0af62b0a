"""Every table is classed, and its class is true. A new table fails here until it has a line in `CLASSES`."""

import json
from typing import NamedTuple

import pytest

from shoplore_cli.services import Service
from tests.harness.callers import PASSWORD, sign_up
from tests.harness.facts import brief, export, fill, turn_off
from tests.harness.servers import query
from tests.harness.stack import wait_until
from tests.harness.traces import tables, tables_holding


class Class(NamedTuple):
    # WIPED by a turn-off. KEPT until the business is deleted. A TOMBSTONE of ids and counters outlives that.
    # A PASSING row goes once it is delivered. APART: it belongs to a person or to the installation.
    life: str
    # Where in the export its rows appear.
    exported: str | None = None


WIPED, KEPT, TOMBSTONE, PASSING, APART = "wiped", "kept", "tombstone", "passing", "apart"
IN_EVERY_DATABASE = {"migrations": Class(APART)}
CLASSES = {
    "gateway": {
        "users": Class(APART),
        "sessions": Class(APART),
        "password_resets": Class(APART),
        "attempts": Class(APART),
        "data_key": Class(APART),
        "deletion_marks": Class(APART),
        "email_verifications": Class(APART),
        "second_factors": Class(APART),
        "second_factor_setups": Class(APART),
        "recovery_codes": Class(APART),
        "mail_queue": Class(PASSING),
        "idempotency_keys": Class(KEPT),
        "oauth_clients": Class(APART),
        "workspaces": Class(KEPT, "business"),
        "memberships": Class(KEPT),
        "former_members": Class(KEPT),
        "invites": Class(KEPT),
        "projects": Class(KEPT),
        "credentials": Class(KEPT),
        "tokens": Class(KEPT),
        "oauth_tickets": Class(KEPT),
        "followed_addresses": Class(WIPED),
        "deliveries": Class(PASSING),
        "outbox": Class(PASSING),
    },
    "business-memory": {
        "pages": Class(TOMBSTONE),
        "versions": Class(KEPT, "sections"),
        "idempotency_keys": Class(KEPT),
        "outbox": Class(PASSING),
    },
    "fact-memory": {
        "memories": Class(TOMBSTONE),
        "facts": Class(WIPED, "facts"),
        "wordings": Class(WIPED, "facts"),
        "system_reads": Class(WIPED, "facts"),
        "erasures": Class(WIPED),
        "deletion_marks": Class(APART),
        "review_items": Class(WIPED),
        "page_lines": Class(WIPED),
        "source_lines": Class(WIPED),
        "sections": Class(WIPED),
        "imports": Class(WIPED),
        "import_rows": Class(WIPED),
        "import_effects": Class(WIPED),
        "documents": Class(WIPED, "facts"),
        "fact_counts": Class(WIPED),
        "contacts": Class(KEPT, "contacts"),
        "sources": Class(KEPT, "brief"),
        "keep_lists": Class(KEPT, "keep"),
        "idempotency_keys": Class(KEPT),
        "outbox": Class(PASSING),
    },
    "activity-log": {
        "workspaces": Class(TOMBSTONE),
        "events": Class(KEPT),
        "webhooks": Class(KEPT),
        "webhook_deliveries": Class(KEPT),
        "idempotency_keys": Class(KEPT),
        "parked": Class(APART),
        "deletion_marks": Class(APART),
    },
}
TICKET = """
    INSERT INTO oauth_tickets (hash, kind, workspace_id, connector_id, client_id, expires_at)
    VALUES (uuid_send(gen_random_uuid()), 'refresh', $1, $2, 'a client', now() + interval '1 day')
"""

FOLLOWED = """
    INSERT INTO followed_addresses
        (workspace_id, document_id, sealed_address, host, follow, is_file, page_marks, due_at)
    VALUES ($1, gen_random_uuid(), 'sealed', $2, 'page', false, '{}', now() + interval '1 day')
"""


def classed(*lives):
    return {
        f"{service}.{table}"
        for service, classes in CLASSES.items()
        for table, class_ in (classes | IN_EVERY_DATABASE).items()
        if class_.life in lives
    }


def business_in_every_table(stack, word):
    owner = sign_up(stack.url).new_business(f"The {word} cafe", facts=True)
    fill(owner, word)
    brief(owner, f"We bake {word} bread.")
    owner.put("/api/redaction/keep", {"terms": [word]})
    owner.put("/api/business", {"sections": {"what": f"A {word} cafe"}})
    owner.post(
        "/api/contacts", {"name": f"The {word} dairy", "role": "dairy"}, headers={"Idempotency-Key": "a"}
    )
    owner.post("/api/business/confirm", headers={"Idempotency-Key": "b"})
    owner.post("/api/projects", {"name": word}, headers={"Idempotency-Key": word})
    webhook = owner.post("/api/webhooks", {"url": f"{stack.url}/{word}", "actions": ["webhook"]})
    owner.post(f"/api/webhooks/{webhook['id']}/test", headers={"Idempotency-Key": "c"})
    owner.delete(f"/api/members/{owner.invite('viewer').id}")
    owner.post("/api/invites", {"role": "viewer"})
    query(stack.database_url("gateway"), TICKET, owner.workspace, owner.key().id)
    query(stack.database_url("gateway"), FOLLOWED, owner.workspace, word)
    owner.events("fact.add")
    assert tables_holding(stack, owner.workspace) - classed(PASSING) == classed(WIPED, KEPT, TOMBSTONE)
    return owner


@pytest.mark.parametrize("service", Service)
def test_every_table_has_a_class(stack, service):
    assert tables(stack.database_url(service)) == (CLASSES[service] | IN_EVERY_DATABASE).keys()


def test_a_turn_off_empties_the_wiped_tables_and_no_other(stack):
    owner = business_in_every_table(stack, "fennowick")
    file = json.loads(export(owner))
    for classes in CLASSES.values():
        assert all("fennowick" in str(file[each.exported]) for each in classes.values() if each.exported)

    turn_off(owner)

    assert tables_holding(stack, owner.workspace) - classed(PASSING) == classed(KEPT, TOMBSTONE)


@pytest.mark.parametrize(
    ("path", "terms"), [("/api/workspace/delete", {}), ("/api/me/close", {"password": PASSWORD})]
)
def test_a_deleted_business_leaves_only_tombstones(stack, path, terms):
    owner = business_in_every_table(stack, "harrowplum")

    owner.post(path, {"confirm": "DELETE"} | terms)

    wait_until(lambda: tables_holding(stack, owner.workspace) == classed(TOMBSTONE), "the deletion", 60)
    assert tables_holding(stack, "harrowplum") == set()
