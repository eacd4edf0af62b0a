"""Interns, viewers, keys and accounts."""

from playwright.sync_api import expect

from tests.harness.callers import PASSWORD, Caller


def shown_once(tab):
    return tab.page.locator(".attention pre").inner_text()


def test_an_invited_intern_connects_an_agent_and_checks_in_until_revoked(stack, owner, open_tab):
    boss = open_tab(owner).go("settings")
    boss.press("Invite someone")
    boss.page.get_by_role("radio", name="Intern").check()
    boss.fill("Last day of the internship", "2099-06-30")
    boss.inspect("settings-inviting")
    boss.press("Make invite link")
    boss.inspect("invited")

    tab = open_tab(Caller(stack.url))
    tab.page.goto(shown_once(boss))
    tab.sees("Join Juniper Cafe")
    tab.inspect("invite")
    tab.fill("Your name", "Kit Intern")
    tab.fill("Email", "intern@example.com")
    tab.fill("Password", PASSWORD)
    tab.press("Make my account")
    tab.sees("What did you learn this week?")
    assert owner.get("/api/members")["members"][0]["endsAt"] == "2099-06-30T22:59:59Z"

    tab.fill("What did you learn this week?", "Buns sell out by ten.\nMost orders arrive in the evening.")
    tab.press("Save check-in")
    tab.sees("Check-in saved as 2 facts.")
    tab.press("Connect an agent")
    tab.fill("Agent’s name", "Order form agent")
    tab.inspect("internship")
    tab.press("Make token")
    agent = Caller(stack.url, token=shown_once(tab))
    assert agent.search("buns") == ["Buns sell out by ten."]

    boss.go("memory").sees("From a weekly check-in", "Held by Kit Intern", "Last used")
    boss.press("Revoke")
    boss.press("Yes, revoke it")
    boss.sees("No agent is connected.")
    agent.get("/api/facts", expect=401)


def test_a_limited_key_is_made_and_revoked_without_javascript(stack, owner, open_tab):
    tab = open_tab(owner, java_script_enabled=False).go("connections")
    tab.press("New key")
    tab.fill("What is it for?", "Our website")
    tab.press("Limit it further")
    tab.field("Policies").check()
    tab.press("Make key")
    expect(tab.control("Copy the key")).to_have_count(0)
    website = Caller(stack.url, token=shown_once(tab))
    assert list(website.get("/api/business")["sections"]) == ["policies"]
    website.get("/api/facts", expect=403)

    tab.press("Done")
    tab.press("Allow facts")
    tab.sees("uses facts")
    website.get("/api/facts")
    tab.press("Revoke")
    tab.press("Yes, revoke it")
    tab.sees("That key no longer works.")
    website.get("/api/business", expect=401)


def test_a_project_gets_a_key(owner, open_tab):
    tab = open_tab(owner).go("connections")
    tab.press("New project")
    tab.fill("Project name", "Order form")
    tab.press("Add project")
    tab.press("New key")
    tab.fill("What is it for?", "The form’s key")
    tab.press("Limit it further")
    tab.field("Project").select_option(label="Order form")
    tab.inspect("connections-new-key")
    tab.press("Make key")
    tab.sees(f"/api/business?project={owner.get('/api/projects')['projects'][0]['id']}")


def test_removing_a_member_revokes_their_keys_but_those_ticked(owner, open_tab):
    admin = owner.invite("admin")
    spared, revoked = admin.key(name="Website"), admin.key(name="Laptop")
    tab = open_tab(owner).go("settings")
    tab.press("Manage The admin")
    tab.press("Remove The admin")
    tab.page.get_by_role("checkbox", name="Website").check()
    tab.inspect("member")
    tab.press("Yes, remove them")
    tab.sees("Removed.")
    spared.get("/api/business")
    revoked.get("/api/business", expect=401)
    admin.get("/api/business", expect=404)


def test_a_viewer_reads_and_is_offered_nothing_else(owner, open_tab):
    owner.key().put("/api/business", {"sections": {"what": "A bakery"}})
    owner.add("Gift cards never expire.")
    tab = open_tab(owner.invite("viewer")).go("business")
    expect(tab.page.locator("nav a")).to_have_text(["Business", "Memory", "Connections", "Settings"])
    tab.sees("A bakery", "not confirmed yet")
    expect(tab.page.locator("main :is(button, summary)")).to_have_count(0)
    tab.inspect("viewer-business")

    tab.go("memory").sees("Gift cards never expire.", "Owner added")
    expect(tab.page.locator("main :is(button, summary)")).to_have_text(["Search", "Filter"])
    tab.go("connections").misses("New key")
    tab.go("settings").misses("Invite someone", "Delete this business")
    for path in ["review", "interview", "internship", "start", "activity"]:
        tab.go(path).sees("Your role here does not allow this.")
    tab.inspect("forbidden")


def test_a_password_is_reset_and_the_business_and_account_are_deleted(stack, owner, open_tab):
    tab = open_tab(Caller(stack.url, workspace=owner.workspace))
    tab.page.goto(stack.run("reset-link", owner.email).stdout.strip())
    tab.fill("New password", "another long password")
    tab.inspect("reset")
    tab.press("Save and sign in")

    tab.press("Settings")
    tab.press("Delete this business")
    tab.fill("Type DELETE to go ahead", "DELETE")
    tab.press("Delete the business")
    tab.sees("Name your business")
    tab.press("Your account")
    tab.press("Close your account")
    tab.fill("Your password", "another long password")
    tab.fill("Type DELETE to go ahead", "DELETE")
    tab.inspect("account")
    tab.press("Close my account")
    tab.sees("Your account is closed.")
    owner.post("/api/auth/signin", {"email": owner.email, "password": "another long password"}, expect=401)
