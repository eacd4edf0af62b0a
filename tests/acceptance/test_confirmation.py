"""The one flag that says an owner has seen the Business page."""

import random

import pytest

from tests.harness.business import write
from tests.harness.callers import sign_up, together
from tests.harness.connecting import connect
from tests.harness.pages import Shown

CONFIRM, CONFIRMED = "/api/business/confirm", "/api/business?view=confirmed"
BLANK = {"what": "", "offer": ""}


def test_what_an_ai_wrote_waits_for_the_owner(owner):
    write(owner, what="A cafe", offer="Tea $3")
    key = owner.key()
    write(key, offer="Tea $30")
    page = write(key, notes="Made up")

    assert (page["confirmed"], page["unconfirmedSections"]) == (False, ["offer", "notes"])
    shown = key.get(CONFIRMED)
    assert (shown["version"], shown["confirmed"], shown["sections"]["offer"]) == (1, True, "Tea $3")

    page = owner.post(CONFIRM, {"version": 3})
    assert (page["version"], page["confirmed"], page["unconfirmedSections"]) == (3, True, [])
    assert page["writtenBy"]["id"] == key.id
    assert key.get(CONFIRMED)["sections"] == page["sections"]


def test_confirming_a_version_that_has_been_overtaken_is_refused(owner):
    key = owner.key()
    seen = write(key, offer="Tea $3")["version"]
    write(key, offer="Tea $30")

    assert owner.post(CONFIRM, {"version": seen}, expect=409)["code"] == "conflict"
    owner.post(CONFIRM, {"version": seen + 5}, expect=409)
    assert not owner.get("/api/business")["confirmed"]


def test_a_confirm_that_races_a_write_never_confirms_the_write(owner):
    key = owner.key()
    for round_ in range(10):
        seen = write(key, offer=f"Seen {round_}")["version"]
        together(
            lambda seen=seen: owner.send("POST", CONFIRM, {"version": seen}),
            lambda: write(key, offer="Unseen"),
        )
        assert owner.get(CONFIRMED)["sections"]["offer"] != "Unseen"


def test_confirming_twice_logs_once(owner):
    write(owner.key(), what="A cafe")
    together(*[lambda: owner.post(CONFIRM)] * 4)
    write(owner, notes="The last event")

    owner.events("business.update", 2)
    pressed = [event for event in owner.events("business.confirm", 2) if "detail" not in event]
    assert [event["actor"]["id"] for event in pressed] == [owner.id]


@pytest.mark.parametrize("by_key", [BLANK, BLANK | {"goals": "Junk"}])
@pytest.mark.parametrize("by_owner", ["Grow", ""])
def test_a_keys_deletion_waits_for_confirm_whatever_the_owner_saves_next(owner, by_key, by_owner):
    write(owner, what="A cafe", offer="Tea $3")
    write(owner.key(), **by_key)

    write(owner, goals=by_owner)
    assert owner.get(CONFIRMED)["sections"]["offer"] == "Tea $3"

    page = Shown(owner, "business").submit("confirm").follow()
    assert "not confirmed yet" not in page.text
    assert owner.get(CONFIRMED)["sections"].items() >= (BLANK | {"goals": by_owner}).items()


def test_saved_says_so_when_the_edit_is_not_live_yet(owner):
    write(owner, offer="Tea $3")
    page = Shown(owner, "business").submit("save", {"sections.offer": "Tea $4"}).follow()
    assert "Saved." in page.text
    assert "not confirmed yet" not in page.text

    write(owner.key(), notes="Made up")
    page = page.submit("save", {"sections.offer": "Tea $5"}).follow()
    assert "Saved. It is not confirmed yet" in page.text
    restored = Shown(owner, "business/history/1").submit("restore").follow()
    assert "That version is back. It is not confirmed yet" in restored.text


