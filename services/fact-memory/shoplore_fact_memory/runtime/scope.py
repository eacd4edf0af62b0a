"""One workspace's memory, as one request may use it. Every action starts from this."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from shoplore_common.errors import Refusal
from shoplore_common.identity import Actor, Caller, Visibility, Workspace, readable_with
from shoplore_fact_memory.domain.memory import MemoryState
from shoplore_fact_memory.domain.redacted import Redacted
from shoplore_fact_memory.runtime.app_state import AppState
from shoplore_fact_memory.runtime.index_cache import SharedIndex
from shoplore_fact_memory.runtime.redaction_queue import RawText, RedactionContext
from shoplore_fact_memory.stores import facts, keep_lists, memories, transaction
from shoplore_fact_memory.stores.transaction import Transaction, WriteTransaction
from shoplore_fact_memory.text.contacts import Directory
from shoplore_fact_memory.text.redaction import Profile, offers

Indexes = Mapping[Visibility, SharedIndex]

_INDEX_TIMEOUT_FOR_WRITES = 2
_APPROVED_SOURCES = ("owner", "import", "interview", "brief")


@dataclass(frozen=True)
class WorkspaceScope:
    app: AppState
    caller: Caller
    # These two are as they were when the request arrived.
    state: MemoryState
    directory: Directory
    # Background work waits for its turn for as long as it takes. A request is refused.
    in_background: bool = False

    @property
    def actor(self) -> Actor:
        return self.caller.actor

    @property
    def workspace(self) -> Workspace:
        return self.caller.workspace

    @asynccontextmanager
    async def read_transaction(
        self, *, even_if_off: bool = False, snapshot: bool = False
    ) -> AsyncIterator[Transaction]:
        self._require_usable(self.state, even_if_off)
        async with self._begin(snapshot=snapshot) as tx:
            yield tx

    @asynccontextmanager
    async def write_transaction(self, *, even_if_off: bool = False) -> AsyncIterator[WriteTransaction]:
        """A turn-off takes the same lock: a write before it is wiped, and one after it is refused."""
        async with (
            self.app.writers.slot(self.workspace.id, never_refuse=self.in_background),
            self._begin() as tx,
        ):
            locked = await memories.lock(tx)
            self._require_usable(locked.state, even_if_off)
            locked.on_commit.append(partial(self.app.indexes.note_write, locked))
            yield locked

    async def index(self, clearance: Visibility | None = None) -> SharedIndex:
        """What the caller may search. It holds every write that was answered before this request began."""
        self._require_usable(self.state, even_if_off=False)
        return await self.app.indexes.current(
            self.workspace, self.state, self.directory, clearance or self.actor.clearance
        )

    async def indexes_for_conflicts(self) -> Indexes:
        """A write does not wait for a large index to load. It is then checked in the background."""
        indexes: dict[Visibility, SharedIndex] = {}
        if not self.workspace.facts_on:
            return indexes
        changes_public = self.state.has_public and (self.actor.may_correct or self.in_background)
        with suppress(TimeoutError):
            async with asyncio.timeout(None if self.in_background else _INDEX_TIMEOUT_FOR_WRITES):
                for tier in readable_with(self.actor.clearance):
                    if tier != "public" or changes_public:
                        indexes[tier] = await self.index(tier)
        return indexes

    async def redaction_context(self) -> RedactionContext:
        self._require_usable(self.state, even_if_off=True)
        keep: list[str] = []
        # An import may run for minutes, and the first term may be kept meanwhile.
        if self.state.has_keep_list or self.in_background:
            async with self.read_transaction(even_if_off=True) as tx:
                keep = await keep_lists.read(tx)
        profile = Profile(self.workspace.name, tuple(keep), self.workspace.country)
        linker = self.directory.linker(self.actor.clearance)
        return RedactionContext(self.workspace.id, profile, linker, self.caller.place, self._products_among)

    async def _products_among(self, names: Collection[str]) -> set[str]:
        """Goes by the facts that the caller may see, and that an owner wrote or approved."""
        if not self.workspace.facts_on:
            return set()
        try:
            async with asyncio.timeout(None if self.in_background else _INDEX_TIMEOUT_FOR_WRITES):
                index = await self.index()
        except TimeoutError:
            return set()
        hits = await index.use(
            lambda it: {name: [hit.key for hit in it.search(name)] for name in names},
            characters=sum(map(len, names)),
        )
        async with self.read_transaction() as tx:
            found = await facts.live_by_numbers(
                tx, list({number for each in hits.values() for number in each})
            )
        approved = {fact.number: fact.text for fact in found if fact.source in _APPROVED_SOURCES}
        return {
            name for name in names if any(offers(approved.get(number, ""), name) for number in hits[name])
        }

    async def redact(self, field: str, text: str, *, question: str = "") -> Redacted:
        """Refuses a dump of records, naming `field`."""
        raw = RawText(text, question=question)
        return (await self.app.redaction.one(raw, await self.redaction_context())).refuse_records(field)

    async def redact_many(self, texts: Sequence[RawText]) -> list[Redacted]:
        """Leaves it to the caller to refuse those that are records."""
        return await self.app.redaction.many(texts, await self.redaction_context()) if texts else []

    def fill_in(self, text: str) -> str:
        """Stored text as the caller reads it."""
        return self.directory.fill_in(text, self.actor.clearance)

    @asynccontextmanager
    async def _begin(self, *, snapshot: bool = False) -> AsyncIterator[Transaction]:
        async with (
            self.app.connections.slot(self.workspace.id, never_refuse=self.in_background),
            transaction.begin(
                self.app.service.database, self.caller, self.directory, snapshot=snapshot
            ) as tx,
        ):
            yield tx

    def _require_usable(self, state: MemoryState, even_if_off: bool) -> None:
        if state.deleted:
            raise Refusal.not_found("workspace")
        if not even_if_off and not (state.facts_on and state.generation == self.workspace.generation):
            raise Refusal.memory_off()
