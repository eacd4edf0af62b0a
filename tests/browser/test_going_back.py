"""Back never puts old typing into a form, from where the next Save would make it live."""

import pytest

from tests.harness.business import write
from tests.harness.facts import approve, brief, contact, document

_OPEN_EVERYTHING = "() => document.querySelectorAll('main details').forEach((each) => (each.open = true))"
# Each control that does not hold what the server sent.
_CHANGED = """() => [...document.querySelectorAll("main :is(input, textarea, select)")].filter((each) => {
    if (each.matches("[type=checkbox], [type=radio]")) return each.checked !== each.defaultChecked;
    if (!each.matches("select")) return each.value !== each.defaultValue;
    return each.selectedIndex !== Math.max(0, [...each.options].findIndex((one) => one.defaultSelected));
}).map((each) => `${each.form.elements.do?.value}: ${each.name}`)"""
# One-off fields that the browser is invited to fill in, and that are sent only along with a password.
_FILLED_BY_THE_BROWSER = "[type=password], [type=file], [autocomplete=email], [autocomplete=one-time-code]"


@pytest.fixture(params=[True, False], ids=["scripts", "no-scripts"])
def tab(owner, open_tab, request):
    tab = open_tab(owner, java_script_enabled=request.param)
    # Leaving unsaved text asks first.
    tab.page.on("dialog", lambda dialog: dialog.accept())
    return tab


def save_card(tab, title, text):
    tab.part(title).locator("summary").click()
    tab.fill(title, text)
    tab.press("Save")
    tab.sees("Saved.")


def confirmed(owner):
    return owner.get("/api/business?view=confirmed")["sections"]


def test_a_corrected_price_stays_corrected(owner, tab):
    tab.go("business")
    save_card(tab, "What it sells", "Coffee £32.00")
    save_card(tab, "What it sells", "Coffee £3.20")
    tab.page.go_back()
    tab.page.go_back()

    save_card(tab, "Goals", "Grow")

    assert (confirmed(owner)["offer"], confirmed(owner)["goals"]) == ("Coffee £3.20", "Grow")


def test_an_abandoned_draft_and_an_erased_password_stay_away(owner, tab):
    tab.go("business")
    save_card(tab, "Notes", "Wifi plum-4-otter")
    owner.post("/api/business/erase-text", {"text": "plum-4-otter"})
    tab.part("Policies").locator("summary").click()
    tab.fill("Policies", "No refunds, ever")
    tab.go("memory")

    for goal in ("Grow", "Grow more"):
        tab.page.go_back()
        save_card(tab, "Goals", goal)
        tab.page.go_back()

    assert (confirmed(owner)["notes"], confirmed(owner)["policies"]) == ("Wifi", "")


def test_who_may_know_an_answer_does_not_revert(owner, tab):
    tab.go("interview")
    tab.fill("Which days are you closed?", "Sundays")
    choice = tab.part("Which days are you closed?").get_by_label("Who may know it")
    for audience in ("Customers", "Owners only"):
        choice.select_option(label=audience)
        tab.press("Save answers")
    tab.page.go_back()
    tab.page.go_back()

    tab.fill("The brief", "We are repainting the shop.")
    tab.press("Save brief")

    assert [each["visibility"] for each in owner.get("/api/sources")["interview"]["answers"]] == ["owners"]


def change_every_control(page):
    page.evaluate(_OPEN_EVERYTHING)
    controls = page.locator(f"main :is(input, textarea, select):not({_FILLED_BY_THE_BROWSER}):enabled")
    for control in controls.filter(visible=True).element_handles():
        match control.evaluate("(each) => each.type"):
            case "checkbox" | "radio":
                control.evaluate("(each) => each.click()")
            case "select-one":
                control.select_option(
                    index=control.evaluate("(each) => (each.selectedIndex + 1) % each.length")
                )
            case kind:
                control.fill({"date": "2099-01-01", "number": "7"}.get(kind, "Typed earlier"))


def test_no_form_on_any_page_is_refilled(owner, tab):
    write(owner, what="A cafe")
    brief(owner, "We are repainting the shop.")
    contact(owner, "Ines Baptiste", "baker")
    owner.key(facts=True).post("/api/questions", {"text": "Is there a terrace?"})
    prices = document(owner)
    approve(owner, owner.upload(b"Item,Price\nSoup,$5\nBread,$3", prices))
    waiting = owner.upload(b"Item,Price\nSoup,$6\nCake,$4", prices)
    webhook = owner.post("/api/webhooks", {"url": f"{owner.url}/nowhere", "actions": ["webhook.test"]})
    pages = [
        *("business", "business/history", "business/preview", "memory", "memory?choose=1", "interview"),
        *("review", "contacts", "documents", f"documents/{prices['id']}", f"review/imports/{waiting['id']}"),
        *("connections", "connections/webhooks", f"connections/webhooks/{webhook['id']}", "activity"),
        *("settings", "settings/profile", f"settings/members/{owner.invite('intern').id}"),
    ]

    refilled = {}
    for path in pages:
        change_every_control(tab.go(path).page)
        assert tab.page.evaluate(_CHANGED), path
        tab.go("/healthz").page.go_back()
        if changed := tab.page.evaluate(_CHANGED):
            refilled[path] = changed

    assert refilled == {}


def test_a_page_that_back_restores_from_memory_drops_what_was_typed(owner, open_tab):
    """Playwright turns that cache off, so this sends the event that the browser would."""
    tab = open_tab(owner).go("business")
    change_every_control(tab.page)

    tab.page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")

    assert tab.page.evaluate(_CHANGED) == []
