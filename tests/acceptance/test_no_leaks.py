"""Words go in through every route, and are then looked for wherever they must not be."""

import json
import socket
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from uuid import uuid4

import pytest

from shoplore_cli.services import Service
from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.servers import query
from tests.harness.stack import Stack, wait_until
from tests.harness.sweep import Sweep
from tests.harness.traces import redis_commands, tables, tables_holding

MARKER, KEY = "zorblax", "quuxkey"
# The facts layer replaces personal data. Accounts, the Business page and the keep list save it as typed.
REPLACED = f"{MARKER}: ask Maria Quintero, mq47@example.com, card 4111 1111 1111 1111"
AS_TYPED = f"{MARKER}: ask James Okafor, jo83@example.com"
PERSONAL = ("Quintero", "mq47", "4111 1111")
WORDS = (MARKER, *PERSONAL, "Okafor", "jo83")
FACTS_LAYER = (
    *("/api/facts", "/api/system-reads", "/api/checkins", "/api/sources", "/api/redaction/preview"),
    *("/api/questions", "/api/review", "/api/imports", "/api/context", "/api/documents"),
)
# Each of these is tried by a person of its own, who is of no more use afterwards.
ENDINGS = ("/api/auth/", "/api/me/close", "/api/workspace/", "/api/workspaces", "/api/memory/off")


@dataclass
class Seen:
    stack: Stack
    errors: list = field(default_factory=list)
    redis: list = field(default_factory=list)
    # The status of each route's sound request, and what it became when the databases refused every row.
    sound: dict = field(default_factory=dict)
    forced: dict = field(default_factory=dict)

    def send(self, caller, method, path, **options):
        response = caller.but().send(method, path, **options)
        if not response.ok:
            self.errors.append(f"{method} {response.headers} {response.text}")
        elif path == "/api/facts/batch":
            self.errors += [json.dumps(each) for each in response.json()["results"] if "error" in each]
        return response.status_code


def found_in(text, *words):
    return [line[:300] for line in text.splitlines() if any(word.lower() in line.lower() for word in words)]


def real_path(owner, path):
    """With the id of something that exists, where the route takes text for it."""
    if path.startswith("/api/facts/{id}"):
        return path.format(id=owner.add(f"We keep {len(path)} cups.")["id"])
    if path.startswith("/api/review/{id}"):
        return path.format(id=owner.post("/api/questions", {"text": "Who takes the orders?"})["id"])
    if path.startswith("/api/documents/{id}"):
        return path.format(id=owner.post("/api/documents", {"name": "Notes"})["id"], sectionId=uuid4())
    return path.format(id=uuid4(), version=1, kind="interview")


def routes(stack, document):
    """Each route with its caller and sweep. A business to each, so that no text is a duplicate."""
    person = sign_up(stack.url)
    for template, operations in document["paths"].items():
        for method, operation in operations.items():
            owner = (sign_up(stack.url) if template.startswith(ENDINGS) else person).new_business(facts=True)
            caller = owner.invite("intern") if template == "/api/checkins" else owner
            text = REPLACED if template.startswith(FACTS_LAYER) else AS_TYPED
            email = f"{MARKER}.{uuid4().hex}@example.com"
            fitting = {"email": email, "current": PASSWORD, "key": "closed", "action": "answer"}
            sweep = Sweep(document, text, KEY, fitting)
            yield caller, method.upper(), template, real_path(owner, template), sweep, operation


@contextmanager
def rows_refused(stack):
    """PostgreSQL puts the whole of a refused row in its error."""

    def alter(how):
        for url in map(stack.database_url, Service):
            for table in tables(url) - {"memories", "pages", "attempts", "imports"}:
                query(url, f"ALTER TABLE {table} {how}")

    alter("ADD CONSTRAINT refuse CHECK (false) NOT VALID")
    yield
    alter("DROP CONSTRAINT refuse")


def send_broken_http(seen):
    """For the logs alone: aiohttp answers these before Shoplore sees them, quoting the line to its sender."""
    heads = [
        f"GET /api/facts?{REPLACED} HTTP/1.1\r\nHost: localhost",
        f"{MARKER} /api/facts HTTP/1.1\r\nHost: localhost",
        f"GET /api/facts HTTP/1.1\r\nHost: localhost\r\n{REPLACED.replace(':', '')}",
        f"GET /api/facts HTTP/1.1\r\nHost: localhost\r\nCookie: {REPLACED * 200}",
        f"POST /api/facts HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n{REPLACED}",
    ]
    for head in heads:
        with (
            socket.create_connection(("127.0.0.1", seen.stack.port), 60) as connection,
            suppress(ConnectionError),
        ):
            connection.sendall(f"{head}\r\n\r\n".encode())
            connection.recv(65_536)


