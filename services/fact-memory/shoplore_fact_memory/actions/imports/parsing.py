"""From a file's bytes to its rows, and what can be said of a file before anything is saved."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from io import BytesIO

from shoplore_common.contracts import imports as wire
from shoplore_common.errors import Refusal
from shoplore_fact_memory.actions.imports import export_extras
from shoplore_fact_memory.actions.imports.redacting import FileRedaction
from shoplore_fact_memory.domain import export_signature
from shoplore_fact_memory.domain.redacted import Redacted
from shoplore_fact_memory.runtime.file_readings import Reading
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.text import readers
from shoplore_fact_memory.text.readers import Contents, Row

# Enough of a file to tell a customer list from notes.
_SAMPLE_BYTES = 4000
# These two limit the work that is done while a request waits.
_MAX_BLOCKS_SCREENED = 10
_MAX_PREVIEWED_CHARACTERS = 40_000
# Characters shown on each side of a personal detail in a preview.
_EXAMPLE_MARGIN = 50
# In seconds: enough for a few photos, and not for a long scan.
_WAIT_FOR_PREVIEW = 30


async def receive(body: AsyncIterator[bytes]) -> bytes:
    with BytesIO() as buffer:
        async for chunk in body:
            buffer.write(chunk)
        return buffer.getvalue()


async def parse(scope: WorkspaceScope, data: bytes, reading: Reading) -> tuple[Contents, bool]:
    """Refuses a file that cannot be read, or that holds nothing but people's records.

    Returns its contents, and whether it is this installation's own signed export.
    """
    try:
        contents = await reading.result
    except readers.Unreadable as error:
        if isinstance(error, readers.NotFacts):
            # JSON with no facts may be a customer list. If so, redaction refuses it with better advice.
            opening = data[:_SAMPLE_BYTES].decode("utf-8-sig", "ignore")
            await scope.redact("body", "\n".join(opening.splitlines()))
        raise Refusal(error.code, error.message) from None
    is_signed = contents.format == "shoplore" and await asyncio.to_thread(
        export_signature.is_signed, data, scope.app.secret
    )
    only_in_blocks = contents.rows and all(row.block is not None for row in contents.rows)
    if only_in_blocks and len(contents.blocks) <= _MAX_BLOCKS_SCREENED:
        records = await FileRedaction(scope, await scope.redaction_context(), is_signed).record_blocks(
            contents
        )
        if len(records) == len(contents.blocks):
            records[0].refuse_records("body")
    return contents, is_signed


async def preview(scope: WorkspaceScope, body: AsyncIterator[bytes]) -> wire.FilePreview:
    """The names and numbers that importing would replace, so that the owner can keep some first."""
    async with AsyncExitStack() as held:
        await held.enter_async_context(scope.app.imports.slot(scope.workspace.id))
        reading = await scope.app.files.start(scope.workspace, data := await receive(body))
        held.callback(reading.stop)
        await asyncio.wait([reading.result], timeout=_WAIT_FOR_PREVIEW)
        is_kept = scope.app.files.keep(reading)
        if not reading.result.done():
            if is_kept:
                # Reading goes on in the background. If the file is then sent, the upload takes it over.
                scope.app.service.spawn(_hold_until_read(reading, held.pop_all()))
            return wire.FilePreview(details=[], complete=False)
        contents, is_signed = await parse(scope, data, reading)
        redaction = await export_extras.redaction_for(scope, contents, is_signed=is_signed)
        records = await redaction.record_blocks(contents)
        rows = [row for row in contents.rows if row.block not in records and row.source != "system"]
        first, size = list[Row](), 0
        for row in rows:
            if (size := size + len(row.text)) > _MAX_PREVIEWED_CHARACTERS:
                break
            first.append(row)
        details = _details(first, (await redaction.document(first)).rows)
    return wire.FilePreview(details=details, complete=is_signed or len(first) == len(rows))


def _example(text: str, start: int, end: int) -> str:
    """The span with the whole words around it, and "…" where the text goes on."""
    before, after = text[:start], text[end:]
    if len(before) > _EXAMPLE_MARGIN:
        before = "… " + before[-_EXAMPLE_MARGIN:].partition(" ")[2]
    if len(after) > _EXAMPLE_MARGIN:
        after = after[:_EXAMPLE_MARGIN].rpartition(" ")[0] + " …"
    return before + text[start:end] + after


async def _hold_until_read(reading: Reading, held: AsyncExitStack) -> None:
    async with held:
        await asyncio.wait([reading.result])


def _details(rows: Sequence[Row], redacted: Sequence[Redacted]) -> list[wire.PersonalDetail]:
    found: dict[tuple[str, str], wire.PersonalDetail] = {}
    for row, result in zip(rows, redacted, strict=True):
        for start, end, kind in [] if result.records else result.spans:
            text = row.text[start:end]
            example = _example(row.text, start, end)
            first = wire.PersonalDetail(kind=kind, text=text, count=0, example=example)
            found.setdefault((kind, text), first).count += 1
    return sorted(found.values(), key=lambda detail: -detail.count)
