"""Two processes of every service: each gateway calls its own three back ends, over the same databases."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from shoplore_cli.databases import connected
from shoplore_cli.services import BACK_ENDS, Service
from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.servers import query
from tests.harness.stack import wait_until

WRONG = "not the right password"


def sign_in(url, person, password=PASSWORD, forwarded_for=None):
    headers = forwarded_for and {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https"}
    body = {"email": person.email, "password": password}
    return Caller(url).send("POST", "/api/auth/signin", body, headers=headers)


def second_set(stack, held, back_ends=BACK_ENDS):
    replicas = {service: held.enter_context(stack.replica(service)) for service in back_ends}
    urls = {
        f"SHOPLORE_{service.identifier.upper()}_URL": replica.url for service, replica in replicas.items()
    }
    return replicas | {Service.GATEWAY: held.enter_context(stack.replica(Service.GATEWAY, **urls))}


@pytest.fixture(scope="module")
def other_url(stack):
    with ExitStack() as held:
        yield second_set(stack, held)[Service.GATEWAY].url


@pytest.fixture
def here(stack):
    return sign_up(stack.url).new_business(facts=True)


@pytest.fixture
def there(here, other_url):
    return here.but(url=other_url)


def test_an_add_goes_by_the_page_as_the_other_gateway_has_just_left_it(here, there):
    def lines_beside(text):
        return [line["text"] for line in there.post("/api/facts", {"text": text})["pageLines"]]

    here.put("/api/business", {"sections": {"offer": "Sourdough £7.50"}})
    assert lines_beside("Sourdough is baked daily.") == ["Sourdough £7.50"]
    assert "[phone]" in there.add("For cakes, ring 020 7946 0321.")["text"]

    here.put("/api/business", {"sections": {"offer": "Sourdough £8", "place": {"contact": "020 7946 0321"}}})
    here.post("/api/business/confirm")

    assert lines_beside("Sourdough is baked in rye tins.") == ["Sourdough £8"]
    assert "020 7946 0321" in there.add("For pies, ring 020 7946 0321.")["text"]


@pytest.mark.parametrize(("kind", "body"), [("keys", {"access": "read"}), ("agent-tokens", {})])
def test_a_revoke_on_one_gateway_holds_on_the_other_at_once(here, there, kind, body):
    made = here.post(f"/api/{kind}", {"name": "till", **body})
    program = Caller(there.url, token=made["token"])
    assert program.get("/api/business")

    here.delete(f"/api/{kind}/{made['id']}")

    assert program.get("/api/business", expect=401)


def test_each_change_to_a_fact_shows_in_the_other_replicas_search(here, there):
    assert there.search("sourdough") == []

    fact = here.add("Sourdough is baked on Fridays.")
    assert there.search("sourdough") == ["Sourdough is baked on Fridays."]

    there.post(f"/api/facts/{fact['id']}/correct", {"text": "Sourdough is baked on Mondays."})
    assert here.search("sourdough") == ["Sourdough is baked on Mondays."]

    here.delete(f"/api/facts/{fact['id']}")
    assert there.search("sourdough") == []


def test_turning_off_on_one_replica_empties_the_others_index(here, there):
    here.add("Sourdough is baked on Fridays.")
    assert there.search("sourdough")

    here.post("/api/memory/off", {"confirm": "DELETE"})
    wait_until(
        lambda: here.send("POST", "/api/memory/on", {"agree": True}).status_code == 200, "the deletion"
    )

    assert there.search("sourdough") == []


def test_failed_sign_ins_are_counted_across_gateways(here, there):
    guesses = [sign_in(gateway.url, here, WRONG).status_code for gateway in [here, there] * 5]

    assert guesses == [401] * 10
    assert [sign_in(gateway.url, here).status_code for gateway in (here, there)] == [429, 429]


def test_a_clients_address_is_taken_only_from_a_named_proxy(stack, here):
    with stack.replica("gateway", TRUSTED_PROXIES="127.0.0.0/8") as proxied:
        for _ in range(10):
            sign_in(proxied.url, here, WRONG, forwarded_for="192.0.2.1")

        assert sign_in(proxied.url, here, forwarded_for="192.0.2.1").status_code == 429
        assert sign_in(proxied.url, here, forwarded_for="192.0.2.2, 192.0.2.1").status_code == 429
        assert "Secure" in sign_in(proxied.url, here, forwarded_for="192.0.2.2").headers["Set-Cookie"]
    assert "Secure" not in sign_in(stack.url, here, forwarded_for="192.0.2.1").headers["Set-Cookie"]


def test_each_event_appears_once(stack, here, there):
    def write(number):
        return [here, there][number % 2].put("/api/business", {"sections": {"notes": f"Draft {number}"}})

    with ThreadPoolExecutor(8) as pool:
        versions = [page["version"] for page in pool.map(write, range(40))]
    wait_until(
        lambda: not query(stack.database_url("business-memory"), "TABLE outbox"), "the outbox to drain"
    )

    assert sorted(versions) == list(range(1, 41))
    assert len(there.events("business.update")) == 40


def test_replicas_can_migrate_at_once(stack, servers):
    database = servers.fresh_database()

    with ExitStack() as held, ThreadPoolExecutor() as pool:
        replicas = [
            stack.replica(
                "business-memory", SHOPLORE_DATABASE_URL=database.url, SHOPLORE_REDIS_PREFIX=database.name
            )
            for _ in range(2)
        ]
        logs = "".join(replica.output.read_text() for replica in list(pool.map(held.enter_context, replicas)))

    assert logs.count("migration.applied") == len(query(database.url, "TABLE migrations")) > 0


async def test_sigterm_lets_a_request_under_way_finish(stack, here):
    database = stack.database_url("business-memory")
    waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"

    with ExitStack() as held, ThreadPoolExecutor() as pool:
        replicas = second_set(stack, held, [Service.BUSINESS_MEMORY])
        leaving = here.but(url=replicas[Service.GATEWAY].url)
        async with connected(database) as blocker, blocker.transaction():
            await blocker.execute("LOCK pages")
            write = pool.submit(leaving.put, "/api/business", {"sections": {"what": "A bakery"}})
            wait_until(lambda: query(database, waiting), "the write to wait")
            for replica in replicas.values():
                replica.process.terminate()
            outputs = [replica.output for replica in replicas.values()]
            wait_until(lambda: all("service.stopping" in each.read_text() for each in outputs), "the drain")

        assert (await asyncio.wrap_future(write))["sections"]["what"] == "A bakery"
        assert [replica.process.wait(60) for replica in replicas.values()] == [0, 0]
