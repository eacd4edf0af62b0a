"""This process's search indexes. PostgreSQL is the only truth: each use first applies whatever is newer.

A workspace has an index for each visibility that its callers read, so a hidden fact cannot affect ranking.
What this process has added itself is noted at its commit, so that the next use need not read it back.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from typing import TypeVar
from uuid import UUID

from shoplore_common.identity import VISIBILITIES, Visibility, Workspace
from shoplore_common.service import Service
from shoplore_common.workers import Workers
from shoplore_fact_memory.domain.memory import MemoryState, system_caller
from shoplore_fact_memory.domain.passages import Excerpt
from shoplore_fact_memory.stores import index_entries, memories, transaction
from shoplore_fact_memory.stores.index_entries import IndexEntry
from shoplore_fact_memory.stores.transaction import WriteTransaction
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
# An index that is not used notes no more writes than this, and no more facts.
_MAX_NOTED = 200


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
        # By version, what the later writes added that changed nothing else.
        self._noted: dict[int, Sequence[IndexEntry]] = {}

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
        self._noted = {later: added for later, added in self._noted.items() if later > version}

    def note(self, tx: WriteTransaction) -> None:
        """For a transaction that has committed."""
        inserted = tx.written.inserted
        size = max(len(self._noted), len(inserted) + sum(map(len, self._noted.values())))
        if (
            tx.written.has_changes
            or size > _MAX_NOTED
            or (tx.state.epoch, tx.today) != (self.epoch, self.day)
        ):
            self._noted.clear()
        else:
            self._noted[tx.version] = index_entries.of_new(inserted, self.tier, tx.today)

    def noted_up_to(self, version: int, day: date) -> list[IndexEntry] | None:
        """All that it lacks of that version. None if a write was not noted, such as another replica's."""
        missing = range(self.version + 1, version + 1)
        if day != self.day or not all(each in self._noted for each in missing):
            return None
        return [entry for each in missing for entry in self._noted[each]]

    async def use(self, work: Callable[[Index], T], *, characters: int) -> T:
        """`characters` is how much text the work reads, which decides whether it needs a thread."""
        assert self._index is not None
        async with self._in_use:
            if characters <= _MAX_INLINE_CHARACTERS and len(self._index) <= _MAX_INLINE_FACTS:
                return work(self._index)
            return await self._in_thread(partial(work, self._index))

    async def load(self, everything: Iterable[IndexEntry], directory: Directory) -> None:
        def build() -> Index:
            conflicts.warm_up(self.language)
            updates.warm_up(self.language)
            entries, month_first = list(everything), writes_month_first(*self.locale)
            index = Index.build(self._searchable(entries, directory), self.language, month_first=month_first)
            _set_validity(index, entries)
            return index

        self._index = await self._in_thread(build)
        self.size = self._index.size

    async def apply(self, entries: Sequence[IndexEntry], directory: Directory) -> None:
        def update(index: Index) -> int:
            for entry in entries:
                index.remove(entry.number)
            index.put_many(list({each[0]: each for each in self._searchable(entries, directory)}.values()))
            _set_validity(index, entries)
            return index.size

        if entries:
            self.size = await self.use(update, characters=sum(len(entry.text or " ") for entry in entries))

    def _searchable(
        self, entries: Iterable[IndexEntry], directory: Directory
    ) -> Iterator[tuple[int, str, bool]]:
        for entry in entries:
            if entry.text is not None:
                yield entry.number, directory.searchable(entry.text, self.tier), entry.is_system_read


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

    def note_write(self, tx: WriteTransaction) -> None:
        for tier in VISIBILITIES:
            if shared := self._cached.get((tx.workspace, tier)):
                shared.note(tx)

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
            today = workspace.today()
            if (noted := shared.noted_up_to(state.version, today)) is not None:
                await shared.apply(noted, directory)
            else:
                today = await self._update_from_database(shared, workspace, directory)
            shared.mark_current(state.version, today)
            self._evict()

    async def _update_from_database(
        self, shared: SharedIndex, workspace: Workspace, directory: Directory
    ) -> date:
        """Returns the day as of which it read. Writes that are newer than needed are applied again later."""
        # It reads as the system, because a fact that has become hidden must be found to be removed.
        reading = transaction.begin(self._service.database, system_caller(workspace))
        if shared.is_loaded:
            async with reading as tx:
                changed = await index_entries.changed_since(tx, shared.tier, shared.version, shared.day)
            await shared.apply(changed, directory)
        else:
            async with reading as tx:
                everything = await index_entries.everything(tx, shared.tier)
            await shared.load(everything, directory)
        return tx.today

    def _evict(self) -> None:
        size = self.size()
        while len(self) > _MAX_INDEXES or (len(self) > 1 and size > self._max_bytes):
            _, dropped = self._cached.popitem(last=False)
            size -= dropped.size + dropped.size_of_excerpts


def _set_validity(index: Index, entries: Iterable[IndexEntry]) -> None:
    for entry in entries:
        if entry.text is not None and (entry.valid_from or entry.valid_until):
            index.set_validity(entry.number, entry.valid_from, entry.valid_until)


def _locale(workspace: Workspace) -> tuple[str | None, str | None, str]:
    """What decides how its words and dates are read. A change of it needs a new index."""
    return workspace.language, workspace.country, workspace.timezone


def _is_current(shared: SharedIndex, workspace: Workspace, state: MemoryState) -> bool:
    return shared.version >= state.version and shared.day == workspace.today()
