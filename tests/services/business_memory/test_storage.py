"""What stays in the database, and when an event leaves it."""

from shoplore_common import streams
from shoplore_common.contracts import base, business
from tests.harness.in_process import ask, new_owner, rows, until

WRITE = {"sections": {"notes": "zebrafinch"}}


async def test_an_erased_version_leaves_the_database(client, database):
    owner = new_owner()
    for notes in ("hunter2", "Ask for the code"):
        await ask(client, owner, business.WRITE, {"sections": {"notes": notes}})

    await ask(client, owner, business.ERASE_VERSION, {"version": 1})

    assert "hunter2" not in str([await rows(database, f"TABLE {name}") for name in ("versions", "outbox")])


async def test_a_deleted_business_is_gone_and_refuses_late_writes(client, database):
    owner, other = new_owner(), new_owner()
    for caller in (owner, other):
        await ask(client, caller, business.WRITE, WRITE)

    for _ in range(2):
        await ask(client, owner, base.delete_workspace("business-memory"))
    await ask(client, owner, business.WRITE, WRITE, expect=404)

    assert await rows(database, "SELECT FROM versions WHERE workspace_id = $1", owner.workspace.id) == []
    assert (await ask(client, other, business.READ))["version"] == 1


async def test_a_write_whose_event_cannot_be_saved_is_not_made(client, database):
    owner = new_owner()
    await rows(database, "ALTER TABLE outbox ADD CONSTRAINT refuse CHECK (event NOT LIKE '%goals%')")
    error = await ask(client, owner, business.WRITE, {"sections": {"goals": "zebrafinch"}}, expect=500)

    assert "zebrafinch" not in str(error)
    assert (await ask(client, owner, business.READ))["version"] == 0


async def test_an_event_is_sent_again_until_its_receipt_comes(client, settings, database):
    await rows(database, "DELETE FROM outbox")
    owner = new_owner()
    async with streams.connect(settings) as redis:

        async def sent():
            entries = await streams.events(redis, settings).take(100)
            return [entry for entry in entries if str(owner.workspace.id).encode() in entry[b"event"]]

        async def settled():
            return not await rows(database, "TABLE outbox")

        # An import's write, since an owner's also sends `business.confirm`.
        await ask(client, owner, business.FILL_EMPTY, WRITE["sections"])
        [entry] = await until(sent, "the event")
        assert b"zebrafinch" not in entry[b"event"]
        await rows(database, "UPDATE outbox SET due_at = now()")
        assert entry in await until(sent, "the event again")

        await streams.receipts(redis, settings, "business-memory").add([{b"ids": entry[b"id"]}])
        await until(settled, "the row to go")
