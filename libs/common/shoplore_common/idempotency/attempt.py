"""Running one request that carries a key.

The request's first transaction that writes is kept open until the action has its reply. Then the write, the
key and the reply are committed together. If the action needs the database or another service before that, the
write and the key are committed at that moment, and the reply is added afterwards.

Nothing is claimed in advance, so a crash leaves no key held. Two requests with one key may both run: the
key's unique index lets one of them commit, and the other is answered as a repeat.
"""

import asyncio
import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Self, TypeVar
from uuid import UUID

from shoplore_common.database import COMMITTER, Connection, Database
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.idempotency import store
from shoplore_common.idempotency.key import HEADER, AlreadyDone, Key, Outcome, digest

T = TypeVar("T")

# A repeat waits up to five seconds for an outcome that is about to be saved.
_POLLS, _POLL_INTERVAL = 50, 0.1


class HashedFile:
    """An upload, whose bytes are part of its request's fingerprint.

    Those of a fetched file are not: the caller asked for the same address, whatever its page says by now.
    """

    def __init__(self, chunks: AsyncIterator[bytes], *, is_fetched: bool = False) -> None:
        self._hash = hashlib.sha256()
        self._is_fetched = is_fetched
        self.is_read = False
        self.chunks = self._hashed(chunks)

    async def hexdigest(self) -> str:
        """Reads whatever is left of the file."""
        async for _chunk in self.chunks:
            pass
        return self._hash.hexdigest()

    async def _hashed(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for chunk in chunks:
            if not self._is_fetched:
                self._hash.update(chunk)
            yield chunk
        self.is_read = True


class _Write:
    """A transaction whose end has been put off."""

    def __init__(self, connection: Connection, transaction: AsyncExitStack) -> None:
        self._connection, self._transaction = connection, transaction
        self._ending: asyncio.Task[None] | None = None

    @property
    def is_open(self) -> bool:
        return self._ending is None

    @property
    def has_ended(self) -> bool:
        return self._ending is not None and self._ending.done()

    async def end(self, last_step: Callable[[Connection], Awaitable[object]] | None = None) -> None:
        """Commits after `last_step`. A later call, perhaps from another task, only waits for that commit."""

        async def end() -> None:
            async with self._transaction:
                if last_step:
                    await last_step(self._connection)

        self._ending = self._ending or asyncio.create_task(end())
        await asyncio.shield(self._ending)


class Attempt:
    def __init__(self, database: Database, key: Key, file: HashedFile | None = None) -> None:
        # Whether a back end has answered one of this request's calls with a saved reply.
        self.was_replayed = False
        self._database, self._key, self._file = database, key, file
        self._task = asyncio.current_task()
        self._calls = Counter[str]()
        self._write: _Write | None = None

    @classmethod
    def current(cls) -> Self | None:
        """None also in a task that the request has started, whose work is not the request's write."""
        attempt = COMMITTER.get()
        return attempt if isinstance(attempt, cls) and attempt._task is asyncio.current_task() else None

    @property
    def can_be_resumed(self) -> bool:
        """Whether a repeat carries on from the first try's steps, for which it needs their replies."""
        return self._key.keeps_reply

    @property
    def has_written(self) -> bool:
        return self._write is not None

    async def run(self, work: Callable[[], Awaitable[T]], outcome_of: Callable[[T], Outcome | None]) -> T:
        """Does the work, or raises `AlreadyDone`. An error, or a result with no outcome, frees the key."""
        await self.refuse_repeat()
        token = COMMITTER.set(self)
        try:
            result = await work()
            await self._finish(outcome_of(result))
            return result
        except Refusal as refusal:
            if refusal.status < 500:
                with suppress(Refusal):
                    await self._finish(None)
                # A request with the same key may have run beside this one, and be why it was refused.
                await self.refuse_repeat()
            raise
        finally:
            COMMITTER.reset(token)
            if self._write and self._write.is_open:
                with suppress(Refusal):
                    await self._write.end(lambda connection: connection.execute("ROLLBACK"))

    async def refuse_repeat(self, *, expected: bool = False) -> None:
        """Raises `AlreadyDone` if the key is saved. With `expected`, it waits a little for that."""
        for _poll in range(_POLLS):
            async with store.transaction(self._database, self._key) as connection:
                saved = await store.find(connection, self._key)
            if saved and saved.fingerprint != (await self._whole_key()).fingerprint:
                raise Refusal.of_field(HEADER, "That key was already used for a different request.")
            if (saved.reply is not None) if saved else not expected:
                break
            await asyncio.sleep(_POLL_INTERVAL)
        if saved:
            reply = saved.reply if saved.audience == self._key.audience else None
            raise AlreadyDone(Outcome(reply=reply or None, subject=saved.subject))

    async def remember(self, outcome: Outcome) -> None:
        """Saves the key of a request that wrote nothing in this service."""
        # An outage here must not report failure for work that succeeded. A back end knows its own key.
        with suppress(Refusal):
            async with store.transaction(self._database, self._key) as connection:
                await store.insert(connection, self._key, outcome)

    def key_for_call(self, path: str, workspace: UUID) -> Key:
        """Each call to a back end has a key of its own, so a repeat carries on where the first stopped."""
        self._calls[path] += 1
        return self._key.for_step(path, self._calls[path]).model_copy(update={"workspace": workspace})

    async def take_over(self, connection: Connection, transaction: AsyncExitStack) -> None:
        # What an upload writes before its file has arrived only prepares the way.
        is_ready = self._file is None or self._file.is_read
        is_candidate = is_ready and self._write is None and self.current() is self
        if is_candidate and await connection.fetchval("SELECT pg_current_xact_id_if_assigned() IS NOT NULL"):
            self._write = _Write(connection, transaction.pop_all())

    async def commit_now(self) -> None:
        # A task that the request started may live on, long after the write has ended.
        if self._write and not self._write.has_ended:
            await self._write.end(lambda connection: self._save_key(connection, None))

    async def _finish(self, outcome: Outcome | None) -> None:
        """Commits the write with its outcome. With no outcome, it is committed without its key."""
        if self._write is None:
            return
        if self._write.is_open:
            await self._write.end((lambda c: self._save_key(c, outcome)) if outcome else None)
            return
        await self._write.end()
        # The write stands even if this fails. A repeat is then told that it was done.
        with suppress(Refusal):
            async with store.transaction(self._database, self._key) as connection:
                if outcome:
                    await store.add_outcome(connection, self._key, outcome)
                else:
                    await store.delete(connection, self._key)

    async def _save_key(self, connection: Connection, outcome: Outcome | None) -> None:
        if not await store.insert(connection, await self._whole_key(), outcome):
            raise Refusal("conflict", _("That was sent twice at once, and the other request has done it."))

    async def _whole_key(self) -> Key:
        if self._file is None:
            return self._key
        fingerprint = digest(self._key.fingerprint.hex(), await self._file.hexdigest())
        return self._key.model_copy(update={"fingerprint": fingerprint})
