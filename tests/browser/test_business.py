"""The first run, and the Business page."""

from playwright.sync_api import expect

from tests.harness.callers import PASSWORD, Caller


def test_an_owner_goes_from_the_invite_link_to_a_connected_ai(stack, open_tab):
    tab = open_tab(Caller(stack.url))
    tab.page.goto(stack.run("invite").stdout.strip())
    tab.inspect("signup")
    tab.fill("Your name", "Robin Owner")
    tab.fill("Email", "first-run@example.com")
    tab.fill("Password", PASSWORD)
    tab.press("Make my account")

    tab.fill("Business name", "Juniper Bakery")
    tab.field("Time zone").select_option(label="London (Europe)")
    tab.inspect("new-business")
    tab.press("Continue")

    tab.fill("What it is", "A bakery with twelve seats.")
    tab.inspect("start")
    tab.press("Save")
    tab.sees("It is not sold")
    tab.inspect("start-consent")
    tab.press("Turn on business memory")
    tab.sees("Turned on.")
    tab.press("Start the interview")
    tab.fill("Which days are you closed?", "Sundays")
    tab.press("Save answers")
    tab.inspect("start-connect")
    tab.press("Make key")

    tab.sees("shown only this once", "claude mcp add", "mcpServers", "curl -H")
    tab.inspect("secret")
    tab.press("Copy the key")
    ai = Caller(stack.url, token=tab.page.evaluate("navigator.clipboard.readText()"))
    known = ai.post("/api/context", {})["text"]
    assert "twelve seats" in known
    assert "Sundays" in known
    assert ai.get("/api/workspace")["timezone"] == "Europe/London"

    tab.press("Done")
    tab.sees("You’re all set")
    tab.misses(ai.token)
    tab.inspect("start-done")


def test_confirming_an_edit_by_an_ai_confirms_only_what_was_seen(owner, open_tab):
    owner.put("/api/business", {"sections": {"offer": "A loaf costs $8 and a bun $4"}})
    ai = owner.key()
    ai.put("/api/business", {"sections": {"offer": "A loaf costs $9 and a bun $4"}})
    tab = open_tab(owner).go("business")
    tab.sees("not confirmed yet", "Last changed by A key")
    expect(tab.page.locator("del")).to_have_text(["$8"])
    expect(tab.page.locator("ins")).to_have_text(["$9"])

    ai.put("/api/business", {"sections": {"policies": "No refunds"}})
    tab.press("Confirm")
    tab.sees("nothing was confirmed")
    expect(tab.page.locator("ins")).to_have_text(["$9", "No refunds"])
    assert not owner.get("/api/business")["confirmed"]
    tab.inspect("business-changed-again")

    tab.press("Confirm")
    tab.misses("not confirmed yet")
    assert owner.get("/api/business")["confirmed"]


def test_editing_counts_against_the_cap_and_keeps_what_is_over_it(owner, open_tab):
    tab = open_tab(owner).go("business")
    tab.inspect("business-empty")
    tab.press("Add", tab.part("Hours and place"))
    tab.fill("Hours", "Nine to five")
    tab.press("Add", tab.part("What it is"))
    tab.fill("What it is", "🥐 bun " * 100 + "!")
    expect(tab.page.locator(".counter.over")).to_have_text("601 / 600")
    tab.press("Save", tab.part("What it is"))
    tab.sees("Shorten this to 600 characters")
    expect(tab.field("What it is")).to_have_value("🥐 bun " * 100 + "!")
    tab.inspect("business-over-cap")

    tab.fill("What it is", "A bakery")
    tab.press("Save", tab.part("What it is"))
    tab.sees("Saved.", "A bakery", "Nine to five")


def test_an_old_version_is_restored_or_erased(owner, open_tab):
    for notes in ["Ring twice", "The wifi key is hunter2", "Knock"]:
        owner.put("/api/business", {"sections": {"notes": notes}})
    tab = open_tab(owner).go("business")
    tab.press("History")
    tab.press("Erase", tab.part("Version 2"))
    tab.press("Yes, erase it")
    tab.sees("The text of this version was erased")
    tab.misses("hunter2")
    tab.inspect("history-erased")
    tab.press("Restore this version")
    tab.inspect("restore")
    tab.press("Yes, restore it")
    tab.sees("That version is back", "Ring twice")


def test_the_keyboard_is_enough(owner, open_tab):
    tab = open_tab(owner, java_script_enabled=False).go("business")
    keys = tab.page.keyboard
    for key in ["Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Enter", "Tab"]:
        keys.press(key)
    keys.type("A bakery")
    keys.press("Tab")
    keys.press("Enter")
    tab.sees("Saved.")
    assert owner.get("/api/business")["sections"]["what"] == "A bakery"


def test_text_outlives_a_sign_in_that_ran_out(owner, open_tab):
    tab = open_tab(owner).go("business")
    tab.press("Add", tab.part("Notes"))
    tab.fill("Notes", "First line\nSecond line")
    owner.post("/api/auth/signout")
    tab.press("Save")
    tab.inspect("signin-ran-out")
    tab.fill("Email", owner.email)
    tab.fill("Password", PASSWORD)
    tab.press("Sign in")
    expect(tab.field("What you typed")).to_have_value("First line\nSecond line")
    tab.inspect("resume")
    tab.press("Send it now")
    tab.sees("Saved.", "First line\nSecond line")
