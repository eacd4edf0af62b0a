"""Looking at imports."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.base import NOTE, ById
from shoplore_common.contracts.paging import NEWEST_FIRST, Pager
from shoplore_fact_memory.actions.imports import upload
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.stores import facts, import_rows, imports
from shoplore_fact_memory.views import imports as views

_IN_FILE_ORDER = Pager[int](TypeAdapter(Annotated[int, Field(ge=0, lt=2**31)]), lambda row: row.position)


async def read(scope: WorkspaceScope, request: ById) -> wire.Import:
    await upload.fail_abandoned(scope)
    async with scope.read_transaction() as tx:
        return views.show(tx, await imports.get(tx, request.id))


async def list_imports(scope: WorkspaceScope, request: wire.ListImports) -> wire.Imports:
    before = NEWEST_FIRST.start(request)
    await upload.fail_abandoned(scope)
    async with scope.read_transaction() as tx:
        found = await imports.newest(tx, request.document_id, before, request.limit + 1)
    page, cursor = NEWEST_FIRST.cut(found, request)
    return wire.Imports(imports=[views.show(tx, each) for each in page], next_cursor=cursor)


async def list_rows(scope: WorkspaceScope, request: wire.ListRows) -> wire.ImportRows:
    after = _IN_FILE_ORDER.start(request)
    async with scope.read_transaction(snapshot=True) as tx:
        import_ = await imports.get(tx, request.id)
        selection: import_rows.Selection = (
            "held_back" if request.held_back else "marked" if request.marked else "changes"
        )
        found = await import_rows.read(
            tx, import_.id, selection, after=-1 if after is None else after, limit=request.limit + 1
        )
        page, cursor = _IN_FILE_ORDER.cut(found, request)
        named = await facts.by_numbers(tx, [row.number for row in page if row.number])
    return wire.ImportRows(rows=views.rows(tx, import_, page, named), next_cursor=cursor, note=NOTE)
