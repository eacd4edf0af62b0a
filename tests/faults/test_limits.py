"""Each stated limit: the most that is allowed works, and one more is refused."""

import json
from itertools import cycle, islice

import pytest

from tests.faults.outages import HANG, begin_request, status_from
from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.servers import query
from tests.harness.stack import wait_until

MIB = 1024 * 1024


def words(length):
    """Characters are code points, so some of these take four bytes, or twelve when escaped."""
    return "".join(islice(cycle("we bake 🍞 in the café every day and "), length - 1)) + "."


def in_pieces(data):
    """A body that is sent without Content-Length."""
    return (data[start : start + MIB] for start in range(0, len(data), MIB))


def answer(length):
    return {"answers": [{"key": "hours", "question": "When?", "text": words(length)}]}


def batch(count):
    return {"facts": [{"text": f"Shelf {n} holds the flour."} for n in range(count)]}


either_way = pytest.mark.parametrize("sent", [bytes, in_pieces], ids=["with-length", "chunked"])


@either_way
@pytest.mark.parametrize(
    ("route", "field", "limit", "body"),
    [
        ("POST /api/facts", "text", 2000, None),
        ("POST /api/facts/{id}/correct", "text", 2000, None),
        ("POST /api/facts/{id}/withdraw", "reason", 2000, None),
        ("POST /api/redaction/preview", "text", 2000, None),
        ("PUT /api/sources/interview", "answers.0.text", 2000, answer),
        ("PUT /api/sources/brief", "text", 20_000, None),
        ("POST /api/checkins", "text", 20_000, None),
        ("POST /api/facts/search", "query", 1000, None),
        ("POST /api/context", "query", 1000, None),
        ("POST /api/system-reads", "system", 80, None),
        ("POST /api/facts/batch", "facts", 200, batch),
        (
            "PUT /api/redaction/keep",
            "terms",
            1000,
            lambda count: {"terms": [f"Rose {n}" for n in range(count)]},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_field(owner, route, field, limit, body, sent):
    method, path = route.format(id=owner.add("We open at nine.")["id"]).split()
    caller = owner.invite("intern") if path == "/api/checkins" else owner

    def data(size):
        return sent(json.dumps(body(size) if body else {field: words(size)}).encode())

    refusal = caller.call(method, path, data=data(limit + 1), expect=422)
    assert [problem["field"] for problem in refusal["fields"]] == [field]
    assert caller.send(method, path, data=data(limit)).ok


@pytest.mark.parametrize(("length", "status"), [(14, 422), (15, 201), (200, 201), (201, 422)])
def test_a_password(victim, length, status):
    body = {"email": f"length{length}@example.com", "name": "Robin", "password": words(length)}
    Caller(victim.url).post("/api/auth/signup", body, expect=status)


@either_way
def test_a_body(owner, sent):
    fact = b'{"text": "We open at nine."}'
    assert owner.post("/api/facts", data=sent(fact.ljust(2 * MIB + 1)), expect=413)["code"] == "too_large"
    owner.post("/api/facts", data=sent(fact.ljust(2 * MIB)), expect=201)


def test_the_values_in_a_body(victim):
    def refused(count):
        problems = Caller(victim.url).post("/api/auth/signin", dict.fromkeys(range(count)), expect=422)
        return problems["fields"][0]["field"]

    assert (refused(5000), refused(5001)) == ("email", "body")


@either_way
def test_an_import(owner, sent):
    file = b'{"facts": [{"text": "We open at nine."}]}'
    assert owner.post("/api/imports", data=sent(file.ljust(128 * MIB + 1)), expect=413)["code"] == "too_large"
    wait_until(lambda: not owner.get("/api/imports")["imports"], "the refused file to be forgotten", HANG)
    assert owner.upload(sent(file.ljust(128 * MIB)))["counts"]["new"] == 1


@pytest.mark.parametrize(("path", "limit"), [("/api/facts", 2 * MIB), ("/api/imports", 128 * MIB)])
def test_too_large_a_length_is_refused_before_the_body_is_sent(owner, path, limit):
    with begin_request(owner, "POST", path, length=limit + 1) as connection:
        assert status_from(connection) == 413


def test_one_import_is_read_at_a_time_in_each_business(victim, owner):
    file = b"We open at nine.\n"
    with begin_request(owner, "POST", "/api/imports", length=len(file), body=file[:5]) as first:
        wait_until(lambda: owner.get("/api/imports")["imports"], "the upload to begin", HANG)
        assert owner.post("/api/imports", data=file, expect=409)["code"] == "conflict"
        assert sign_up(victim.url).new_business(facts=True).upload(file)["status"] == "pending"
        first.sendall(file[5:])
        assert status_from(first) == 202


def test_facts_in_a_business(victim, owner):
    erasable = owner.add("We open at nine.")
    nearly_full = "UPDATE memories SET fact_count = 99998 WHERE workspace_id = $1"
    query(victim.database_url("fact-memory"), nearly_full, owner.workspace)

    *fitting, past = owner.post("/api/facts/batch", batch(3))["results"]
    assert all("fact" in result for result in fitting)
    assert past["error"]["code"] == "memory_full"
    assert owner.post("/api/facts", {"text": "We close at five."}, expect=409)["code"] == "memory_full"
    waiting = owner.upload(b"We close at five.\n")
    assert owner.post(f"/api/imports/{waiting['id']}/approve", expect=409)["code"] == "memory_full"

    owner.delete(f"/api/facts/{erasable['id']}")
    assert owner.post(f"/api/imports/{waiting['id']}/approve")["added"] == 1


def test_open_review_items(victim, owner):
    query(
        victim.database_url("fact-memory"),
        """
        INSERT INTO review_items (workspace_id, kind, facts, text, adder_kind, adder_id)
        SELECT $1, 'question', '{}', 'Who has key ' || n || '?', 'user', $2 FROM generate_series(1, 999) AS n
        """,
        *(owner.workspace, owner.id),
    )
    owner.post("/api/questions", {"text": "Do we open on Sundays?"}, expect=201)
    owner.post("/api/questions", {"text": "Do we deliver?"}, expect=409)
    owner.add("A latte costs $4.")
    assert owner.post("/api/facts", {"text": "A latte costs $5."}, expect=201)["conflicts"]
    assert owner.get("/api/review")["open"] == 1000


def test_failed_sign_ins(victim, owner):
    def sign_in(password):
        return Caller(victim.url).send(
            "POST", "/api/auth/signin", {"email": owner.email, "password": password}
        )

    assert [sign_in("not the right password").status_code for _ in range(10)] == [401] * 10
    refused = sign_in(PASSWORD)
    assert refused.status_code == 429
    assert 0 < int(refused.headers["Retry-After"]) <= 15 * 60


def test_requests_of_one_credential(victim, owner):
    key, other = owner.key(), owner.key()
    with victim.replica("gateway", SHOPLORE_RATE_LIMIT=20) as strict:
        *allowed, refused = [key.but(url=strict.url).send("GET", "/api/me") for _ in range(21)]
        assert all(response.ok for response in allowed)
        assert (refused.status_code, refused.json()["error"]["code"]) == (429, "rate_limited")
        assert 0 < int(refused.headers["Retry-After"]) <= 60
        assert other.but(url=strict.url).get("/api/me")


def test_commas_in_a_text_are_not_values(owner):
    assert owner.put("/api/business", {"sections": dict.fromkeys(["offer", "notes"], '",],}' * 800)})
