"""Reads files off the event loop. One whose names were previewed is not read again when it is sent."""

import asyncio
import time
from collections.abc import Hashable
from hashlib import sha256

from shoplore_common.identity import Workspace
from shoplore_fact_memory.text import readers
from shoplore_fact_memory.text.readers import Contents

# Long enough for the owner to go through the names. The raw text is in this process's memory alone.
_KEPT_FOR_SECONDS = 600
_MAX_KEPT_ROWS = 50_000


class Reading:
    """One file, being read or read."""

    def __init__(self, workspace: Workspace, data: bytes, key: Hashable) -> None:
        self.workspace, self.key = workspace.id, key
        self.progress, self.has_pictures, self._is_stopped = 0.0, False, False
        work = asyncio.to_thread(readers.read, data, today=workspace.today(), progress=self._before_picture)
        self.result: asyncio.Future[Contents] = asyncio.ensure_future(work)
        # Nobody may ask for the result, and asyncio would log a refusal as unheard.
        self.result.add_done_callback(lambda _: self.has_failed)

    @property
    def has_failed(self) -> bool:
        return self.result.done() and (self.result.cancelled() or self.result.exception() is not None)

    def stop(self) -> None:
        """A thread cannot be cancelled, so it ends before its next picture."""
        self._is_stopped = True

    def _before_picture(self, share: float) -> None:
        if self._is_stopped:
            raise InterruptedError
        self.progress, self.has_pictures = share, True


class FileReadings:
    def __init__(self) -> None:
        # With when each was kept, the oldest first.
        self._kept: dict[Hashable, tuple[float, Reading]] = {}

    async def start(self, workspace: Workspace, data: bytes) -> Reading:
        """Takes over the kept reading of these bytes, if there is one."""
        digest = await asyncio.to_thread(lambda: sha256(data).digest())
        key = workspace.id, workspace.generation, workspace.today(), digest
        _, kept = self._kept.pop(key, (0, None))
        return kept if kept and not kept.has_failed else Reading(workspace, data, key)

    def keep(self, reading: Reading) -> bool:
        """False if it has not finished, and neither has another that is kept for the same business."""
        unfinished = {each.workspace for _, each in self._kept.values() if not each.result.done()}
        if reading.workspace in unfinished and not reading.result.done():
            return False
        self._kept[reading.key] = time.monotonic(), reading
        self._trim()
        return True

    async def forget_old(self) -> None:
        self._trim()

    def _trim(self) -> None:
        oldest, rows = time.monotonic() - _KEPT_FOR_SECONDS, 0
        for kept_at, reading in reversed(list(self._kept.values())):
            if reading.result.done() and not reading.has_failed:
                rows += len(reading.result.result().rows) + 1
            if reading.has_failed or kept_at < oldest or rows > _MAX_KEPT_ROWS:
                del self._kept[reading.key]
