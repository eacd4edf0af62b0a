"""The one flag that says an owner has seen the Business page."""

import random

import pytest

from tests.harness.business import write
from tests.harness.callers import sign_up, together
from tests.harness.connecting import connect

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
    assert [event["actor"]["id"] for event in owner.events("business.confirm")] == [owner.id]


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
        self.confirmed = by_owner and after != BLANK and (before == BLANK or self.confirmed)
        if self.confirmed or (by_owner and after == BLANK):
            self.last_confirmed = after

    def confirm(self, version):
        if self.texts == BLANK or version not in (None, len(self.versions) - 1):
            return 409
        self.confirmed, self.last_confirmed = True, self.texts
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