def test_confirm_is_sent_whenever_the_confirmed_text_changes(owner):
    write(owner, offer="Tea $3")
    write(owner, offer="Tea $4", notes="Till code hunter2")
    owner.post("/api/business/erase-text", {"text": "hunter2"})
    owner.post("/api/business/restore", {"version": 1})
    write(owner, offer="")
    write(owner.key(), what="A cafe")
    write(owner, goals="Grow")

    owner.events("business.update", 6)
    assert [event["sections"] for event in reversed(owner.events("business.confirm", 5))] == [
        ["offer"], ["offer", "notes"], ["notes"], ["offer", "notes"], ["offer"],
    ]  # fmt: skip


def test_context_and_a_projects_context_give_the_confirmed_view_when_asked(owner):
    write(owner, offer="Tea $3.50")
    key = owner.key()
    write(key, offer="Tea $30")
    project = f"/api/projects/{owner.post('/api/projects', {'name': 'Site'})['id']}/context"

    assert "Tea $30" in key.post("/api/context", {})["text"]
    assert "Tea $3.50" in key.post("/api/context?view=confirmed", {})["text"]
    assert key.get(project)["business"]["sections"]["offer"] == "Tea $30"
    assert key.get(f"{project}?view=confirmed")["business"]["sections"]["offer"] == "Tea $3.50"
    key.post("/api/context?view=confirm", {}, expect=422)
    key.get(f"{project}?view=confirm", expect=422)


class Model:
    """The confirmation table, for a page of two sections."""

    def __init__(self):
        self.versions, self.confirmed, self.last_confirmed = [BLANK], False, BLANK

    @property
    def texts(self):
        return self.versions[-1]

    def write(self, change, by_owner):
        before, after = self.texts, self.texts | change
        if after == before:
            return
        self.versions.append(after)
        by_owner = by_owner and not any(self.last_confirmed[name] and not before[name] for name in BLANK)
        self.confirmed = by_owner and after != BLANK and (before == BLANK or self.confirmed)
        if self.confirmed or (by_owner and after == BLANK):
            self.last_confirmed = after

    def confirm(self, version):
        if self.texts == self.last_confirmed == BLANK or version not in (None, len(self.versions) - 1):
            return 409
        self.confirmed, self.last_confirmed = self.texts != BLANK, self.texts
        return 200


@pytest.fixture(scope="module")
def team(stack):
    return [sign_up(stack.url) for _ in range(3)]


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_and_confirms_follow_the_table(team, seed):
    owner = team[0].new_business()
    for person, role in zip(team[1:], ["admin", "developer"], strict=True):
        person.post("/api/invites/accept", {"token": owner.post("/api/invites", {"role": role})["token"]})
    admin, developer = (person.but(workspace=owner.workspace) for person in team[1:])
    owners, others = [owner, admin], [developer, owner.key(), connect(owner)]
    chance, model = random.Random(seed), Model()

    for _ in range(50):
        step, writer = chance.random(), chance.choice(owners + others)
        if step < 0.2:
            version = chance.choice([None, len(model.versions) - 1, max(len(model.versions) - 2, 1)])
            chance.choice(owners).post(CONFIRM, {"version": version}, expect=model.confirm(version))
        elif step < 0.3 and len(model.versions) > 1:
            version = chance.randrange(1, len(model.versions))
            writer.post("/api/business/restore", {"version": version})
            model.write(model.versions[version], writer in owners)
        else:
            change = {
                n: chance.choice(["", "", "a", "b"]) for n in chance.sample([*BLANK], chance.randint(1, 2))
            }
            write(writer, **change)
            model.write(change, writer in owners)

        page, confirmed = owner.get("/api/business"), owner.get(CONFIRMED)
        assert (page["version"], page["confirmed"]) == (len(model.versions) - 1, model.confirmed)
        assert {name: page["sections"][name] for name in BLANK} == model.texts
        assert {name: confirmed["sections"][name] for name in BLANK} == model.last_confirmed
        assert page["empty"] == (model.texts == BLANK)
        assert confirmed["confirmed"] == (model.last_confirmed != BLANK)
        assert page["unconfirmedSections"] == [n for n in BLANK if model.texts[n] != model.last_confirmed[n]]
