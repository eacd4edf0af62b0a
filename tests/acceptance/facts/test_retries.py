"""`Idempotency-Key`: a repeat does nothing again, and shows no more than its caller may see now."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from uuid import uuid4

import pytest

from tests.harness.callers import PASSWORD, Caller, together
from tests.harness.facts import turn_off, turn_on
from tests.harness.locks import holding, wait_for_waiters
from tests.harness.servers import query
from tests.harness.traces import tables_holding


def repeatable(caller, path, body=None, **options):
    """Sends the same request under the same key each time that it is called."""
    return partial(caller.send, "POST", path, body, headers={"Idempotency-Key": str(uuid4())}, **options)


def twice(caller, path, body=None):
    send = repeatable(caller, path, body)
    first, again = send(), send()
    assert first.ok, first.text
    assert (again.status_code, again.text) == (first.status_code, first.text), path
    assert again.headers["Idempotent-Replayed"] == "true"
    return first.json() if first.content else None


def test_a_repeat_gets_the_first_reply(owner, ai):
    owner.put("/api/business", {"sections": {"offer": "A haircut costs $30."}})
    fact = twice(ai, "/api/facts", {"text": "A haircut costs $30."})["fact"]
    added = twice(ai, "/api/facts", {"text": "A haircut costs $35. Ask mq47@example.com."})
    assert (added["duplicate"], added["redacted"], len(added["pageLines"])) == (False, {"email": 1}, 1)
    twice(ai, "/api/facts/batch", {"facts": [{"text": "Dogs may sit outside."}, {"txt": ""}]})
    twice(ai, f"/api/facts/{fact['id']}/propose", {"text": "A haircut costs $32."})
    question = twice(owner.agent(), "/api/questions", {"text": "Do we write to mq47@example.com?"})
    twice(owner.key(facts=True, sees="public"), "/api/questions", {"text": "Are you open on Sundays?"})
    twice(owner, f"/api/review/{question['id']}/resolve", {"action": "answer", "text": "We never write."})
    twice(owner, f"/api/facts/{fact['id']}/correct", {"text": "A haircut costs $31."})
    twice(owner, f"/api/facts/{fact['id']}/withdraw", {"reason": "Out of date"})
    twice(owner, f"/api/facts/{fact['id']}/restore")
    twice(owner.invite("intern"), "/api/checkins", {"text": "The flour comes on Mondays."})
    twice(owner, "/api/contacts", {"name": "Ines Baptiste", "role": "baker"})
    twice(owner, "/api/documents", {"name": "Price list"})
    twice(owner, "/api/projects", {"name": "The website"})
    twice(owner, "/api/business/confirm")
    twice(owner, "/api/business/restore", {"version": 1})
    twice(owner, "/api/memory/on", {"agree": True})
    pending = owner.upload(b"We stock plum jam.")
    twice(owner, f"/api/imports/{pending['id']}/approve")
    assert twice(owner, "/api/facts/withdraw-by", {"addedBy": ai.id})["withdrawn"] > 0
    other = owner.but(workspace=twice(owner, "/api/workspaces", {"name": "Second shop"})["id"])
    twice(
        owner.invite("viewer"),
        "/api/invites/accept",
        {"token": other.post("/api/invites", {"role": "viewer"})["token"]},
    )

    assert len(owner.get("/api/projects")["projects"]) == len(owner.get("/api/contacts")["contacts"]) == 1


def test_requests_that_race_take_effect_once(ai):
    send = repeatable(ai, "/api/system-reads", {"system": "the till", "count": 2})

    replies = together(*[send] * 6)

    assert {"2 times" in reply.json()["fact"]["text"] for reply in replies} == {True}


@pytest.mark.parametrize(
    ("service", "lock", "path", "body"),
    [
        ("gateway", "workspaces WHERE id", "/api/projects", {"name": "A site"}),
        ("business-memory", "pages WHERE workspace_id", "/api/business/restore", {"version": 1}),
        ("fact-memory", "memories WHERE workspace_id", "/api/contacts", {"name": "Ines", "role": "baker"}),
    ],
)
def test_of_two_requests_that_both_reach_the_write_one_commits(stack, owner, service, lock, path, body):
    for notes in ("One", "Two"):
        owner.put("/api/business", {"sections": {"notes": notes}})
    send, url = repeatable(owner, path, body), stack.database_url(service)

    with ThreadPoolExecutor() as pool:
        with holding(url, f"SELECT FROM {lock} = $1 FOR UPDATE", owner.workspace):
            sent = [pool.submit(send) for _ in range(2)]
            # A business's writers queue inside fact-memory, so there only one waits for the lock.
            wait_for_waiters(url, 1 if service == "fact-memory" else 2)
        first, second = (each.result() for each in sent)

    assert first.ok
    assert (first.status_code, first.text) == (second.status_code, second.text)
    assert ["Idempotent-Replayed" in each.headers for each in (first, second)].count(True) == 1


def test_a_key_belongs_to_one_request_and_one_caller(owner, ai):
    key = {"Idempotency-Key": "order-1"}
    owner.post("/api/facts", data='{"text": "We open at nine.", "validUntil": null}', headers=key, expect=201)
    owner.post("/api/facts", data='{"validUntil":null,"text":"We open at nine."}', headers=key, expect=201)

    for path, body in [("/api/facts", {"text": "We open at ten."}), ("/api/projects", {"name": "A site"})]:
        assert owner.post(path, body, headers=key, expect=422)["fields"][0]["field"] == "Idempotency-Key"
    ai.post("/api/facts", {"text": "The terrace has heaters."}, headers=key, expect=201)
    owner.new_business("Next door").post("/api/projects", {"name": "A site"}, headers=key, expect=201)
    owner.post("/api/projects", {"name": "A site"}, headers={"Idempotency-Key": "k" * 256}, expect=422)


def test_a_refusal_leaves_the_key_free_and_so_does_a_day(stack, owner):
    key = {"Idempotency-Key": "try"}
    owner.post("/api/projects", {"name": ""}, headers=key, expect=422)
    first = owner.post("/api/projects", {"name": "A site"}, headers=key)

    a_day_on = (
        "UPDATE idempotency_keys SET expires_at = expires_at - interval '24 hours' WHERE workspace_id = $1"
    )
    query(stack.database_url("gateway"), a_day_on, owner.workspace)

    assert owner.post("/api/projects", {"name": "A site"}, headers=key)["id"] != first["id"]


def test_an_upload_is_known_by_its_bytes(owner):
    send = repeatable(owner, "/api/imports", data=b"We stock plum jam.")
    first, again = send(), send()

    assert (again.status_code, again.json()["id"]) == (202, first.json()["id"])
    assert send(data=b"We stock pear jam.").status_code == 422
    assert len(owner.get("/api/imports")["imports"]) == 1


def test_the_repeat_of_a_call_that_made_a_secret_names_what_was_made(stack, owner):
    newcomer = {"email": f"{uuid4().hex}@example.com", "password": PASSWORD, "name": "Kit"}
    for caller, path, body in [
        (owner, "/api/keys", {"name": "Till", "access": "read"}),
        (owner, "/api/agent-tokens", {"name": "Helper"}),
        (owner, "/api/invites", {"role": "viewer"}),
        (owner, "/api/webhooks", {"url": f"{stack.url}/nowhere", "actions": ["webhook.test"]}),
        (Caller(stack.url), "/api/auth/signup", newcomer),
    ]:
        send = repeatable(caller, path, body)
        first, again = send(), send()
        made = first.json()

        assert (again.status_code, bool(again.cookies)) == (409, False)
        assert made["id"] in again.json()["error"]["message"]
        assert "sl_" not in again.text
        secret = made.get("token") or made.get("secret") or first.cookies.values()[0]
        assert tables_holding(stack, secret) == set()
    assert len(owner.get("/api/keys")["keys"]) == 1


def test_repeats_cannot_be_used_to_guess_a_password(stack, owner):
    def guess(password):
        body = {"email": owner.email, "password": password}
        return Caller(stack.url).send("POST", "/api/auth/signin", body, headers={"Idempotency-Key": owner.id})

    assert guess(PASSWORD).ok
    assert [guess(f"guess {n}").status_code for n in range(10)] == [422] * 9 + [429]
    assert guess(PASSWORD).status_code == 429


def test_what_is_erased_is_in_no_saved_reply_and_is_not_added_again(stack, owner, ai):
    text = "We bake thistlewick buns."
    add = repeatable(ai, "/api/facts", {"text": text})
    fact = add().json()["fact"]
    others = [
        repeatable(ai, "/api/facts/batch", {"facts": [{"text": text}, {"text": "Dogs may sit outside."}]}),
        repeatable(ai, "/api/facts", {"text": "We bake buns on Fridays."}),
        repeatable(ai, f"/api/facts/{fact['id']}/propose", {"text": "We bake thistlewick rolls."}),
    ]
    search = repeatable(ai, "/api/facts/search", {"query": "thistlewick"})
    assert all("thistlewick" in send().text for send in (*others, search))

    owner.delete(f"/api/facts/{fact['id']}")

    assert tables_holding(stack, "thistlewick") == set()
    repeats = [send() for send in (add, *others)]
    assert {each.status_code for each in repeats} == {409}
    assert fact["id"] in repeats[0].text
    assert search().json()["facts"] == []


@pytest.mark.parametrize("change", ["DELETE", "PATCH"])
def test_a_contacts_details_leave_the_saved_replies_with_it(stack, owner, change):
    name = f"Odalys Fernhollow{change.lower()}"
    contact = repeatable(owner, "/api/contacts", {"name": name, "role": "baker"})().json()
    assert name in repeatable(owner, "/api/facts", {"text": f"{name} opens up on Fridays."})().text

    owner.send(change, f"/api/contacts/{contact['id']}", {"name": "Kit"} if change == "PATCH" else None)

    assert tables_holding(stack, name) == set()


def test_text_erased_from_the_page_leaves_the_saved_replies_of_both_services(stack, owner, ai):
    ai.put("/api/business", {"sections": {"notes": "The wifi code is quillmarrow."}})
    assert "quillmarrow" in repeatable(owner, "/api/business/confirm")().text
    assert "quillmarrow" in repeatable(ai, "/api/facts", {"text": "The wifi code changes monthly."})().text

    owner.post("/api/business/erase-text", {"text": "quillmarrow"})

    assert tables_holding(stack, "quillmarrow") == set()


def test_a_dismissed_question_and_a_deleted_business_leave_no_saved_reply(stack, owner, ai):
    question = repeatable(ai, "/api/questions", {"text": "Do we sell marrowgate jam?"})().json()
    owner.post(f"/api/review/{question['id']}/resolve", {"action": "dismiss"})
    made = repeatable(owner, "/api/workspaces", {"name": "The marrowgate shop"})().json()
    assert repeatable(owner.but(workspace=made["id"]), "/api/workspace/delete", {"confirm": "DELETE"})().ok

    assert tables_holding(stack, "marrowgate") == set()
    keys = "SELECT FROM idempotency_keys WHERE workspace_id = $1"
    assert query(stack.database_url("gateway"), keys, made["id"]) == []


def test_a_repeat_shows_nothing_that_has_been_hidden_from_its_caller(owner, ai):
    neighbour = owner.add("The safe is checked on Mondays.")
    add = repeatable(ai, "/api/facts", {"text": "The safe is behind the counter."})
    assert "Mondays" in add().text
    owner.patch(f"/api/facts/{neighbour['id']}", {"visibility": "public"})
    assert add().status_code == 201

    owner.patch(f"/api/facts/{neighbour['id']}", {"visibility": "owners"})
    assert (add().status_code, "Mondays" in add().text) == (409, False)
    owner.patch(f"/api/keys/{ai.id}", {"facts": False})
    assert add().status_code == 403

    insider = owner.key(facts=True, sees="owners")
    add = repeatable(insider, "/api/facts", {"text": "The safe is heavy."})
    assert "Mondays" in add().text
    owner.patch(f"/api/keys/{insider.id}", {"sees": "team"})
    assert (add().status_code, "Mondays" in add().text) == (409, False)


@pytest.mark.parametrize("path", ["/api/facts", "/api/questions"])
def test_no_reply_outlives_a_turn_off_and_no_repeat_fills_the_next_memory(stack, owner, path):
    send = repeatable(owner, path, {"text": "We bake larkwhistle buns."})
    assert send().ok

    turn_off(owner)
    assert tables_holding(stack, "larkwhistle") == set()
    turn_on(owner)

    assert send().status_code == 409
    assert owner.get("/api/facts")["facts"] == owner.get("/api/review")["items"] == []


def test_a_refused_upload_leaves_its_key_free_and_no_import_behind(owner):
    send = repeatable(owner, "/api/imports")
    assert send(data=b"\x00\x01\x02").status_code == 422
    assert send(data=b"We stock plum jam.").status_code == 202
