"""Reading, writing and confirming the Business page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from shoplore_business_memory import store
from shoplore_business_memory.domain import sections, views
from shoplore_business_memory.domain.sections import Texts
from shoplore_business_memory.domain.versions import BusinessPage
from shoplore_common import idempotency, outbox
from shoplore_common.backend import RequestScope
from shoplore_common.contracts import business as contract
from shoplore_common.contracts.base import Done, Nothing
from shoplore_common.database import Connection
from shoplore_common.errors import FieldProblem, Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Caller


async def read(scope: RequestScope, request: contract.ReadBusiness) -> contract.Business:
    async with scope.database.connection() as connection:
        page = await store.page(connection, scope.caller.workspace.id)
    return views.business(
        page.as_last_confirmed() if request.view == "confirmed" else page, scope.caller.actor
    )


async def write(scope: RequestScope, request: contract.WriteBusiness) -> contract.Written:
    async with locked(scope) as (connection, page):
        texts = sections.merge(page.texts, request.sections.texts())
        if request.base_version is not None:
            await _refuse_if_changed_since(connection, scope.caller, page, texts, request.base_version)
        return await save_texts(
            connection, scope.caller, page, texts, by_owner=scope.caller.actor.is_owner_or_admin
        )


async def fill_empty(scope: RequestScope, request: contract.SectionsChange) -> contract.Written:
    """Writes an import's sections where the page has none. They wait to be confirmed."""
    async with locked(scope) as (connection, page):
        texts = sections.merge(
            page.texts, sections.within(request.texts(), sections.empty_sections(page.texts))
        )
        return await save_texts(connection, scope.caller, page, texts, by_owner=False)


async def confirm(scope: RequestScope, request: contract.ConfirmBusiness) -> contract.Business:
    async with locked(scope) as (connection, page):
        if not page.texts and not page.confirmed_texts:
            raise Refusal("conflict", _("The page is empty. Write something before you confirm it."))
        if request.version not in (None, page.number):
            raise Refusal(
                "conflict", _("The page has changed since you read it. Read it again, then confirm.")
            )
        if not page.confirmed:
            accepted = sections.differing(page.texts, page.confirmed_texts)
            # Confirming that the page was emptied leaves no confirmed version.
            page = BusinessPage(page.newest, last_confirmed=page.newest if page.texts else None)
            await store.save(connection, scope.caller.workspace.id, page)
            await outbox.record(connection, scope.caller, "business.confirm", sections=accepted)
        return views.business(page, scope.caller.actor)


async def delete_workspace(scope: RequestScope, _request: Nothing) -> Done:
    async with scope.database.transaction() as connection:
        await store.lock(connection, scope.caller.workspace.id)
        await store.delete_workspace(connection, scope.caller.workspace.id)
        await idempotency.delete_workspace(connection, scope.caller.workspace.id)
    return Done()


@asynccontextmanager
async def locked(scope: RequestScope) -> AsyncIterator[tuple[Connection, BusinessPage]]:
    """A transaction that holds the page's lock, and the page as it is under that lock."""
    async with scope.database.transaction() as connection:
        if not await store.lock(connection, scope.caller.workspace.id):
            raise Refusal.not_found("workspace")
        yield connection, await store.page(connection, scope.caller.workspace.id)


async def save_texts(
    connection: Connection, caller: Caller, page: BusinessPage, texts: Texts, *, by_owner: bool
) -> contract.Written:
    """Adds a version, unless nothing differs from the current one."""
    if changed := sections.differing(page.texts, texts):
        workspace, before = caller.workspace.id, page
        version = await store.add_version(
            connection, workspace, page.number + 1, texts, changed, caller.actor
        )
        page = page.after(version, by_owner=by_owner)
        await store.save(connection, workspace, page)
        await outbox.record(connection, caller, "business.update", sections=changed)
        await record_confirmed_change(connection, caller, before, page)
    return views.written(page, caller.actor, changed)


async def record_confirmed_change(
    connection: Connection, caller: Caller, before: BusinessPage, after: BusinessPage
) -> None:
    """A site rebuilds on `business.confirm`, so that is sent whenever the confirmed text changes."""
    if changed := sections.differing(before.confirmed_texts, after.confirmed_texts):
        await outbox.record(connection, caller, "business.confirm", sections=changed, detail="by_editing")


async def _refuse_if_changed_since(
    connection: Connection, caller: Caller, page: BusinessPage, texts: Texts, base: int
) -> None:
    if base > page.number:
        raise Refusal.of_field(
            "baseVersion",
            _("This page is out of date. Open it again.").for_programs(
                "There is no such version yet. Read the page again."
            ),
            "conflict",
        )
    since = await store.changed_since(connection, caller.workspace.id, base)
    if clashes := [name for name in sections.differing(page.texts, texts) if name in since]:
        raise Refusal(
            "conflict",
            _("Someone has changed this since you opened it.").for_programs(
                f"Someone changed {', '.join(clashes)} after version {base}. Read the page again, then write."
            ),
            fields=[
                FieldProblem(field=f"sections.{name}", message=_("This has changed.")) for name in clashes
            ],
        )
