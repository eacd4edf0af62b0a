"""Ledgers of documents. Each has a business of its own, since a business reads one import at a time."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any
from uuid import uuid4

from benchmarks.kills.ledger import Ledger
from benchmarks.kills.peers import Peers
from shoplore_common.identity import VISIBILITIES, Visibility, readable_with
from tests.harness import imports
from tests.harness.callers import Caller
from tests.harness.sites import page

_DISHES = ("Soup", "Bread", "Coffee", "Cake")
_MENUS = {"/": _DISHES[:2], "/tea": _DISHES[2:]}


class DocumentLedger(Ledger):
    def __init__(self, owner: Caller, peers: Peers) -> None:
        super().__init__(owner.new_business(type(self).__name__, facts=True), peers)

    def approve_next(self, send: Callable[[], Any], sent: Any = None) -> str:
        """Approves an edition, and gives its id. One whose reading a kill cut off is sent again."""
        while True:
            path = f"/api/imports/{(sent or send())['id']}"
            while (status := self.retry("GET", path)["status"]) == "reading":
                time.sleep(0.2)
            if status != "failed":
                return str(self.retry_with_key(f"{path}/approve")["id"])
            sent = None

    def prices(self) -> list[int]:
        """Every price that a search for the dishes finds."""
        return [int(price) for price in re.findall(r"\$(\d+)", " ".join(self.found(" ".join(_DISHES))))]


class Editions(DocumentLedger):
    """Each edition changes all four prices, and every third is undone."""

    def __init__(self, owner: Caller, peers: Peers) -> None:
        super().__init__(owner, peers)
        self._query = {"documentId": self.owner.post("/api/documents", {"name": "Price list"})["id"]}
        self._price = 0
        self._undone: list[str] = []

    def step(self, number: int) -> None:
        file = imports.table(*(f"{dish},${number}" for dish in _DISHES))
        edition = self.approve_next(
            lambda: self.retry_with_key("/api/imports", data=file, params=self._query)
        )
        self.acknowledged.append(edition)
        self.expect(f"after edition {number}", self.prices(), [number] * 4)
        if number % 3:
            self._price = number
            return
        self.retry_with_key(f"/api/imports/{edition}/undo")
        self._undone.append(edition)
        self.expect(f"after undoing edition {number}", self.prices(), [self._price] * 4)

    def faults(self) -> Iterator[str]:
        if (prices := self.prices()) != [self._price] * 4:
            yield f"the document's prices are {prices}, and not {self._price}"
        yield from self.lost_or_doubled(self.event_targets("import.approve"))
        if Counter(self.event_targets("import.undo")) != Counter(self._undone):
            yield "the import.undo events are not one for each undo"


class RowValues(DocumentLedger):
    """Replaces one of the two prices in a document's row. The other must stay."""

    def __init__(self, owner: Caller, peers: Peers) -> None:
        super().__init__(owner, peers)
        document = self.owner.post("/api/documents", {"name": "Menu"})
        imports.edition(self.owner, document, imports.table("Bun,$0.50,$4.50", header="Item,Takeaway,Eat in"))
        [self._row] = self.owner.every("/api/facts", "facts")

    def step(self, number: int) -> None:
        body = {"text": f"A takeaway bun is ${number}.10", "replaces": self._row["id"]}
        reply = (
            self.retry_with_key("/api/facts", body) if number % 2 else self.retry("POST", "/api/facts", body)
        )
        self._row = reply["fact"]
        self.acknowledged.append(self._row["id"])
        self.expect(
            f"after price {number}", self.found("bun"), [f"Bun. Takeaway: ${number}.10. Eat in: $4.50"]
        )

    def faults(self) -> Iterator[str]:
        if (live := self.texts("")) != [self._row["text"]]:
            yield f"the live facts are {live}"
        if len(self.texts("", status="all")) != len(self.acknowledged) + 1:
            yield "the facts are not one for each replacement"


class Audiences(DocumentLedger):
    """Changes who may know a document, one of its sections and a fact. Then each audience searches."""

    def __init__(self, owner: Caller, peers: Peers) -> None:
        super().__init__(owner, peers)
        document = self.owner.post("/api/documents", {"name": "Handbook"})
        text = "## Cellar\n\nThe cellar has two ladders.\n\n## Attic\n\nThe attic has three ladders.\n"
        imports.edition(self.owner, document, text)
        [attic] = [each for each in imports.sections(self.owner, document) if each["title"] == "Attic"]
        self._document = f"/api/documents/{document['id']}"
        self._section = f"{self._document}/sections/{attic['id']}"
        self._fact = self.owner.add("The shed has four ladders.")["id"]
        self._readers: dict[Visibility, Caller] = {
            "public": self.owner.key(facts=True, sees="public"),
            "team": self.owner.key(facts=True),
            "owners": self.owner,
        }

    def step(self, number: int) -> None:
        choices = list(product(VISIBILITIES, repeat=2))
        # Five has no factor in common with the nine choices, so all come up, in no simple order.
        cellar, shed = choices[5 * number % len(choices)]
        attic: Visibility | None = "owners" if number % 2 else None
        self.retry("PATCH", self._document, {"visibility": cellar})
        self.retry("PATCH", self._section, {"visibility": attic})
        self.retry_with_key("/api/facts/visibility", {"ids": [self._fact], "visibility": shed})
        self.acknowledged.append({"attic": attic or cellar, "cellar": cellar, "shed": shed})
        for fault in self.faults():
            self.note_fault(fault)

    def faults(self) -> Iterator[str]:
        for chosen, (clearance, reader) in product(self.acknowledged[-1:], self._readers.items()):
            found = re.findall(r"The (\w+) has", " ".join(self.found("ladders", reader)))
            if sorted(found) != [place for place in chosen if chosen[place] in readable_with(clearance)]:
                yield f"with {chosen}, a reader of `{clearance}` finds {found}"


class FollowedSites(DocumentLedger):
    """Follows a site, refreshes it twice as its prices change, and then deletes it and starts again."""

    _document = ""

    def step(self, number: int) -> None:
        self._publish(number)
        first = None
        if number % 3 == 1:
            if self._document:
                self.delete(self._document)
            made = self.retry_with_key("/api/documents", {"url": self.peers.site.url, "follow": "site"})
            self._document = f"/api/documents/{made['id']}"
            first = self.retry("GET", "/api/imports", params={"documentId": made["id"]})["imports"][0]
        self.approve_next(lambda: self.retry_with_key(f"{self._document}/refresh"), first)
        self.acknowledged.append(number)
        for fault in self.faults():
            self.note_fault(fault)

    def faults(self) -> Iterator[str]:
        for number in self.acknowledged[-1:]:
            if (prices := self.prices()) != [number] * 4:
                yield f"the site's prices are {prices}, and not {number}"
            documents = self.retry("GET", "/api/documents")["documents"]
            if (followed := [bool(each.get("following")) for each in documents]) != [True]:
                yield f"of {len(followed)} documents, {sum(followed)} follow the site"

    def _publish(self, price: int) -> None:
        def listing(path: str) -> str | int:
            if path not in _MENUS:
                return 404
            items = "".join(f"<li>{dish} ${price}</li>" for dish in _MENUS[path])
            # As on real sites, no two fetches give the same bytes.
            head = f"<!-- {uuid4()} -->"
            return page(f"Menu {path[1:]}", f'<nav><a href="/tea">Tea</a></nav><ul>{items}</ul>', head)

        self.peers.site.otherwise = listing
