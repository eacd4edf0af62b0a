"""An import in the process that received it: from the upload until it waits for approval, or fails."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from uuid import UUID

from shoplore_common.contracts import imports as wire
from shoplore_common.contracts.documents import name_for_file
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.logs import describe, log
from shoplore_fact_memory.actions.imports import export_extras, fetched, filing, parsing
from shoplore_fact_memory.domain import visibility
from shoplore_fact_memory.domain.imports import Import, Sending
from shoplore_fact_memory.runtime.file_readings import Reading
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import import_status
from shoplore_fact_memory.stores import documents, imports
from shoplore_fact_memory.text.outline import rendered
from shoplore_fact_memory.text.readers import Contents
from shoplore_fact_memory.views import imports as views

# In seconds. An import with no heartbeat for `_ABANDONED_AFTER` has lost its process.
_HEARTBEAT_INTERVAL = 2
_PROGRESS_INTERVAL = 1
_ABANDONED_AFTER = 15
# How long an upload waits for its file to be read, in seconds. Nearly every file is read or refused in the
# first. Pictures take several seconds each, so a file that has them is waited for only briefly.
_WAIT_FOR_READING = 20
_WAIT_FOR_PICTURES = 5
# The share of the progress bar that reading takes. Redaction takes the rest.
_READING_SHARE = 0.5
_STOPPED = _("Reading stopped before the end, and nothing was added. Send it again.")

_Parsed = asyncio.Task[tuple[Contents, bool]]


async def upload(scope: WorkspaceScope, request: wire.StartImport, body: AsyncIterator[bytes]) -> wire.Import:
    """Starts an import. It waits a little for the file to be read, so that a bad one is refused in the reply.

    Redaction and staging go on in the background.
    """
    background = replace(scope, in_background=True)
    async with AsyncExitStack() as held:
        import_ = await _start(scope, request)
        held.callback(scope.app.service.spawn(_send_heartbeats(background, import_)).cancel)
        try:
            await held.enter_async_context(scope.app.imports.slot(scope.workspace.id))
            reading = await scope.app.files.start(scope.workspace, data := await parsing.receive(body))
            parsed = scope.app.service.spawn(_read(background, import_, data, reading))
            await asyncio.wait([parsed], timeout=_WAIT_FOR_PICTURES)
            if not reading.has_pictures:
                await asyncio.wait([parsed], timeout=_WAIT_FOR_READING - _WAIT_FOR_PICTURES)
            if parsed.done():
                with suppress(filing.Stopped):
                    parsed.result()
        except Exception:
            async with background.write_transaction() as tx:
                await imports.delete(tx, import_.id)
            raise
        async with scope.write_transaction() as tx:
            # Most daily fetches find nothing new. One that does is logged once that is known.
            if scope.actor.kind != "system":
                await tx.record_event("import.upload", import_.id)
        reply = views.show(tx, import_)
        scope.app.service.spawn(_finish(background, request, import_, parsed, held.pop_all()))
    return reply


async def fail_abandoned(scope: WorkspaceScope) -> None:
    """Fails the imports whose heartbeat has stopped. Their raw text was only in that process, so none can
    resume.
    """
    async with scope.read_transaction() as tx:
        abandoned = await imports.abandoned(tx, _ABANDONED_AFTER)
    for import_ in abandoned:
        await _fail(scope, import_.id, _STOPPED)


async def _start(scope: WorkspaceScope, request: wire.StartImport) -> Import:
    given = request.name or (request.filename and name_for_file(request.filename))
    name = (await scope.redact("name", given)).text if given and not request.document_id else ""
    await fail_abandoned(scope)
    async with scope.write_transaction() as tx:
        if request.document_id:
            filing.refuse_other_audience(await documents.get(tx, request.document_id), request.visibility)
        else:
            visibility.require_may_choose(scope.actor, request.visibility)
        if not (import_ := await imports.start(tx, request.document_id)):
            raise Refusal(
                "conflict",
                _("Another file is still being read. Wait for it, or throw it away.").for_programs(
                    "Another import is still being read. Wait for it, or reject it."
                ),
            )
    import_.report.sending = Sending(name=name, visibility=request.visibility)
    return import_


async def _read(
    sender: WorkspaceScope, import_: Import, data: bytes, reading: Reading
) -> tuple[Contents, bool]:
    report = import_.report
    try:
        while (await asyncio.wait([reading.result], timeout=_PROGRESS_INTERVAL))[1]:
            report.progress = reading.progress * _READING_SHARE
            with suppress(Refusal):
                await _report_progress(sender, import_)
    finally:
        # Stops the child process if the import was rejected or the service is stopping.
        reading.stop()
    contents, is_signed = await parsing.parse(filing.seeing_everything(sender), data, reading)
    if contents.format == "shoplore" and (import_.document_id or not sender.actor.is_owner_or_admin):
        raise Refusal("unknown_format", _("A Shoplore export is no document. Import it on its own."))
    report.format = contents.format
    if contents.format == "text":
        lines = await asyncio.to_thread(rendered.parse, data.decode("utf-8-sig", "replace")) or []
        report.sending.is_read_back = 2 * sum(line.is_quoted for line in lines) > len(lines)
        # An assistant writes from what it could read. Rows that were hidden from it must not count as
        # removed.
        if lines or sender.actor.kind in ("connector", "agent"):
            report.sending.sees = sender.actor.clearance
    return contents, is_signed


async def _finish(
    sender: WorkspaceScope,
    request: wire.StartImport,
    import_: Import,
    parsed: _Parsed,
    held: AsyncExitStack,
) -> None:
    next_report = time.monotonic()

    async def note_progress(share: float) -> None:
        nonlocal next_report
        import_.report.progress = _READING_SHARE + share * (0.99 - _READING_SHARE)
        # Redaction waits for each report, and a large file has many rounds a second.
        if time.monotonic() >= next_report:
            await _report_progress(sender, import_)
            next_report = time.monotonic() + _PROGRESS_INTERVAL

    async with held:
        try:
            (contents, is_signed), scope = await parsed, filing.seeing_everything(sender)
            redaction = await export_extras.redaction_for(scope, contents, is_signed=is_signed)
            rows = await redaction.rows(contents, import_.report, note_progress)
            staged = await export_extras.take_in(
                filing.seeing_everything(sender), import_, contents, redaction
            )
            if isinstance(request, wire.StartFetchedImport):
                staged.report.sending.missed_pages = contents.missed_pages
                await fetched.file(sender, request, staged, rows)
            else:
                await filing.file(sender, staged, rows, by_content=not request.name)
        except filing.Stopped:
            pass
        except Exception as error:
            is_the_files_fault = isinstance(error, Refusal) and error.status < 429
            if not is_the_files_fault:
                log.warning("import.failed", **describe(error))
            reason = error.problem.message if isinstance(error, Refusal) and is_the_files_fault else _STOPPED
            # If the database is what failed, the missing heartbeat marks the import later.
            with suppress(Refusal):
                await _fail(sender, import_.id, reason)


async def _report_progress(scope: WorkspaceScope, import_: Import) -> None:
    async with scope.read_transaction() as tx:
        if not await imports.heartbeat(tx, import_.id, import_.report.progress):
            raise filing.Stopped


async def _send_heartbeats(scope: WorkspaceScope, import_: Import) -> None:
    while True:
        await asyncio.sleep(_HEARTBEAT_INTERVAL)
        with suppress(Refusal, filing.Stopped):
            await _report_progress(scope, import_)


async def _fail(scope: WorkspaceScope, id_: UUID, reason: str) -> None:
    async with scope.write_transaction() as tx:
        import_ = await imports.find(tx, id_)
        if import_ and import_.status == "reading":
            import_.report.warnings = [reason]
            await import_status.close(tx, import_, "failed")
