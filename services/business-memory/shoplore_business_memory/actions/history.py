"""Listing, restoring and erasing past versions."""

from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import replace
from itertools import islice
from uuid import UUID

from pydantic import TypeAdapter

from shoplore_business_memory import store
from shoplore_business_memory.actions.page import locked, record_confirmed_change, save_texts
from shoplore_business_memory.domain import sections, views
from shoplore_business_memory.domain.erasure import Place, TextEraser
from shoplore_business_memory.domain.sections import Texts
from shoplore_business_memory.domain.versions import BusinessPage, Version
from shoplore_common import idempotency, outbox
from shoplore_common.backend import RequestScope
from shoplore_common.contracts import business as contract
from shoplore_common.contracts.base import NOTE, Done
from shoplore_common.contracts.paging import Pager, Serial
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _

_HISTORY = Pager[int](TypeAdapter(Serial), lambda version: version.number)
_SCAN_BATCH = 100
_MAX_LISTED_MATCHES = 200


async def list_versions(scope: RequestScope, request: contract.ReadHistory) -> contract.History:
    workspace, before = scope.caller.workspace.id, _HISTORY.start(request)
    async with scope.database.connection() as connection:
        page = await store.page(connection, workspace)
        found = await store.versions(connection, workspace, before, request.limit + 1)
    versions, cursor = _HISTORY.cut(found, request)
    by_number = {version.number: version for version in found}
    listed = [views.past_version(version, by_number.get(version.number - 1), page) for version in versions]
    return contract.History(versions=listed, next_cursor=cursor, note=NOTE)


async def preview_restore(scope: RequestScope, request: contract.ByVersion) -> contract.RestorePreview:
    async with scope.database.connection() as connection:
        page = await store.page(connection, scope.caller.workspace.id)
        old = await _get_restorable(connection, scope.caller.workspace.id, request.version)
    changes = sections.changes(page.texts, old.texts or {})
    restored = page.after(replace(old, number=page.number + 1), by_owner=scope.caller.actor.is_owner_or_admin)
    return contract.RestorePreview(
        version=old.number,
        base_version=page.number,
        changes=changes,
        confirms=bool(changes) and restored.confirmed_texts != page.confirmed_texts,
        note=NOTE,
    )


async def restore(scope: RequestScope, request: contract.RestoreVersion) -> contract.Written:
    async with locked(scope) as (connection, page):
        texts = (await _get_restorable(connection, scope.caller.workspace.id, request.version)).texts or {}
        if request.base_version not in (None, page.number) and texts != page.texts:
            message = _("The page has changed since the preview. Look at what would change once more.")
            raise Refusal.of_field("baseVersion", message, "conflict")
        return await save_texts(
            connection, scope.caller, page, texts, by_owner=scope.caller.actor.is_owner_or_admin
        )


async def erase_version(scope: RequestScope, request: contract.ByVersion) -> Done:
    workspace = scope.caller.workspace.id
    async with locked(scope) as (connection, page):
        old = await _get(connection, workspace, request.version)
        if old == page.newest:
            raise Refusal("conflict", _("That is the current version. Change the page first, then erase it."))
        if page.is_last_confirmed(old):
            raise Refusal(
                "conflict",
                _(
                    "That is the last confirmed version, which live apps read. Confirm the current page "
                    "first, or erase only the text that must go."
                ),
            )
        if old.texts is not None:
            await store.set_texts(connection, workspace, old.number, None)
            await idempotency.forget_replies(connection, workspace)
            await outbox.record(connection, scope.caller, "business.erase_version")
    return Done()


async def find_text(scope: RequestScope, request: contract.UnwantedText) -> contract.TextMatches:
    workspace, eraser = scope.caller.workspace.id, TextEraser(request.text)
    matches: list[contract.VersionMatch] = []
    versions_with = Counter[Place]()
    total = 0
    async with scope.database.connection() as connection:
        page = await store.page(connection, workspace)
        async for version, texts in _unerased_versions(connection, workspace):
            if not (places := eraser.places(texts)):
                continue
            total += 1
            versions_with.update(places)
            if total <= _MAX_LISTED_MATCHES:
                matches.append(
                    contract.VersionMatch(
                        version=version.number,
                        updated_at=version.written_at,
                        sections=list(dict.fromkeys(place.section for place in places)),
                        excerpt=places[0].excerpt,
                    )
                )
    current, confirmed = eraser.places(page.texts), eraser.places(page.confirmed_texts)
    return contract.TextMatches(
        versions=matches,
        total=total,
        places=[
            contract.TextPlace(
                id=place.id,
                section=place.section,
                path=place.path,
                before=place.before,
                match=place.match,
                after=place.after,
                versions=count,
                in_current=place in current,
                in_confirmed=place in confirmed,
            )
            for place, count in islice(versions_with.items(), contract.MAX_PLACES)
        ],
        total_places=len(versions_with),
        in_current=bool(current),
        in_confirmed=bool(confirmed),
        note=NOTE,
    )


async def erase_text(scope: RequestScope, request: contract.EraseText) -> contract.TextErased:
    """Takes a text out of every version, the current one included. What was confirmed stays confirmed."""
    workspace, eraser = scope.caller.workspace.id, TextEraser(request.text)
    only = None if request.places is None else set(request.places)
    erased = 0
    async with locked(scope) as (connection, before):
        async for version, texts in _unerased_versions(connection, workspace):
            if (rest := eraser.erase(texts, only)) != texts:
                await store.set_texts(connection, workspace, version.number, rest)
                erased += 1
        page = await store.page(connection, workspace)
        if changed := sections.differing(before.texts, page.texts):
            # A new version, so that `baseVersion` refuses a writer who read the page with the text in it.
            newest = await store.add_version(
                connection, workspace, page.number + 1, page.texts, changed, scope.caller.actor
            )
            page = BusinessPage(newest, newest if page.confirmed else page.last_confirmed)
        if not page.confirmed_texts:
            page = BusinessPage(page.newest, last_confirmed=None)
        if erased:
            await idempotency.forget_replies(connection, workspace)
            await store.save(connection, workspace, page)
            await outbox.record(connection, scope.caller, "business.erase_text", count=erased)
            await record_confirmed_change(connection, scope.caller, before, page)
    return contract.TextErased(erased=erased, in_current=bool(changed))


async def _unerased_versions(connection: Connection, workspace: UUID) -> AsyncIterator[tuple[Version, Texts]]:
    """Yields each version with its texts, newest first, without loading the whole history at once."""
    before = None
    while batch := await store.versions(connection, workspace, before, _SCAN_BATCH):
        for version in batch:
            if version.texts is not None:
                yield version, version.texts
        before = batch[-1].number


async def _get(connection: Connection, workspace: UUID, number: int) -> Version:
    if not (version := await store.find_version(connection, workspace, number)):
        raise Refusal.not_found("version")
    return version


async def _get_restorable(connection: Connection, workspace: UUID, number: int) -> Version:
    version = await _get(connection, workspace, number)
    if version.texts is None:
        raise Refusal("conflict", _("That version's text was erased, so it cannot be restored."))
    return version
