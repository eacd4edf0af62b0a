"""Export and import span both layers, so the gateway joins them."""

import asyncio

from slugify import slugify

from shoplore_common.contracts import business, imports
from shoplore_common.contracts.base import ById, Nothing
from shoplore_gateway.actions.business import read_page
from shoplore_gateway.domain.files import Download, ImportUpload, Upload
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context

_POLL_SECONDS = 0.25


async def export(context: Context, _request: Nothing) -> Download:
    page = await read_page(context)
    request = imports.StartExport(sections=page.sections)
    slug = slugify(context.workspace.name, max_length=60, replacements=[["'", ""], ["’", ""]]) or "business"
    return Download(
        filename=f"memory-{slug}-{context.workspace.today()}.json",
        body=context.gateway.upstream.download(imports.EXPORT, context.caller, request),
    )


async def upload(context: Context, request: ImportUpload) -> imports.Import:
    if not (request.document_id or request.name or request.filename):
        # A key may send only a document's editions.
        context.require(Permission.CURATE)
    query = request.model_dump(mode="json", exclude={"body"}, exclude_none=True)
    caller = await context.caller_with_place()
    return await context.gateway.upstream.upload(imports.UPLOAD, caller, request.body, query)


async def once_read(context: Context, sent: imports.Import, seconds: float) -> imports.Import:
    """The import when its file has been read, or as it is after about this long."""
    for _ in range(int(seconds / _POLL_SECONDS)):
        if sent.status != "reading":
            break
        await asyncio.sleep(_POLL_SECONDS)
        sent = await context.call(imports.GET, ById(id=sent.id))
    return sent


async def preview(context: Context, request: Upload) -> imports.FilePreview:
    caller = await context.caller_with_place()
    return await context.gateway.upstream.upload(imports.PREVIEW, caller, request.body)


async def approve(context: Context, request: imports.Approval) -> imports.Import:
    """No transaction spans two services. So nothing starts unless business-memory answers, and the import
    keeps its sections until they are in place: if that last step fails, approving again finishes it."""
    which = ById(id=request.id)
    if (await context.call(imports.GET, which)).sections:
        await read_page(context)
    approved = await context.call(imports.APPROVE, request)
    if approved.sections:
        await context.call(business.FILL_EMPTY, business.SectionsChange.parse(approved.sections))
        await context.call(imports.FORGET_SECTIONS, which)
    return approved.result
