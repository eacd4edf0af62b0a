"""SHOPLORE_SEALING_KEY can be added or changed later, and is needed from then on."""

import secrets
import time

import pyotp
import pytest

from shoplore_common.errors import StartupError
from tests.harness.callers import PASSWORD
from tests.harness.in_process import rows


async def test_second_factors_work_through_each_change_of_key(start_gateway, database):
    person = await (await start_gateway()).sign_up()
    app = pyotp.TOTP((await person("POST /api/me/second-factor", {"password": PASSWORD}))["secret"])
    await person("POST /api/me/second-factor/confirm", {"code": app.now()})
    first, second = secrets.token_hex(32), secrets.token_hex(32)

    # With no key set, the operator token wraps it, so the database alone is still not enough.
    with pytest.raises(StartupError, match="SHOPLORE_OPERATOR_TOKEN"):
        await start_gateway(operator_token=secrets.token_hex(32))
    await start_gateway(sealing_key=first)
    await start_gateway(sealing_key=second, old_sealing_key=first)
    restarted = await start_gateway(sealing_key=second)

    proof = {"email": person.email, "password": PASSWORD, "code": app.at(time.time() + 30)}
    await restarted("POST /api/auth/signin", proof)
    assert await rows(database, "SELECT wrapped FROM data_key") == [(True,)]
    for wrong in (None, first):
        with pytest.raises(StartupError, match="SHOPLORE_SEALING_KEY"):
            await start_gateway(sealing_key=wrong)