def send_imports(seen, owner):
    fact = dict.fromkeys(("id", "text", "source", "createdAt", "withdrawReason", "addedBy"), REPLACED)
    # An export's facts come back word for word, so only the fixed-form rules read them, and no name is found.
    fact["text"] = REPLACED.replace("Maria Quintero", "[person]")
    facts = [fact, fact | {"status": REPLACED}, fact | {"validUntil": REPLACED}]
    business = {"id": REPLACED, "name": REPLACED}
    files = [
        {
            "format": "shoplore-memory",
            "version": 1,
            "business": business,
            "facts": facts,
            "notes": [REPLACED],
        },
        {"results": [{"memory": f"Orders: {REPLACED}", "user_id": REPLACED}]},
        {"name": "Maria Quintero", "entityType": "person", "observations": [REPLACED]},
    ]
    for file in (*map(json.dumps, files), f'Fact,Valid until\n"Cakes: {REPLACED}",\nTea,"{REPLACED}"'):
        owner.upload(file.encode())
        owner.post(f"/api/imports/{owner.upload(file.encode())['id']}/approve")
    notes = owner.post("/api/documents", {"name": REPLACED})
    for file in (f"# {REPLACED}\n\nItem,{REPLACED}\nTea,2", f"# {REPLACED}\n\n- Tea is hot\n- {REPLACED}"):
        owner.post(f"/api/imports/{owner.upload(file.encode(), notes)['id']}/approve")


@pytest.fixture(scope="module")
def seen():
    with Stack({"LOG_LEVEL": "debug", "RATE_LIMIT": 0}) as stack:
        seen, anyone = Seen(stack), Caller(stack.url)
        with redis_commands(stack) as seen.redis:
            every_route = list(routes(stack, anyone.get("/openapi.json")))
            with rows_refused(stack):
                for caller, method, template, path, sweep, operation in every_route:
                    if not template.startswith(ENDINGS[1:]) and template != "/api/imports":
                        seen.forced[method, template] = seen.send(
                            caller, method, path, **sweep.sound(operation)
                        )
            for caller, method, template, path, sweep, operation in every_route:
                seen.sound[method, template] = seen.send(caller, method, path, **sweep.sound(operation))
                seen.send(caller, method, sweep.in_path(template), **sweep.sound(operation))
                for options in sweep.odd(operation):
                    seen.send(caller, method, path, **options)
            seen.send(anyone, "GET", f"/api/{MARKER}", params={KEY: REPLACED})
            send_broken_http(seen)
            send_imports(seen, sign_up(stack.url).new_business(facts=True))
            outboxes = [url for url in map(stack.database_url, Service) if "outbox" in tables(url)]
            wait_until(lambda: not any(query(url, "SELECT 1 FROM outbox") for url in outboxes), "the events")
        yield seen


def test_the_words_really_went_in_and_errors_were_really_forced(seen):
    writes = {route: status for route, status in seen.sound.items() if route[0] in ("POST", "PUT", "PATCH")}
    refused = {path for (_, path), status in writes.items() if path.startswith(FACTS_LAYER) and status >= 300}

    assert refused == {
        f"/api/imports/{{id}}/{action}" for action in ("approve", "reject", "undo", "document")
    } | {f"/api/documents/{{id}}/{action}" for action in ("refresh", "following", "sections/{sectionId}")}
    assert {seen.forced["POST", "/api/facts"], seen.forced["PUT", "/api/business"]} == {500}
    assert "CheckViolationError" in seen.stack.log_text()
    assert (seen.stack.home / "logs" / "postgres.log").exists()
    holders = {"fact-memory.facts", "fact-memory.import_rows", "business-memory.versions", "gateway.users"}
    assert tables_holding(seen.stack, MARKER) >= holders


def test_no_log_has_them(seen):
    assert found_in(seen.stack.log_text() + seen.stack.output(), KEY, *WORDS) == []


@pytest.mark.parametrize("path", ["/metrics", "/logs"])
@pytest.mark.parametrize("service", Service)
def test_no_operators_route_has_them(seen, service, path):
    response = Caller(seen.stack.service_url(service), token=seen.stack.operator_token).send("GET", path)

    assert response.status_code == 200
    assert found_in(response.text, KEY, *WORDS) == []


def test_no_event_and_no_redis_value_has_them(seen):
    assert any("fact.add" in command for command in seen.redis)
    assert found_in("\n".join(seen.redis), KEY, *WORDS) == []
    assert [name for name in tables_holding(seen.stack, KEY, *WORDS) if "activity-log" in name] == []


def test_no_error_repeats_them_but_for_naming_an_unknown_key(seen):
    assert found_in("\n".join(seen.errors), *WORDS) == []
    assert all('"field"' in error for error in seen.errors if KEY in error)


def test_no_table_has_personal_data_of_the_facts_layer(seen):
    assert tables_holding(seen.stack, KEY, *PERSONAL) == set()
