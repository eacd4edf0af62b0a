"""After a restore, erases again what was erased from the Business page since the backup."""

from uuid import UUID

from shoplore_business_memory import store
from shoplore_business_memory.domain import sections
from shoplore_business_memory.domain.sections import Texts
from shoplore_business_memory.domain.versions import BusinessPage
from shoplore_common import idempotency, outbox
from shoplore_common.database import Connection
from shoplore_common.identity import SYSTEM, Actor, Caller, Workspace
from shoplore_common.service import Service

_BATCH = 200


async def run(service: Service, replaced: Connection | None) -> None:
    if replaced is None:
        return
    for workspace in await store.all_workspaces(replaced):
        async with service.database.transaction() as connection:
            if erased := await _erase_again(replaced, connection, workspace):
                await _mend_page(replaced, connection, workspace)
                await idempotency.forget_replies(connection, workspace)
                caller = Caller(workspace=Workspace(id=workspace), actor=SYSTEM)
                await outbox.record(connection, caller, "business.erase_text", count=erased)


async def _erase_again(replaced: Connection, connection: Connection, workspace: UUID) -> int:
    """Only erasing changes a saved version, so of two copies the shorter is the later. Returns how many."""
    erased, before = 0, None
    while batch := await store.versions(connection, workspace, before, _BATCH):
        theirs = {
            each.number: each
            for each in await store.versions(replaced, workspace, batch[0].number + 1, _BATCH)
        }
        for ours in batch:
            other = theirs.get(ours.number)
            # After an earlier restore, the same number may be another version's.
            if other and other.written_at == ours.written_at and _length(other.texts) < _length(ours.texts):
                await store.set_texts(connection, workspace, ours.number, other.texts)
                erased += 1
        before = batch[-1].number
    return erased


async def _mend_page(replaced: Connection, connection: Connection, workspace: UUID) -> None:
    """If the backup's current or confirmed version is erased whole, the page goes on as it last stood."""
    page = await store.page(connection, workspace)
    if any(version and version.texts is None for version in (page.newest, page.last_confirmed)):
        last = await store.page(replaced, workspace)
        page = BusinessPage(page.newest, last_confirmed=None)
        for version in [last.newest] if last.confirmed else [last.last_confirmed, last.newest]:
            if version and version.texts is not None:
                writer = Actor(kind=version.writer_kind, id=version.writer_id)
                changed = sections.differing(page.texts, version.texts)
                added = await store.add_version(
                    connection, workspace, page.number + 1, version.texts, changed, writer
                )
                page = BusinessPage(added, added if last.is_last_confirmed(version) else page.last_confirmed)
    await store.save(connection, workspace, page if page.confirmed_texts else BusinessPage(page.newest))


def _length(texts: Texts | None) -> int:
    return -1 if texts is None else sum(map(len, texts.values()))
