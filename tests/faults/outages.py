"""Ways to take a part of a stack away, and to see what its callers are told."""

import socket
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.callers import Caller
from tests.harness.servers import query
from tests.harness.stack import wait_until

# Tells a hang from an answer. The product's own waits are about ten seconds.
HANG = 30
SENDERS = ("gateway", "business-memory", "fact-memory")


def kill(stack, part):
    """SIGKILL, returning once `up` has started another."""
    old = stack.pid(part)
    psutil.Process(old).kill()
    wait_until(lambda: stack.pid(part) != old, f"another {part}")


@contextmanager
def frozen(stack, part):
    """SIGSTOP, for its children too: PostgreSQL has one for each connection."""
    parent = psutil.Process(stack.pid(part))
    parent.suspend()
    children = parent.children()
    try:
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.suspend()
        yield
    finally:
        for process in [*children, parent]:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def wait_for_recovery(stack):
    def healthy():
        with suppress(requests.ConnectionError):
            return Caller(stack.url, token=stack.operator_token).send("GET", "/ops/health").ok

    wait_until(healthy, "every service to be ready")


def wait_for_receipts(stack):
    """After this nothing is sent again, so the activity log is as it will stay."""
    urls = [stack.database_url(service) for service in SENDERS]
    wait_until(lambda: not any(query(url, "TABLE outbox") for url in urls), "empty outboxes", 30)


def gauge(stack, service, name):
    text = Caller(stack.service_url(service), token=stack.operator_token).send("GET", "/metrics").text
    [family] = [each for each in text_string_to_metric_families(text) if each.name == f"shoplore_{name}"]
    return family.samples[0].value


def in_flight(stack, service):
    """Not counting the request that asks."""
    return gauge(stack, service, "requests_in_flight") - 1


def assert_unavailable(response, *parts):
    """A 503 that names one of these parts, and says when to try again."""
    assert response.status_code == 503, response.text
    error = response.json()["error"]
    assert error["code"] == "unavailable"
    assert any(part in error["message"] for part in parts), error["message"]
    assert int(response.headers["Retry-After"]) > 0


def begin_request(caller, method, path, *, length=0, body=b"", kind="application/json"):
    """A socket that has sent a request's head and `body`, and reads nothing."""
    address = urlsplit(caller.url)
    headers = {"Host": address.netloc, "Content-Length": length, "Content-Type": kind}
    if caller.cookies:
        headers["Cookie"] = "; ".join(map("=".join, caller.cookies.items()))
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    connection = socket.create_connection((address.hostname, address.port), timeout=HANG)
    connection.sendall(f"{method} {path} HTTP/1.1\r\n{head}\r\n".encode() + body)
    return connection


def status_from(connection):
    with connection.makefile("rb") as reply:
        return int(reply.readline().split()[1])


def seed_facts(stack, owner, count, *, words=1):
    """Copies of one fact with a number each, put straight into the database."""
    url, original = stack.database_url("fact-memory"), owner.add("The ovens are cleaned every week.")
    query(
        url,
        """
        WITH counted AS (
            UPDATE memories SET last_number = last_number + $3, fact_count = fact_count + $3,
                                epoch = gen_random_uuid()
            WHERE workspace_id = $1 RETURNING last_number
        )
        INSERT INTO facts (workspace_id, number, id, version, text, fingerprint, source, adder_kind, adder_id,
                           origin_mark, created_at, updated_at)
        SELECT workspace_id, last_number - n + 1, gen_random_uuid(), version,
               'Shelf ' || n || ' holds' || repeat(' flour', $4), gen_random_uuid(), source, adder_kind,
               adder_id, gen_random_uuid(), created_at, updated_at
        FROM facts, counted, generate_series(1, $3) AS n WHERE workspace_id = $1 AND id = $2
        """,
        *(owner.workspace, original["id"], count, words),
    )
