"""What a member can choose when they connect an AI, and what happens to an older connection."""

from tests.harness.callers import sign_up
from tests.harness.connecting import App, answer_in, connect, consent
from tests.harness.pages import Shown


def live(owner):
    return {each["id"] for each in owner.get("/api/connectors")["connectors"]}


def test_a_connector_sees_what_was_chosen_and_the_team_by_default(owner):
    made = {sees: connect(owner, sees=sees).id for sees in (None, "public", "owners")}
    listed = {each["id"]: each["sees"] for each in owner.get("/api/connectors")["connectors"]}
    assert listed == {id_: sees or "team" for sees, id_ in made.items()}


def test_a_choice_that_the_member_may_not_make_connects_nothing_and_ends_nothing(owner, app):
    developer = owner.invite("developer")
    older = connect(developer)
    for choice, status in (({"sees": "owners"}, 403), ({"trusted": "yes"}, 403), ({"sees": "all"}, 422)):
        assert consent(developer, app.asking(), endOlder="yes", **choice).status_code == status
    assert live(owner) == {older.id}


def test_connecting_again_ends_only_that_members_older_connections_of_that_ai_here(owner):
    colleague, elsewhere = connect(owner.invite("admin")), connect(owner.new_business())
    App(owner.url, "Another AI").sign_in(owner)
    unrelated = live(owner)
    older = [connect(owner), connect(owner)]
    assert live(owner) == unrelated | {each.id for each in older}

    # The same name under a new client id, as when a client registers for each sign-in.
    App(owner.url).sign_in(owner, "read", endOlder="yes")
    assert [each.send("GET", "/api/me").status_code for each in older] == [401, 401]
    assert [each.send("GET", "/api/me").status_code for each in (colleague, elsewhere)] == [200, 200]
    assert len(live(owner) - unrelated) == 1
    assert unrelated < live(owner)
    assert [event["detail"] for event in owner.events("connector.revoke", 2)] == ["reconnected"] * 2


def preselected(member, app):
    form = Shown(member, app.asking()).form("allow")
    return [form.get(name) for name in ("access", "facts", "sees", "trusted")]


def test_connecting_again_preselects_what_it_had_even_after_it_has_ended(stack):
    owner = sign_up(stack.url).new_business(facts=True)
    app = App(owner.url, "Scribe")
    assert preselected(owner, app) == ["full", "yes", "team", None]

    app.sign_in(owner, sees="owners", trusted="yes")
    assert preselected(owner, app) == ["full", "yes", "owners", "yes"]

    tokens = app.sign_in(owner, "read", facts=False, sees="public", endOlder="yes")
    app.post("revoke", token=tokens["refresh_token"])
    assert preselected(owner, App(owner.url, "Scribe")) == ["read", None, "public", None]

    # The page cannot know which business will be chosen, so it starts from the least.
    app.sign_in(owner.new_business())
    assert preselected(owner, app) == ["read", None, "public", None]


def test_the_older_connection_works_until_the_new_one_has_its_token(owner):
    older, app = connect(owner), App(owner.url)

    code = answer_in(consent(owner, app.asking(), endOlder="yes"))["code"]
    assert not app.trade(code, code_verifier="not the verifier").ok
    older.get("/api/me")

    assert app.trade(code).ok
    older.get("/api/me", expect=401)
