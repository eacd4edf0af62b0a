"""Whatever follows what, a document says what its last file said, and a hidden row stays hidden."""

import random

import pytest

from tests.harness.facts import approve, document, facts, texts
from tests.harness.imports import sections, text_of, undo

ITEMS = ["Scone", "Brownie", "Tea", "Coffee", "Soup", "Toastie", "Juice"]
HEADINGS = ["Counter", "Kitchen", "Takeaway", "Specials"]


def next_file(rng, last):
    """By item, its heading and price. Some prices change, rows come, go or move, and a heading may change."""
    old, new = rng.sample(HEADINGS, 2)
    file = {}
    for item in rng.sample(ITEMS, 6):
        heading, price = last.get(item) or (rng.choice(HEADINGS), rng.randint(2, 5))
        file[item] = (new if heading == old else heading, rng.choice([price, price, rng.randint(2, 5)]))
    return file


def markdown(file):
    lines = []
    for heading in dict.fromkeys(heading for heading, _ in file.values()):
        lines += [f"## {heading}", *(f"- {i}: £{price}.00" for i, (h, price) in file.items() if h == heading)]
    return "\n\n".join(lines).encode()


def said(file):
    return sorted(f"{heading}: {item}: £{price}.00" for item, (heading, price) in file.items())


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_editions_undos_and_audiences(owner, seed):
    rng, customer = random.Random(seed), owner.key(facts=True, sees="public")
    menu, history, hidden = document(owner, visibility="public"), [], set()
    path = f"/api/documents/{menu['id']}"

    for _ in range(16):
        step = (
            rng.choice(["edition"] * 3 + ["undo", "hide", "hide section", "reopen"]) if history else "edition"
        )
        last = history[-1][0] if history else {}
        if step == "edition":
            file = next_file(rng, last)
            if (waiting := owner.upload(markdown(file), menu))["status"] == "pending":
                history.append((file, approve(owner, waiting, confirmRemovals=True)))
        elif step == "undo":
            undo(owner, history.pop()[1])
        elif step == "hide":
            fact = rng.choice(sorted(facts(owner), key=lambda fact: fact["text"]))
            owner.patch(f"/api/facts/{fact['id']}", {"visibility": "owners"})
            hidden.add(fact["text"].split(": ")[1])
        elif step == "hide section":
            section = rng.choice(sections(owner, menu))
            owner.patch(f"{path}/sections/{section['id']}", {"visibility": "team"})
            hidden |= {item for item, (heading, _) in last.items() if heading == section["title"]}
        else:
            for visibility in ("owners", "public"):
                owner.patch(path, {"visibility": visibility})

        current = history[-1][0] if history else {}
        assert texts(owner) == said(current), step
        assert not history or text_of(owner, menu).count("£") == len(current), step
        assert [text for text in texts(customer) if text.split(": ")[1] in hidden] == [], step
