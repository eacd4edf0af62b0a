"""What a write of facts needs from the Business page, kept until the page changes.

The gateway counts those changes on the workspace's row, which every request reads as it authenticates. So
all replicas notice one at once. If a crash loses the count, `maintenance` empties this within ten seconds.
"""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from shoplore_common.contracts import business, facts, imports, review, sources
from shoplore_common.contracts.base import Call
from shoplore_common.errors import Refusal
from shoplore_common.identity import SYSTEM, Actor, Caller, Workspace
from shoplore_gateway.runtime.upstream import Upstream

REDACTING_CALLS: set[Call[Any, Any]] = {
    *(facts.ADD, facts.ADD_BATCH, facts.CORRECT, facts.CHECK_IN, imports.APPROVE),
    *(sources.SAVE_INTERVIEW, sources.SAVE_ANSWER, sources.SAVE_BRIEF, sources.PREVIEW_REDACTION),
    *(review.PROPOSE, review.ASK, review.RESOLVE),
}
_READING_CALLS: set[Call[Any, Any]] = {
    business.READ,
    business.HISTORY,
    business.PREVIEW_RESTORE,
    business.FIND_TEXT,
}
# Facts are saved while business-memory is down. The business's own details are then replaced like any.
_READ_TIMEOUT = 2
# These would take twelve bytes each of the header that carries the text.
_EMOJI = re.compile("[\U00010000-\U0010ffff]")


@dataclass
class RecentPage:
    changes: int
    # The business's own address and contact details, which fact-memory is told so that it spares them.
    place: str | None = None
    # What each caller may read of the page.
    sentences: dict[Actor, list[facts.PageLine]] = field(default_factory=dict)


class RecentPages:
    """An outdated entry is replaced, not emptied, so a read that is under way cannot put old text back."""

    def __init__(self) -> None:
        self._pages: dict[UUID, RecentPage] = {}

    def after(self, workspace: UUID, changes: int) -> RecentPage:
        page = self._pages.get(workspace)
        if page is None or page.changes != changes:
            page = self._pages[workspace] = RecentPage(changes)
        return page

    def forget(self, workspace: UUID) -> None:
        self._pages.pop(workspace, None)

    def clear(self) -> None:
        self._pages.clear()


def may_change_page(call: Call[Any, Any]) -> bool:
    return call.service == "business-memory" and call not in _READING_CALLS


async def read_place(upstream: Upstream, workspace: Workspace) -> str:
    """From the confirmed page, so that no AI can choose what redaction spares."""
    with suppress(Refusal, TimeoutError):
        async with asyncio.timeout(_READ_TIMEOUT):
            caller = Caller(workspace=workspace, actor=SYSTEM)
            page = await upstream.call(business.READ, caller, business.ReadBusiness(view="confirmed"))
        if isinstance(place := page.sections.get("place"), dict):
            return _EMOJI.sub(" ", f"{place.get('address', '')}\n{place.get('contact', '')}").strip()
    return ""
