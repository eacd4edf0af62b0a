"""Each busy workspace's contacts, kept for a short while, since every read and write may need them."""

from uuid import UUID

from shoplore_common.database import Database
from shoplore_common.identity import Caller
from shoplore_fact_memory.domain.memory import MemoryState
from shoplore_fact_memory.stores import contacts, transaction
from shoplore_fact_memory.text.contacts import Directory

_MAX_WORKSPACES = 500
_EMPTY = Directory()


class DirectoryCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cached: dict[UUID, tuple[tuple[UUID, int], Directory]] = {}

    async def current(self, caller: Caller, state: MemoryState) -> Directory:
        if not state.contacts_version:
            return _EMPTY
        workspace, stamp = caller.workspace.id, (state.epoch, state.contacts_version)
        if (cached := self._cached.get(workspace)) and cached[0] == stamp:
            return cached[1]
        async with transaction.begin(self._database, caller) as tx:
            directory = Directory(await contacts.read_all(tx))
        if len(self._cached) >= _MAX_WORKSPACES:
            del self._cached[next(iter(self._cached))]
        self._cached[workspace] = stamp, directory
        return directory

    def clear(self) -> None:
        self._cached.clear()
