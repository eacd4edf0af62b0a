"""A release's databases, backups and exports open whole."""

import json
from contextlib import closing

import pytest

from tests.harness.callers import PASSWORD, Caller, sign_up
from tests.harness.connecting import use
from tests.harness.facts import approve, brief, correct, export, facts, inbox, resolve, texts
from tests.harness.stack import Stack
from tests.released.releases import RELEASES
from tests.released.sample_business import BRIEF, ERASED

# Advice to the reader, and what the reading itself changes.
MAY_CHANGE = {"note", "lastUsedAt", "starterQuestions", "consent"}
# Only a document's latest approval can be undone now. `test_format_2.py` undoes one.
MAY_CHANGE |= {"undoable"}
# Format 2 set this against two facts about bread. Such conflicts are closed by the upgrade.
FALSELY_DISPUTED = "The bread class takes eight people."
# No stored data: an import's `preview` repeated its `/rows`, which are compared.
RETIRED = {"preview"}
# A restore into a new home ends these, or pauses them.
CREDENTIAL_LISTS = ("/api/invites", "/api/keys", "/api/agent-tokens", "/api/connectors", "/api/webhooks")


def differences(then, now, where=""):
    """Each place where `now` lacks or alters something in `then`. New keys are allowed."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - MAY_CHANGE - RETIRED:
            yield from differences(then[key], now.get(key, "(missing)"), f"{where} {key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, (old, new) in enumerate(zip(then, now, strict=True)):
            yield from differences(old, new, f"{where} {index}")
    elif then != now:
        yield f"{where}: was {then!r}, is {now!r}"


def without_false_conflicts(then):
    if isinstance(then, list):
        return list(map(without_false_conflicts, then))
    if not isinstance(then, dict):
        return then
    kept = dict(then)
    if "pending" in then:
        kept["pending"] = [
            each
            for each in then["pending"]
            if each["kind"] != "conflict" or FALSELY_DISPUTED not in (then["text"], each["text"])
        ]
    if "open" in then and "items" in then:
        kept["items"] = [
            item
            for item in then["items"]
            if item["kind"] != "conflict" or all(fact["text"] != FALSELY_DISPUTED for fact in item["facts"])
        ]
        kept["open"] = len(kept["items"])
    return {key: without_false_conflicts(value) for key, value in kept.items()}


def read_again(release, owner):
    return {path: owner.get(path) for path in release.replies}


@pytest.fixture(scope="module", params=RELEASES, ids=str)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def upgraded(release, servers):
    with release.upgraded(servers) as stack:
        yield stack


@pytest.fixture(scope="module")
def owner(release, upgraded):
    return release.owner(upgraded)


@pytest.fixture(scope="module")
def first_replies(release, owner):
    """Read before any test writes."""
    return read_again(release, owner)


@pytest.mark.usefixtures("first_replies")
class TestAnUpgradedDatabase:
    def test_gives_every_reply_that_the_release_gave(self, release, first_replies):
        assert list(differences(without_false_conflicts(release.replies), first_replies)) == []

    def test_exports_all_that_the_release_exported(self, release, owner):
        then, now = release.read_json("export.json"), json.loads(export(owner))
        ids = [fact["id"] for fact in then["facts"]]
        now["facts"] = sorted((f for f in now["facts"] if f["id"] in ids), key=lambda f: ids.index(f["id"]))
        del then["exportedAt"], then["version"]

        assert list(differences(without_false_conflicts(then), now)) == []

    def test_honours_its_credentials(self, release, upgraded):
        saved, anyone = release.secrets, Caller(upgraded.url)

        for name in ("key", "agent", "accessToken"):
            assert "The bread class takes eight people." in anyone.but(token=saved[name]).search(
                "bread class"
            )
        page = anyone.but(token=saved["projectKey"]).get(f"/api/business?project={saved['project']}")
        assert page["sections"].keys() == {"what", "offer"}
        anyone.but(token=saved["revokedKey"]).get("/api/me", expect=401)
        form = {"grant_type": "refresh_token", "refresh_token": saved["refreshToken"]}
        refreshed = anyone.post("/oauth/token", data=form | {"client_id": saved["client"]})
        assert use(anyone.but(token=refreshed["access_token"]), "search_facts", query="sourdough")["facts"]
        assert sign_up(upgraded.url, invite=saved["invite"]).get("/api/workspace")["id"] == saved["workspace"]
        anyone.post("/api/auth/signin", {"email": saved["email"], "password": PASSWORD})

    def test_can_finish_what_was_waiting(self, release, owner):
        assert approve(owner, {"id": release.secrets["waitingImport"]})["added"] == 2
        choices = {"conflict": "keep_both", "proposal": "accept", "question": "dismiss"}
        for item in inbox(owner):
            about_delivery = any("delivery" in fact["text"] for fact in item["facts"])
            resolve(owner, item, "keep_new" if about_delivery else choices[item["kind"]])

        live = texts(owner)
        assert {"Gift cards never expire.", "Customers can park for 30 minutes."} <= set(live)
        assert [text for text in live if text.startswith("Local delivery")] == ["Local delivery costs £8."]

    def test_still_knows_its_facts(self, owner):
        [seats] = [fact for fact in facts(owner) if "bread class" in fact["text"]]

        assert owner.post("/api/facts", {"text": "Victoria Sponge is our best seller."})["duplicate"]
        assert len(correct(owner, seats, "The bread class takes ten people.")["earlierWordings"]) == 2
        held_back = f"{ERASED}\nWe serve soup at lunchtime.\nThe awning is green."
        assert approve(owner, owner.upload(held_back.encode()))["added"] == 1

    def test_still_spares_the_terms_of_its_keep_list(self, owner):
        text = "Speak to Mrs Victoria Sponge or Sarah Miller."
        spared = owner.post("/api/redaction/preview", {"text": text})["text"]

        assert spared == "Speak to Mrs Victoria Sponge or [person]."

    def test_keeps_the_brief_in_step(self, owner):
        brief(owner, BRIEF.replace("Fridays", "Thursdays"))

        lines = [fact["text"] for fact in facts(owner, source="brief")]
        assert ["Thursdays" in line for line in lines if "Sourdough" in line] == [True]
        assert len([line for line in lines if "Wedding cakes" in line]) == 1


def test_a_backup_restores_whole_with_its_credentials_revoked(release, servers):
    with closing(Stack(servers=servers)) as stack:
        result = stack.run("restore", release.folder / "shop.backup")
        assert result.returncode == 0, result.stderr
        owner = Caller(stack.start().url)
        owner.but(token=release.secrets["key"]).get("/api/me", expect=401)
        owner.post("/api/auth/signin", {"email": release.secrets["email"], "password": PASSWORD})
        now = read_again(release, owner)

    then = {path: reply for path, reply in release.replies.items() if path not in CREDENTIAL_LISTS}
    logged_then = then["/api/activity?limit=200"]["events"]
    del now["/api/activity?limit=200"]["events"][: -len(logged_then)]
    assert list(differences(without_false_conflicts(then), now)) == []


def test_an_export_imports_word_for_word(release, stack):
    file = release.read_json("export.json")
    owner = sign_up(stack.url).new_business(facts=True)

    approve(owner, owner.upload((release.folder / "export.json").read_bytes()))

    def essence(found):
        keys = ("text", "source", "validFrom", "validUntil")
        return sorted(
            [fact.get("visibility", "team"), *(fact.get(key) or "" for key in keys)] for fact in found
        )

    assert essence(facts(owner)) == essence(fact for fact in file["facts"] if not fact["withdrawnAt"])
    assert owner.get("/api/redaction/keep")["terms"] == file["keep"]
    assert {each["name"]: each["visibility"] for each in owner.get("/api/contacts")["contacts"]} == {
        each["name"]: each["visibility"] for each in file.get("contacts", [])
    }
    assert list(differences(file["sections"], owner.get("/api/business")["sections"])) == []
