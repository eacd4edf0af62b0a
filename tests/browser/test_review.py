from tests.harness.business import write


def test_each_kind_of_item_is_settled_with_one_press(owner, open_tab):
    owner.post("/api/memory/on", {"agree": True})
    trusted, agent = owner.key(facts=True, trusted=True), owner.agent()
    haircut, _ = (
        owner.add(text, visibility="public") for text in ("A haircut costs $30.", "A shave costs $12.")
    )
    write(owner, offer="Haircut $30\nShave $12")
    trusted.add("A haircut costs $35.", replaces=haircut["id"])
    trusted.add("We are closed on 8 January.")
    for price in (13, 14):
        agent.add(f"A shave costs ${price}.")

    tab = open_tab(owner).go("review")
    tab.inspect("review-updates")
    for label in ("Change the page", "Tell customers", "Keep the new one"):
        tab.press(label)

    tab.sees("Nothing needs you")
    customer = owner.key(facts=True, sees="public")
    assert customer.get("/api/business")["sections"]["offer"] == "Haircut $35\nShave $14"
    assert customer.search("closed") == ["We are closed on 8 January."]
