"""Drafting the Business page from a website, and starting a business from its address."""

import pytest

from tests.harness.bakery_site import NAV
from tests.harness.pages import Shown
from tests.harness.sites import Site, page
from tests.harness.stack import wait_until


@pytest.fixture
def bakery(site):
    details = "<h2>Hours</h2><p>Tuesday to Sunday, 8am to 4pm</p><p>12 Elm Street, Leeds LS1 4AB</p>"
    head = '<meta name="description" content="A bakery &lt;b&gt;by the park.">'
    site.pages["/"] = page("Juniper", f'{NAV}<a href="/terms">Terms</a>{details}', head)
    site.pages["/terms"] = page(
        "Terms", "<p>Cakes need a deposit.</p><p>Sarah Miller decides on refunds.</p>"
    )
    return site


def test_a_draft_needs_no_memory_and_saves_nothing(reaching, person, bakery):
    owner = person.new_business()

    drafted = owner.post("/api/business/draft", {"url": bakery.url})["sections"]

    assert ("£6.80" in drafted.pop("offer"), owner.get("/api/business")["empty"]) == (True, True)
    assert drafted == {
        "what": "A bakery <b>by the park.",
        "place": {"hours": "Tuesday to Sunday, 8am to 4pm", "address": "12 Elm Street, Leeds LS1 4AB"},
        "policies": "Cakes need a deposit.",
    }
    assert (
        "not found" in owner.post("/api/business/draft", {"url": f"{bakery.url}/no"}, expect=422)["message"]
    )


def test_a_new_business_takes_its_sites_language(person):
    owner = person.new_business(language="en")
    home = page("Forno", "<p>Pane di segale: 4,50 €</p>").replace("<html>", '<html lang="it-IT">')
    with Site({"/": home}) as site:
        Shown(owner, "start").submit("draft", {"url": site.url}).submit("save").follow()
        again = Shown(owner, "business/website").submit("draft", {"url": site.url})

    assert owner.get("/api/workspace")["language"] == "it"
    assert "language" not in again.form("save")


@pytest.mark.parametrize(
    ("declared", "text", "language"),
    [
        ("en", "Wir backen das Brot mit der Hand, und es ist ab sechs Uhr für Sie da.", "de"),
        ("de", "We bake all of the bread by hand, and it is ready for you at six.", None),
        ("en", "Chleb pieczemy ręcznie, na zakwasie, i czeka on na was od szóstej rano.", None),
        ("ca", "El pa de la casa es fa a mà, i el tenim en la botiga a les sis.", None),
    ],
)
def test_a_sites_words_decide_its_language_before_its_template_does(owner, declared, text, language):
    home = page("Forno", f"<p>{text}</p>").replace("<html>", f'<html lang="{declared}">')
    with Site({"/": home}) as site:
        assert owner.post("/api/business/draft", {"url": site.url})["language"] == language


def test_getting_started_goes_from_an_address_to_answers(person, bakery):
    owner = person.new_business()
    owner.put("/api/business", {"sections": {"what": "My own words"}})

    draft = Shown(owner, "start").submit("draft", {"url": bakery.url})
    assert ("It says now My own words" in draft.text, "It is not sold" in draft.text) == (True, True)
    too_long = draft.submit("save", {"sections.place.hours": "x" * 601})
    assert (too_long.status, owner.get("/api/memory")["state"]) == (422, "off")
    waiting = too_long.submit("save", {"sections.place.hours": "8 to 4", "follow": "agree"}).follow()
    wait_until(lambda: "Waiting for approval" in Shown(owner, waiting.path).text, "the edition", 120)
    assert Shown(owner, waiting.path).submit("approve").location.endswith("/start")

    saved = owner.get("/api/business")["sections"]
    assert (saved["what"], saved["place"]["hours"]) == ("My own words", "8 to 4")
    customer = owner.key(facts=True, sees="public")
    assert "12 Elm Street" in customer.search("Elm Street")[0]
    assert "follow" not in Shown(owner, "business/website").submit("draft", {"url": bakery.url}).buttons


def test_a_new_business_needs_a_name_or_a_website_and_is_made_once(person, bakery):
    form, before = Shown(person, "/new"), len(person.get("/api/me")["workspaces"])
    assert form.submit("create").status == form.submit("create", {"url": "no address"}).status == 422

    first, again = (form.submit("create", {"url": bakery.url}) for _ in range(2))
    assert (first.status, again.status, again.location) == (307, 307, first.location)
    assert len(person.get("/api/me")["workspaces"]) == before + 1

    wrong = Shown(person, first.location, "POST", data={"do": "create", "url": f"{bakery.url}/no"})
    assert (wrong.status, "That page was not found" in wrong.text) == (422, True)
    wrong.submit("draft", {"url": bakery.url}).submit("save").follow()
    assert person.but(workspace=first.location.split("/")[2]).get("/api/workspace")["name"] == "Juniper"
