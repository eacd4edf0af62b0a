"""Listing what waits for the owner, each item with what settling it would do."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Self
from uuid import UUID

from shoplore_common.contracts import review as wire
from shoplore_common.contracts.base import NOTE, Nothing
from shoplore_common.contracts.facts import PageLine
from shoplore_common.contracts.page_lines import Line, LineChange, Page
from shoplore_common.contracts.paging import NEWEST_FIRST
from shoplore_common.errors import Refusal
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.page import History, line_mark
from shoplore_fact_memory.domain.review import ALREADY_SETTLED, ReviewItem
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import audience, page_comparison, superseding
from shoplore_fact_memory.steps.page_comparison import Comparison
from shoplore_fact_memory.stores import facts, imports, review
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.views import review as views
from shoplore_fact_memory.views import sources as source_views
from shoplore_fact_memory.views.facts import FactView

_STALE_AFTER = timedelta(days=180)
_STALE_SHOWN = 5


async def count_waiting(scope: WorkspaceScope, _request: Nothing) -> wire.Waiting:
    async with scope.read_transaction() as tx:
        return await _waiting(tx)


async def list_items(scope: WorkspaceScope, request: wire.ListInbox) -> wire.Inbox:
    before = NEWEST_FIRST.start(request)
    comparison = await Comparison.load(scope, request.page.all_lines if scope.state.open_items else [])
    async with scope.read_transaction(snapshot=True) as tx:
        items, cursor = NEWEST_FIRST.cut(await review.newest(tx, before, request.limit + 1), request)
        stale = await facts.untouched_since(tx, datetime.now(UTC) - _STALE_AFTER, _STALE_SHOWN)
        stale_view = await FactView.load(tx, stale)
        describer = await _Describer.load(tx, items, request.page, comparison)
        waiting = await _waiting(tx)
    described = await asyncio.to_thread(lambda: list(map(describer.describe, items)))
    return wire.Inbox(
        items=list(filter(None, described)),
        still_true=list(map(stale_view.show, stale)),
        next_cursor=cursor,
        open=waiting.open,
        waiting_imports=waiting.waiting_imports,
        note=NOTE,
    )


async def read_item(scope: WorkspaceScope, request: wire.ReadItem) -> wire.OpenItem:
    comparison = await Comparison.load(scope, request.page.all_lines)
    async with scope.read_transaction(snapshot=True) as tx:
        item = await review.find(tx, request.id)
        describer = await _Describer.load(tx, [item] if item else [], request.page, comparison)
    if not (item and (described := await asyncio.to_thread(describer.describe, item))):
        raise Refusal("not_found", ALREADY_SETTLED)
    return described


async def _waiting(tx: Transaction) -> wire.Waiting:
    return wire.Waiting(open=await review.count_visible(tx), waiting_imports=await imports.count_waiting(tx))


@dataclass(frozen=True)
class _Describer:
    """Made inside a transaction by `load`. It runs no query after that, so it can be used in a thread."""

    view: FactView
    comparison: Comparison
    lines: Mapping[UUID, Line]
    histories: Mapping[int, History]
    publish_requests: Sequence[ReviewItem]

    @classmethod
    async def load(
        cls, tx: Transaction, items: Sequence[ReviewItem], page: Page, comparison: Comparison
    ) -> Self:
        named = await facts.by_numbers(tx, {number for item in items for number in item.facts})
        histories = await page_comparison.histories(tx, named.values())
        return cls(
            await FactView.load(tx, [*named.values(), *(each.last for each in histories)]),
            comparison,
            {line_mark(tx.workspace, line): line for line in page.all_lines if line in comparison.near},
            {each.first.number: each for each in histories},
            await review.of_kind(tx, "publish"),
        )

    def describe(self, item: ReviewItem) -> wire.OpenItem | None:
        """None for a line that has changed since it was compared, or that could not be read."""
        named = [self.view.named[number] for number in item.facts if number in self.view.named]
        fields: dict[str, Any] = views.item_fields(self.view, item, named) | dict.fromkeys(
            ("outdated", "visibility", "old_remainder", "new_remainder")
        )
        fields |= {"contacts": [], "page_changes": []}
        match item.kind:
            case "conflict":
                fields |= self._conflict(named)
            case "proposal":
                words = None if item.withdraw else item.text
                fields["page_changes"] = self._if_reworded(named[0], words)
            case "question":
                fields["visibility"] = item.answer_visibility
            case "publish":
                fact = next(iter(named), None)
                offered = audience.contacts_offered(self.view.tx, item, fact, self.publish_requests)
                fields["contacts"] = list(map(source_views.contact, offered))
                fields["page_changes"] = self._behind([n for n in item.facts if n in self.histories])
            case "page_line":
                if not (about_line := self._page_line(item)):
                    return None
                fields |= about_line
        lines = [PageLine(section=each.section, text=each.old) for each in fields["page_changes"]]
        return wire.OpenItem(**{"page_lines": lines} | fields)

    def _conflict(self, named: Sequence[Fact]) -> dict[str, Any]:
        *olds, new = named
        histories = [
            page_comparison.if_replaced(old, new, self._plan(old, new))
            for old in olds
            if page_comparison.bears_on_page(new, old, self.comparison.today)
        ]
        if histories and new.number in self.histories:
            histories.append(self.histories[new.number])
        return {
            "old_remainder": self._left_of(olds[0], new),
            "new_remainder": self._left_of(new, olds[0]),
            "page_changes": self.comparison.changes(histories),
        }

    def _plan(self, fact: Fact, kept: Fact) -> superseding.Plan:
        return superseding.plan(fact, audience.as_heir(kept, [fact]), self._language)

    def _left_of(self, fact: Fact, kept: Fact) -> str | None:
        planned = self._plan(fact, kept)
        return self.view.text(left) if (left := planned.row or planned.rest) else None

    def _page_line(self, item: ReviewItem) -> dict[str, Any] | None:
        line = self.lines.get(item.line_mark) if item.line_mark else None
        causes = [self.histories[number] for number in item.facts if number in self.histories]
        if not (line and causes):
            return None
        shown = {
            "facts": list(map(self.view.show, {each.last.number: each.last for each in causes}.values())),
            "page_lines": [PageLine(section=line.section, text=line.text)],
        }
        if item.page_is_newer:
            fact = causes[0].last
            words = self.comparison.fact_after(line, fact) or line.text
            others = [each for each in self._if_reworded(fact, words) if each.old != line.text]
            return shown | {"outdated": "fact", "text": words, "page_changes": others}
        change = self.comparison.change(line, causes)
        return shown | {"outdated": "page", "text": change.new, "page_changes": [change]} if change else None

    def _if_reworded(self, fact: Fact, words: str | None) -> list[LineChange]:
        if words == fact.text or not page_comparison.holds_on(fact, self.comparison.today):
            return []
        return self.comparison.changes([page_comparison.if_reworded(fact, words)])

    def _behind(self, numbers: Sequence[int]) -> list[LineChange]:
        return self.comparison.changes([self.histories[number] for number in numbers])

    @property
    def _language(self) -> str | None:
        return self.view.tx.caller.workspace.language
