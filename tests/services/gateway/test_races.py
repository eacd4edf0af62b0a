"""A request that was let in, and is overtaken while it waits for a lock."""

import asyncio

import pytest

from shoplore_cli.databases import connected
from tests.harness.callers import PASSWORD
from tests.harness.in_process import rows, until

WAITING = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


async def overtaken(database, request, *statements):
    """The response to a request that had to wait for these statements to commit."""
    async with connected(database.administrator_url) as connection, connection.transaction():
        for statement in statements:
            await connection.execute(statement)
        sending = asyncio.create_task(request)
        await until(lambda: rows(database, WAITING), "the request to wait")
    return await sending


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("POST /api/auth/password", {"current": PASSWORD, "new": "chosen with the old one"}),
        ("POST /api/me/close", {"password": PASSWORD, "confirm": "DELETE"}),
    ],
)
async def test_a_password_that_has_just_been_reset_is_good_for_nothing(anyone, database, route, body):
    person = await anyone.sign_up()
    reset = f"UPDATE users SET password_hash = 'reset' WHERE email = '{person.email}'"

    response = await overtaken(database, person.send(route, body), reset)

    assert response.status == 403
    assert await rows(database, "SELECT password_hash FROM users WHERE email = $1", person.email) == [
        ("reset",)
    ]


async def test_a_sign_in_does_not_outlive_the_password_that_it_used(anyone, database):
    email = (await anyone.sign_up()).email
    signing_in = anyone.send("POST /api/auth/signin", {"email": email, "password": PASSWORD})
    reset = f"UPDATE users SET password_hash = 'reset' WHERE email = '{email}'"
    assert (await overtaken(database, signing_in, reset)).status == 401


@pytest.mark.parametrize(
    ("change", "status"), [("DELETE FROM memberships", 404), ("UPDATE memberships SET role = 'viewer'", 403)]
)
@pytest.mark.parametrize(
    ("route", "body"),
    [("POST /api/invites", {"role": "owner"}), ("POST /api/keys", {"name": "Last", "access": "full"})],
)
async def test_someone_who_is_losing_their_role_leaves_no_way_back(
    anyone, database, route, body, change, status
):
    owner = await anyone.new_owner()
    response = await overtaken(database, owner.send(route, body), "SELECT FROM workspaces FOR UPDATE", change)
    assert response.status == status


async def test_an_invite_that_is_being_cancelled_lets_nobody_in(anyone, database):
    invite = await (await anyone.new_owner())("POST /api/invites", {"role": "admin"})
    accepting = (await anyone.sign_up()).send("POST /api/invites/accept", {"token": invite["token"]})
    response = await overtaken(
        database, accepting, "SELECT FROM workspaces FOR UPDATE", "DELETE FROM invites"
    )
    assert response.status == 404


async def test_no_agent_token_is_made_as_facts_are_turned_off(anyone, database):
    owner = await anyone.new_owner()
    await owner("POST /api/memory/on", {"agree": True})
    making = owner.send("POST /api/agent-tokens", {"name": "An agent"})
    turn_off = "UPDATE workspaces SET facts_on = false, consent_version = NULL"
    assert (await overtaken(database, making, turn_off)).status == 409
