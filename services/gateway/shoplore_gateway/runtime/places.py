"""Each business's own address and contact details, which fact-memory is told so that it spares them."""

import asyncio
import re
import time
from contextlib import suppress
from typing import Any
from uuid import UUID

from shoplore_common.contracts import business, facts, imports, review, sources
from shoplore_common.contracts.base import Call
from shoplore_common.errors import Refusal
from shoplore_common.identity import SYSTEM, Caller, Workspace
from shoplore_gateway.runtime.upstream import Upstream

REDACTING_CALLS: set[Call[Any, Any]] = {
    *(facts.ADD, facts.ADD_BATCH, facts.CORRECT, facts.CHECK_IN, imports.APPROVE),
    *(sources.SAVE_INTERVIEW, sources.SAVE_ANSWER, sources.SAVE_BRIEF, sources.PREVIEW_REDACTION),
    *(review.PROPOSE, review.ASK, review.RESOLVE),
}
CHANGING_CALLS: set[Call[Any, Any]] = {
    *(business.WRITE, business.FILL_EMPTY, business.CONFIRM, business.RESTORE),
    *(business.ERASE_TEXT, business.ERASE_VERSION),
}
# How long a change of the page that another replica made can go unseen.
_KEPT_SECONDS = 10
# Facts are saved while business-memory is down. The business's own details are then replaced like any.
_READ_TIMEOUT = 2
# These would take twelve bytes each of the header that carries the text.
_EMOJI = re.compile("[\U00010000-\U0010ffff]")


class Places:
    def __init__(self) -> None:
        self._texts: dict[UUID, str] = {}
        self._emptied_at = 0.0

    async def read(self, upstream: Upstream, workspace: Workspace) -> str:
        """From the confirmed page, so that no AI can choose what redaction spares."""
        if time.monotonic() - self._emptied_at > _KEPT_SECONDS:
            self._texts, self._emptied_at = {}, time.monotonic()
        texts = self._texts
        if workspace.id not in texts:
            texts[workspace.id] = await _read(upstream, workspace)
        return texts[workspace.id]

    def forget(self, workspace: UUID) -> None:
        # A new dictionary, so that a read that is under way cannot put the old text back.
        self._texts = {id_: text for id_, text in self._texts.items() if id_ != workspace}


async def _read(upstream: Upstream, workspace: Workspace) -> str:
    with suppress(Refusal, TimeoutError):
        async with asyncio.timeout(_READ_TIMEOUT):
            caller = Caller(workspace=workspace, actor=SYSTEM)
            page = await upstream.call(business.READ, caller, business.ReadBusiness(view="confirmed"))
        if isinstance(place := page.sections.get("place"), dict):
            return _EMOJI.sub(" ", f"{place.get('address', '')}\n{place.get('contact', '')}").strip()
    return ""
