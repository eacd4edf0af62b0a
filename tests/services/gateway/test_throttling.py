import asyncio

import pytest

from tests.harness.callers import PASSWORD
from tests.harness.in_process import rows


async def sign_in(visitor, person, password=PASSWORD):
    return await visitor.send("POST /api/auth/signin", {"email": person.email, "password": password})


async def guess(visitor, person, times):
    tries = [sign_in(visitor, person, "a guess") for _ in range(times)]
    return sorted(response.status for response in await asyncio.gather(*tries))


def forwarded(visitor, hops):
    return visitor.sending({"X-Forwarded-For": hops})


async def test_ten_failures_hold_an_account_back_for_fifteen_minutes(anyone, database):
    person, other = await anyone.sign_up(), await anyone.sign_up()

    assert await guess(anyone, person, 12) == [401] * 10 + [429] * 2

    refused = await sign_in(anyone, person)
    assert refused.status == 429
    assert 12 * 60 < int(refused.headers["Retry-After"]) <= 15 * 60
    assert (await sign_in(anyone, other)).ok
    await rows(database, "UPDATE attempts SET expires_at = expires_at - interval '15 minutes'")
    assert (await sign_in(anyone, person)).ok


async def test_sign_ins_that_succeed_are_not_counted(anyone):
    person = await anyone.sign_up()
    await guess(anyone, person, 9)
    for _ in range(3):
        assert (await sign_in(anyone, person)).ok


async def test_a_sign_in_left_open_is_no_way_to_guess_the_password(anyone):
    person = await anyone.sign_up()
    for _ in range(5):
        await person("POST /api/auth/password", {"current": "a guess", "new": PASSWORD}, expect=403)
        await person("POST /api/me/close", {"password": "a guess", "confirm": "DELETE"}, expect=403)
    await person("POST /api/me/close", {"password": PASSWORD, "confirm": "DELETE"}, expect=429)


async def test_a_forwarded_address_counts_for_nothing_unless_a_named_proxy_gives_it(start_gateway):
    anyone = await start_gateway(trusted_proxies="192.0.2.0/24")
    person = await anyone.sign_up()
    await guess(forwarded(anyone, "198.51.100.1"), person, 10)
    assert (await sign_in(forwarded(anyone, "198.51.100.2"), person)).status == 429


@pytest.mark.parametrize(
    ("client", "same_client"),
    [
        ("198.51.100.1", "203.0.113.9, 198.51.100.1, 192.0.2.7"),
        ("198.51.100.1:40001", "198.51.100.1:40002, 192.0.2.7:443"),
        ("2001:db8::1", "[2001:db8::1]:40002"),
    ],
)
async def test_behind_named_proxies_each_client_has_its_own_count(start_gateway, client, same_client):
    anyone = await start_gateway(trusted_proxies="127.0.0.1, 192.0.2.0/24")
    person = await anyone.sign_up()
    await guess(forwarded(anyone, client), person, 10)

    assert (await sign_in(forwarded(anyone, same_client), person)).status == 429
    assert (await sign_in(forwarded(anyone, "198.51.100.2"), person)).ok


@pytest.mark.parametrize(
    ("settings", "secure"),
    [({}, False), ({"trusted_proxies": "127.0.0.1"}, True), ({"public_url": "https://shop.example"}, True)],
)
async def test_https_is_taken_from_a_named_proxy_or_the_public_address(start_gateway, settings, secure):
    anyone = await start_gateway(**settings)
    response = await sign_in(anyone.sending({"X-Forwarded-Proto": "https"}), await anyone.sign_up())
    assert ("Secure" in response.headers["Set-Cookie"]) == secure


@pytest.mark.parametrize("redis", ["there", "away"])
async def test_each_credential_has_its_own_allowance(start_gateway, tmp_path, redis):
    away = {"redis_url": f"unix://{tmp_path}/none", "redis_cluster": False}
    anyone = await start_gateway(rate_limit=5, **away if redis == "away" else {})
    owner = await anyone.new_owner()
    key = anyone.bearing((await owner("POST /api/keys", {"name": "A key", "access": "read"}))["token"])

    responses = await asyncio.gather(*(key.send("GET /api/me") for _ in range(7)))

    assert sorted(response.status for response in responses) == [200] * 5 + [429] * 2
    assert all(1 <= int(each.headers["Retry-After"]) <= 60 for each in responses if not each.ok)
    await owner("GET /api/me")


async def test_replicas_share_an_allowance_and_zero_means_no_limit(start_gateway):
    here, there = await start_gateway(rate_limit=4), await start_gateway(rate_limit=4)
    unlimited = await start_gateway(rate_limit=0)
    cookie = (await here.sign_up()).headers

    gateways = [here, there] * 3 + [unlimited]
    statuses = [(await each.sending(cookie).send("GET /api/me")).status for each in gateways]

    assert statuses == [200, 200, 200, 200, 429, 429, 200]
