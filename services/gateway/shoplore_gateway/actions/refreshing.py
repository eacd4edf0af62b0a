"""Fetches a followed address again, on request and once a day, as its document's next edition."""

import asyncio
from contextlib import suppress
from uuid import UUID

from cryptography.fernet import InvalidToken
from yarl import URL

from shoplore_common.contracts import documents, imports
from shoplore_common.contracts.base import ById
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import SYSTEM, Workspace
from shoplore_common.logs import describe, log
from shoplore_common.site_archive import PROBLEMS, Problem
from shoplore_gateway import stores
from shoplore_gateway.actions import fetching
from shoplore_gateway.actions.fetching import Edition, Source
from shoplore_gateway.actions.imports import once_read
from shoplore_gateway.domain.files import as_stream
from shoplore_gateway.domain.policy import Principal
from shoplore_gateway.domain.web.page_marks import PageMarks
from shoplore_gateway.runtime.context import Context, Gateway
from shoplore_gateway.runtime.crawling import Limits
from shoplore_gateway.runtime.web_client import NotFetched
from shoplore_gateway.stores.followed import Followed

# For each replica, and each of another business.
_MAX_DAILY_FETCHES = 4
_READ_WAIT_SECONDS = 300
# The daily fetch stages an edition for the owner, so it must reach a document that is theirs alone.
_DAILY_ACTOR = SYSTEM.model_copy(update={"sees": "owners"})


async def refresh(context: Context, request: ById) -> imports.Import:
    followed = await get_followed(context, request.id)
    try:
        edition = await _fetch(context, followed, fetching.WHILE_WAITING)
        # The owner may have stopped following it meanwhile.
        sent = await send(context, await get_followed(context, request.id), edition)
    except NotFetched as error:
        return await _fail(context, followed, error.problem, PROBLEMS[error.problem])
    except Refusal as refusal:
        if not is_the_files_fault(refusal):
            raise
        return await _fail(context, followed, "unreadable", refusal.problem.message)
    await note_fetch(context, followed, edition.problem, edition.source.marks)
    return sent


async def get_followed(context: Context, document: UUID) -> Followed:
    await context.call(documents.GET, ById(id=document))
    async with context.database.connection() as connection:
        found = await stores.followed.among(connection, context.workspace.id, [document])
    if not found:
        raise Refusal("conflict", _("That document follows no web address. Send it a file instead."))
    return found[document]


async def send(context: Context, followed: Followed, edition: Edition) -> imports.Import:
    request = imports.StartFetchedImport(
        document_id=followed.document_id,
        is_daily=context.actor.kind == "system",
        is_partial=edition.source.marks.misses_more_than(followed.marks),
        auto_apply=followed.auto_apply,
    )
    query = {name: str(value) for name, value in request.model_dump(exclude_none=True).items()}
    caller = await context.caller_with_place()
    return await context.gateway.upstream.upload(
        imports.UPLOAD_FETCHED, caller, as_stream(edition.content), query
    )


async def note_fetch(
    context: Context, followed: Followed, problem: Problem | None, marks: PageMarks | None = None
) -> None:
    if problem:
        log.info("fetch.failed", workspace=str(context.workspace.id), code=problem)
    async with context.database.connection() as connection:
        await stores.followed.note_fetch(
            connection, context.workspace.id, followed.document_id, problem, marks or followed.marks
        )


def is_the_files_fault(refusal: Refusal) -> bool:
    return refusal.problem.code in ("unknown_format", "too_large", "looks_like_records")


def schedule(gateway: Gateway) -> None:
    """A claim in the database gives each due address to one replica."""
    running: set[asyncio.Task[None]] = set()

    async def start_due() -> None:
        while len(running) < _MAX_DAILY_FETCHES:
            async with gateway.database.connection() as connection:
                if not (claimed := await stores.followed.claim_due(connection)):
                    return
            running.add(task := gateway.service.spawn(_refresh_daily(gateway, *claimed)))
            task.add_done_callback(running.discard)

    if gateway.settings.facts == "on":
        gateway.service.repeat("addresses.refresh", start_due, pause=5)


async def _refresh_daily(gateway: Gateway, workspace: Workspace, followed: Followed) -> None:
    context = Context(gateway, "", Principal(_DAILY_ACTOR, "", b"", workspace))
    renewing = gateway.service.spawn(_keep_claim(context, followed))
    try:
        if await _is_deleted(context, followed):
            async with gateway.database.connection() as connection:
                await stores.followed.delete(connection, workspace.id, followed.document_id)
        else:
            await note_fetch(context, followed, *await _fetch_and_send(context, followed))
    except Exception as error:
        # Such as another import being read. If the database is what failed, the claim runs out instead.
        log.warning("fetch.postponed", **describe(error))
        with suppress(Refusal):
            async with gateway.database.connection() as connection:
                await stores.followed.postpone(connection, workspace.id, followed.document_id)
    finally:
        renewing.cancel()


async def _keep_claim(context: Context, followed: Followed) -> None:
    """If this process dies, another takes the address over within seconds."""
    while True:
        await asyncio.sleep(stores.followed.CLAIM_RENEWAL_SECONDS)
        with suppress(Refusal):
            async with context.database.connection() as connection:
                await stores.followed.renew_claim(connection, context.workspace.id, followed.document_id)


async def _is_deleted(context: Context, followed: Followed) -> bool:
    try:
        await context.call(imports.REQUIRE_DOCUMENT, ById(id=followed.document_id))
    except Refusal as refusal:
        if refusal.problem.code != "not_found":
            raise
        return True
    return False


async def _fetch_and_send(context: Context, followed: Followed) -> tuple[Problem | None, PageMarks | None]:
    try:
        edition = await _fetch(context, followed, fetching.IN_BACKGROUND)
    except NotFetched as error:
        return error.problem, None
    # The owner may have stopped following it meanwhile, or want to be asked again.
    followed = await get_followed(context, followed.document_id)
    try:
        # A business's next address waits for this, since only one import is read at a time.
        read = await once_read(context, await send(context, followed, edition), _READ_WAIT_SECONDS)
        if read.status == "failed":
            return "unreadable", None
    except Refusal as refusal:
        if is_the_files_fault(refusal):
            return "unreadable", None
        # A daily import that says what the last one did is deleted as soon as that is known.
        if refusal.problem.code != "not_found":
            raise
    return edition.problem, edition.source.marks


async def _fetch(context: Context, followed: Followed, limits: Limits) -> Edition:
    try:
        url = URL(context.gateway.sealer.unseal("web address", followed.sealed_address), encoded=True)
    except InvalidToken:
        raise NotFetched("secret_lost") from None
    source = Source(url, followed.follow, followed.is_file, followed.marks)
    return await fetching.fetch(context, source, limits)


async def _fail(context: Context, followed: Followed, problem: Problem, reason: str) -> imports.Import:
    await note_fetch(context, followed, problem)
    failed = imports.FailedFetch(document_id=followed.document_id, reason=reason)
    return await context.call(imports.NOTE_FAILED_FETCH, failed)
