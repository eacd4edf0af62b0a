"""Reads files off the event loop. One whose names were previewed is not read again when it is sent."""

import asyncio
import threading
import time
from collections.abc import Callable
from datetime import date
from hashlib import sha256

from shoplore_common.identity import Workspace
from shoplore_fact_memory.text import readers
from shoplore_fact_memory.text.readers import Contents

# Long enough for the owner to go through the names. The raw text is in this process's memory alone.
_KEPT_FOR_SECONDS = 600
_MAX_KEPT_ROWS = 50_000


class FileReadings:
    def __init__(self) -> None:
        # With when each was read, the oldest first.
        self._kept: dict[object, tuple[float, Contents]] = {}

    async def read(
        self,
        workspace: Workspace,
        data: bytes,
        progress: Callable[[float], None] | None = None,
        *,
        keep: bool,
    ) -> Contents:
        """Raises `Unreadable`. With `keep`, the next reading of the same bytes is answered from memory."""
        digest = await asyncio.to_thread(lambda: sha256(data).digest())
        key = workspace.id, workspace.generation, workspace.today(), digest
        if key in self._kept:
            _, contents = self._kept.pop(key)
        else:
            contents = await _read(data, workspace.today(), progress)
        if keep:
            self._kept[key] = time.monotonic(), contents
            while sum(len(each.rows) + 1 for _, each in self._kept.values()) > _MAX_KEPT_ROWS:
                del self._kept[next(iter(self._kept))]
        return contents

    async def forget_old(self) -> None:
        oldest = time.monotonic() - _KEPT_FOR_SECONDS
        self._kept = {key: kept for key, kept in self._kept.items() if kept[0] > oldest}


async def _read(data: bytes, today: date, progress: Callable[[float], None] | None) -> Contents:
    """A thread cannot be cancelled. If this is, the reading stops before its next picture."""
    is_over = threading.Event()

    def before_picture(share: float) -> None:
        if is_over.is_set():
            raise InterruptedError
        if progress:
            progress(share)

    try:
        return await asyncio.to_thread(readers.read, data, today=today, progress=before_picture)
    finally:
        is_over.set()
