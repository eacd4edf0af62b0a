"""On a phone with a slow connection: double taps, errors in view, Cancel, large text and sending files."""

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PHONE
from tests.harness.business import write
from tests.harness.callers import PASSWORD, Caller
from tests.harness.connecting import use
from tests.harness.sites import Site, page
from tests.unit.readers.drawing import board, encoded


def tap_twice(tab, label):
    """The second tap comes while the first reply is on its way. `click()` would wait for that reply."""
    button = tab.control(label)
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    tab.page.mouse.click(box["x"] + 10, box["y"] + 10, click_count=2, delay=150)


@pytest.mark.parametrize("script", [True, False])
def test_two_taps_and_a_reload_make_one_key(owner, open_tab, script):
    tab = open_tab(owner, java_script_enabled=script, **PHONE).go("connections").slow_down(latency_ms=1000)
    tab.press("New key")
    tab.fill("What is it for?", "Till")
    tap_twice(tab, "Make key")
    tab.page.get_by_text("shown only").first.wait_for()
    if script:
        tab.sees("Copy it now")
        tab.page.reload()
        tab.sees("Till")
        tab.misses("Copy it now")
    assert len(owner.get("/api/keys")["keys"]) == 1


def test_an_error_is_in_view_and_a_cancelled_draft_is_not_saved(owner, open_tab):
    write(owner, offer="Buns cost $4")
    tab = open_tab(owner, **PHONE).go("business#audience").slow_down()
    tab.press("Edit", tab.part("What it sells"))
    tab.fill("What it sells", "$1 oops")
    tab.press("Cancel")
    tab.press("Add", tab.part("Goals"))
    tab.fill("Goals", "grow " * 250)
    tab.press("Save")
    expect(tab.page.get_by_text("Shorten this to 1,000")).to_be_in_viewport()
    expect(tab.page.get_by_text("Nothing was saved.")).to_be_in_viewport()

    with tab.page.expect_event("dialog") as warning:
        tab.page.once("dialog", lambda dialog: dialog.dismiss())
        tab.page.keyboard.press("Shift")
        tab.control("Memory").click(no_wait_after=True)
    assert warning.value.type == "beforeunload"

    tab.fill("Goals", "Grow")
    tab.press("Save")
    tab.sees("Saved.", "Buns cost $4")
    assert owner.get("/api/business")["sections"]["offer"] == "Buns cost $4"


def test_the_menu_takes_one_row_and_large_text_and_long_names_fit(owner, open_tab):
    owner = owner.new_business("W" * 120, facts=True)
    member = owner.invite("admin")
    owner.post("/api/contacts", {"name": "W" * 100, "role": "w" * 80})
    tab = open_tab(owner, **PHONE).go("business")
    entries = tab.page.locator("nav > :is(a, button)")
    assert len({entry.bounding_box()["y"] for entry in entries.all()}) == 1
    tab.press("More")
    tab.inspect("menu-more")
    tab.press("Team and suppliers")
    tab.sees("Do not list customers here.")

    for path in ["contacts", "settings", f"settings/members/{member.id}", "memory", "documents", "start"]:
        tab.go(path).page.evaluate("document.documentElement.style.fontSize = '200%'")
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 360, path
    assert len({entry.bounding_box()["height"] for entry in entries.all()}) == 1


def test_the_camera_takes_a_documents_pages_one_by_one(owner, open_tab):
    tab = open_tab(owner, **PHONE).go("documents")
    for heading in ("Lunch", "Supper"):
        photo = {"name": "image.jpg", "mimeType": "image/jpeg", "buffer": encoded(board(heading), "JPEG")}
        tab.field("Or take a photo").set_input_files(photo)
    tab.sees("You have 2 photos.")
    tab.inspect("documents-camera")
    tab.control("Read it").click()
    tab.page.get_by_role("button", name="Approve").wait_for(timeout=120_000)
    tab.press("Approve")
    tab.sees("It added 6 facts.")


def test_a_file_is_chosen_once_for_its_names_and_its_facts(owner, open_tab):
    notes = "Sarah Miller opens on Saturdays.\n\nBuns cost £2.\n\nThe mixer sticks.\n"
    tab = open_tab(owner, **PHONE).go("documents").slow_down()
    tab.field("Choose files").set_input_files(
        {"name": "notes.txt", "mimeType": "text/plain", "buffer": notes.encode()}
    )
    tab.page.get_by_role("radio", name="Add to Team and suppliers").check()
    tab.fill("What they do", "head baker")
    tab.inspect("documents-names")
    tab.press("Continue")

    tab.page.get_by_role("checkbox", name="The mixer sticks.").uncheck()
    tab.press("Reword", tab.part("Buns cost"))
    tab.fill("Your wording", "A bun costs £2.")
    tab.inspect("documents-rows")
    tab.press("Approve")
    tab.sees("It added 2 facts.")
    tab.inspect("documents-approved")
    assert owner.search("who opens") == ["Sarah Miller opens on Saturdays."]

    tab.go("memory").fill("Add a fact", "Buns are £2.20 now.")
    tab.press("Add to memory")
    tab.inspect("memory-replacing")
    tab.press("Replace this one", tab.page.locator(".attention li").filter(has_text="A bun costs"))
    tab.press("Change who may know…")
    tab.press("Tick all 2")
    tab.field("Who may know them").select_option("Customers")
    tab.inspect("memory-choosing")
    tab.press("Save")
    tab.sees("2 facts set to “Customers”.")
    assert owner.key(facts=True, sees="public").search("bun") == ["Buns are £2.20 now."]


def test_from_the_invite_to_an_assistant_that_answers_in_ten_taps(start_stack, open_tab):
    stack = start_stack(FETCH_ALLOW="127.0.0.1/32", SIGNUP="invite")
    tab, taps = open_tab(Caller(stack.url), **PHONE), []
    tab.page.expose_function("countTap", lambda: taps.append(tab.page.url))
    tab.page.add_init_script("addEventListener('pointerdown', () => countTap())")

    def type_into(label, text):
        tab.field(label).tap()
        tab.page.keyboard.insert_text(text)

    body = "<h2>Hours</h2><p>Tuesday to Sunday, 8am to 4pm</p><h2>Bakes</h2><p>Scone £3.00</p>"
    with Site({"/": page("Home | Fig Bakery", body)}) as site:
        tab.page.goto(stack.run("invite").stdout.strip())
        type_into("Your name", "Robin Owner")
        type_into("Email", "robin@example.com")
        type_into("Password", PASSWORD)
        tab.press("Make my account")
        type_into("Your website’s address", site.url.removeprefix("http://"))
        tab.inspect("new-website")
        tab.press("Continue")
        tab.sees("A draft from your website", "It is not sold")
        tab.inspect("website-draft")
        tab.press("Save, and turn on business memory")
        tab.page.get_by_role("button", name="Approve").wait_for(timeout=120_000)
        tab.press("Approve")
    tab.press("Make key")
    tab.press("Copy the key")
    assistant = Caller(stack.url, token=tab.page.evaluate("navigator.clipboard.readText()"))

    assert len(taps) == 10
    context = use(assistant, "get_context")["text"]
    assert ("Fig Bakery" in context, "Tuesday to Sunday, 8am to 4pm" in context) == (True, True)
    assert "£3.00" in use(assistant, "search_facts", query="How much is a scone?")["facts"][0]["text"]
    [document] = assistant.get("/api/documents")["documents"]
    home = tab.page.url.partition("/start")[0].removeprefix(stack.url)
    tab.go(f"{home}/documents/{document['id']}").inspect("document-following")
