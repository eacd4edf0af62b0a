"""This process's search indexes. PostgreSQL is the only truth: each use first applies whatever is newer.

A workspace has an index for each visibility that its callers read, so a hidden fact cannot affect ranking.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from typing import TypeVar
from uuid import UUID

from asyncpg import Record

from shoplore_common.identity import VISIBILITIES, Visibility, Workspace
from shoplore_common.service import Service
from shoplore_common.workers import Workers
from shoplore_fact_memory.domain.memory import MemoryState, system_caller
from shoplore_fact_memory.domain.passages import Excerpt
from shoplore_fact_memory.stores import index_entries, memories, transaction
from shoplore_fact_memory.text import conflicts, updates
from shoplore_fact_memory.text.contacts import Directory
from shoplore_fact_memory.text.lexical import writes_month_first
from shoplore_fact_memory.text.search import Index

T = TypeVar("T")

_MAX_INDEXES = 2000
# Past either of these, work on an index could hold up the event loop, so it goes to a thread.
_MAX_INLINE_CHARACTERS = 250
_MAX_INLINE_FACTS = 20_000
# The rows that one index keeps written out for passages, and about what each takes.
_MAX_EXCERPT_ROWS = 5000
_BYTES_PER_EXCERPT_ROW = 500


class SharedIndex:
    """An index that many requests use, one at a time."""

    def __init__(self, workspace: Workspace, tier: Visibility, epoch: UUID, workers: Workers) -> None:
        self.tier, self.epoch, self.language = tier, epoch, workspace.language
        self.locale = _locale(workspace)
        # It holds every write up to this version, as of this day.
        self.version, self.day = -1, date.min
        self.size = 0
        self.updating = asyncio.Lock()
        self._in_thread = partial(workers.run, key=workspace.id, never_refuse=True)
        self._in_use = asyncio.Lock()
        self._index: Index | None = None
        self._excerpts: dict[Visibility, dict[int, Excerpt]] = {}

    @property
    def is_loaded(self) -> bool:
        return self._index is not None

    @property
    def size_of_excerpts(self) -> int:
        return _BYTES_PER_EXCERPT_ROW * sum(map(len, self._excerpts.values()))

    def excerpts(self, clearance: Visibility) -> dict[int, Excerpt]:
        """What searches have read around their hits since the last write, by fact number."""
        if len(self._excerpts.get(clearance, ())) > _MAX_EXCERPT_ROWS:
            del self._excerpts[clearance]
        return self._excerpts.setdefault(clearance, {})

    def mark_current(self, version: int, day: date) -> None:
        # Replaced and not cleared: a search that began before this still adds to the old ones.
        self.version, self.day, self._excerpts = max(self.version, version), day, {}

    async def use(self, work: Callable[[Index], T], *, characters: int) -> T:
        """`characters` is how much text the work reads, which decides whether it needs a thread."""
        assert self._index is not None
        async with self._in_use:
            if characters <= _MAX_INLINE_CHARACTERS and len(self._index) <= _MAX_INLINE_FACTS:
                return work(self._index)
            return await self._in_thread(partial(work, self._index))

    async def load(self, rows: Sequence[Record], directory: Directory) -> None:
        def build() -> Index:
            conflicts.warm_up(self.language)
            updates.warm_up(self.language)
            month_first = writes_month_first(*self.locale)
            index = Index.build(self._entries(rows, directory), self.language, month_first=month_first)
            _set_validity(index, rows)
            return index

        self._index = await self._in_thread(build)
        self.size = self._index.size

    async def apply(self, rows: Sequence[Record], directory: Directory) -> None:
        def update(index: Index) -> int:
            for row in rows:
                index.remove(row["number"])
            index.put_many(list({entry[0]: entry for entry in self._entries(rows, directory)}.values()))
            _set_validity(index, rows)
            return index.size

        if rows:
            self.size = await self.use(update, characters=sum(len(row["text"] or " ") for row in rows))

    def _entries(self, rows: Sequence[Record], directory: Directory) -> Iterator[tuple[int, str, bool]]:
        for row in rows:
            if row["text"] is not None:
                yield row["number"], directory.searchable(row["text"], self.tier), row["is_system_read"]


class IndexCache:
    def __init__(self, service: Service, max_bytes: int) -> None:
        self._service = service
        self._max_bytes = max_bytes
        self._workers = Workers("search", threads=3, threads_per_key=1, max_waiting=100)
        # The least recently used comes first.
        self._cached = OrderedDict[tuple[UUID, Visibility], SharedIndex]()

    def __len__(self) -> int:
        return len(self._cached)

    def size(self) -> int:
        return sum(shared.size + shared.size_of_excerpts for shared in self._cached.values())

    async def current(
        self, workspace: Workspace, state: MemoryState, directory: Directory, clearance: Visibility
    ) -> SharedIndex:
        """The index for this clearance, holding every write up to `state`."""
        key = workspace.id, state.index_tier(clearance)
        shared = self._cached.get(key)
        if shared is None or (shared.epoch, shared.locale) != (state.epoch, _locale(workspace)):
            shared = self._cached[key] = SharedIndex(workspace, key[1], state.epoch, self._workers)
        self._cached.move_to_end(key)
        if not _is_current(shared, workspace, state):
            # Shielded: a caller who stops waiting leaves the work to finish for the next one.
            await asyncio.shield(self._service.spawn(self._update(shared, workspace, state, directory)))
        return shared

    def drop(self, workspace: UUID) -> None:
        for tier in VISIBILITIES:
            self._cached.pop((workspace, tier), None)

    async def drop_outdated(self) -> None:
        """A replica that no request reaches must forget a deleted memory or contact too."""
        if cached := dict(self._cached):
            async with self._service.database.connection() as connection:
                epochs = await memories.epochs(connection, {workspace for workspace, _ in cached})
            for key, shared in cached.items():
                if shared.epoch != epochs.get(key[0]) and self._cached.get(key) is shared:
                    del self._cached[key]

    async def _update(
        self, shared: SharedIndex, workspace: Workspace, state: MemoryState, directory: Directory
    ) -> None:
        async with shared.updating:
            if _is_current(shared, workspace, state):
                return
            # It reads as the system, because a fact that has become hidden must be found to be removed.
            # The rows may be newer than `state`. Then the next update applies them again, which is harmless.
            async with transaction.begin(self._service.database, system_caller(workspace)) as tx:
                if shared.is_loaded:
                    rows = await index_entries.changed_since(tx, shared.tier, shared.version, shared.day)
                else:
                    rows = await index_entries.everything(tx, shared.tier)
            await (shared.apply if shared.is_loaded else shared.load)(rows, directory)
            shared.mark_current(state.version, tx.today)
            self._evict()

    def _evict(self) -> None:
        size = self.size()
        while len(self) > _MAX_INDEXES or (len(self) > 1 and size > self._max_bytes):
            _, dropped = self._cached.popitem(last=False)
            size -= dropped.size + dropped.size_of_excerpts


def _set_validity(index: Index, rows: Sequence[Record]) -> None:
    for row in rows:
        if row["text"] is not None and (row["valid_from"] or row["valid_until"]):
            index.set_validity(row["number"], row["valid_from"], row["valid_until"])


def _locale(workspace: Workspace) -> tuple[str | None, str | None, str]:
    """What decides how its words and dates are read. A change of it needs a new index."""
    return workspace.language, workspace.country, workspace.timezone


def _is_current(shared: SharedIndex, workspace: Workspace, state: MemoryState) -> bool:
    return shared.version >= state.version and shared.day == workspace.today()
