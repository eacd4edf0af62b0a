import re

from tests.harness.callers import PASSWORD
from tests.harness.in_process import rows

STRANGER = {"email": "stranger@example.com", "password": PASSWORD, "name": "Sam"}


async def test_an_invite_is_printed_and_good_only_while_no_account_exists(start_gateway, servers, capsys):
    settings = {"database_url": servers.fresh_database().url, "signup": "invite", "print_invite": True}
    anyone = await start_gateway(**settings)
    await start_gateway(**settings)
    first, second = re.findall(r"/invite/(\S+)", capsys.readouterr().err)

    await anyone.sign_up(invite=first)

    await anyone("POST /api/auth/signup", STRANGER | {"invite": second}, expect=403)
    await start_gateway(**settings)
    assert "/invite/" not in capsys.readouterr().err


async def test_signing_up_needs_an_invite_that_is_unused(start_gateway):
    anyone = await start_gateway(signup="invite")
    token = (await anyone.bearing()("POST /ops/invites"))["token"]
    person = await anyone.sign_up(invite=token)

    assert (await person("GET /api/me"))["workspaces"] == []
    for invite in (None, "made up", token):
        await anyone("POST /api/auth/signup", STRANGER | {"invite": invite}, expect=403)
    # Someone without an invite does not learn who has an account.
    await anyone("POST /api/auth/signup", STRANGER | {"email": person.email}, expect=403)


async def test_invites_sign_ins_and_reset_links_run_out(anyone, database):
    owner = await anyone.new_owner()
    invite = await owner("POST /api/invites", {"role": "admin"})
    reset = await anyone.bearing()("POST /ops/reset-links", {"email": owner.email})

    for table in ("invites", "sessions", "password_resets"):
        await rows(database, f"UPDATE {table} SET expires_at = now()")

    await anyone("POST /api/auth/signup", STRANGER | {"invite": invite["token"]}, expect=403)
    await anyone("POST /api/auth/reset", {"token": reset["token"], "new": PASSWORD}, expect=401)
    await owner("GET /api/me", expect=401)


async def test_no_secret_is_stored_as_it_was_given(anyone, database):
    owner = await anyone.new_owner()
    made = [
        await owner("POST /api/invites", {"role": "admin"}),
        await owner("POST /api/keys", {"name": "A key", "access": "full"}),
        await anyone.bearing()("POST /ops/reset-links", {"email": owner.email}),
    ]
    given = [PASSWORD, owner.headers["Cookie"].split("=")[1], *(each["token"] for each in made)]

    tables = await rows(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    stored = str([await rows(database, f"TABLE {table}") for (table,) in tables])

    assert "$argon2id$" in stored
    assert [secret for secret in given if secret in stored] == []
