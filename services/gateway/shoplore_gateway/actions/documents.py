"""Documents, with the web addresses that some of them follow, which only the gateway knows."""

from collections.abc import Sequence
from contextlib import suppress

from shoplore_common.contracts import documents as contract
from shoplore_common.contracts.base import ById, Done, Request
from shoplore_common.contracts.following import Follow, Following, FollowingChange, WebAddress
from shoplore_common.contracts.paging import Paged
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.idempotency import Attempt
from shoplore_common.identity import Visibility
from shoplore_common.site_archive import PROBLEMS
from shoplore_gateway import stores
from shoplore_gateway.actions import fetching, refreshing
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.domain.web import addresses
from shoplore_gateway.runtime.context import Context
from shoplore_gateway.stores.followed import Followed

# A service is down or busy, or another import is being read.
_PASSING = ("unavailable", "conflict")


class NewDocument(Request):
    name: contract.DocumentName | None = None
    """Without it, a document with a `url` is called after its host."""
    visibility: Visibility = "team"
    """Its facts take this. Only a signed-in owner or admin may choose `public`."""
    url: WebAddress | None = None
    """An address to follow, for an owner or admin. It is fetched now, and waits for approval."""
    follow: Follow = "page"
    """`page`: a web page, a file, a shared sheet or a calendar. `site`: up to 50 pages of the host."""


async def create(context: Context, request: NewDocument) -> contract.Document:
    if request.url:
        return await _create_following(context, request, request.url)
    if request.follow == "site":
        raise Refusal.of_field("url", _("Give the address of the site to follow."))
    if not request.name:
        raise Refusal.of_field(
            "name",
            _("Give the document a name, or a web address to follow.").for_programs(
                "Give the document a name, or a `url` to follow."
            ),
        )
    new = contract.NewDocument(name=request.name, visibility=request.visibility)
    return await context.call(contract.CREATE, new)


async def read(context: Context, request: ById) -> contract.Document:
    document = await context.call(contract.GET, request)
    await _add_following(context, [document])
    return document


async def list_documents(context: Context, request: Paged) -> contract.Documents:
    page = await context.call(contract.LIST, request)
    await _add_following(context, page.documents)
    return page


async def update(context: Context, request: contract.DocumentChange) -> contract.Document:
    document = await context.call(contract.UPDATE, request)
    await _add_following(context, [document])
    return document


async def delete(context: Context, request: ById) -> Done:
    """If the second step is lost, the next daily fetch finds the document gone, and does it."""
    await context.call(contract.DELETE, request)
    async with context.database.connection() as connection:
        await stores.followed.delete(connection, context.workspace.id, request.id)
    return Done()


async def update_following(context: Context, request: FollowingChange) -> contract.Document:
    await refreshing.get_followed(context, request.id)
    async with context.database.connection() as connection:
        await stores.followed.set_auto_apply(connection, context.workspace.id, request.id, request.auto_apply)
    return await read(context, ById(id=request.id))


async def stop_following(context: Context, request: ById) -> Done:
    await refreshing.get_followed(context, request.id)
    async with context.database.connection() as connection:
        await stores.followed.delete(connection, context.workspace.id, request.id)
    return Done()


async def _create_following(context: Context, request: NewDocument, url: str) -> contract.Document:
    """Fetches first, so that a wrong address leaves nothing behind."""
    context.require(Permission.CURATE)
    edition = await fetching.fetch_typed(context, url, request.follow)
    source = edition.source
    name = request.name or await _unused_name(context, addresses.name_for(source.url))
    document = await context.call(
        contract.CREATE, contract.NewDocument(name=name, visibility=request.visibility)
    )
    try:
        async with context.database.connection() as connection:
            followed = await stores.followed.insert(
                connection,
                context.workspace,
                document.id,
                sealed_address=context.gateway.sealer.seal("web address", str(source.url)),
                host=source.url.host or "",
                follow=source.follow,
                is_file=source.is_file,
            )
        if followed is None:
            raise Refusal.memory_off()
        await refreshing.send(context, followed, edition)
    except Refusal as refusal:
        # A repeat under an Idempotency-Key carries on with this document, so an outage must not delete it.
        attempt = Attempt.current()
        if not (attempt and attempt.can_be_resumed and refusal.problem.code in _PASSING):
            with suppress(Refusal):
                await delete(context, ById(id=document.id))
        if refreshing.is_the_files_fault(refusal):
            raise Refusal.of_field("url", refusal.problem.message, refusal.problem.code) from None
        raise
    await refreshing.note_fetch(context, followed, edition.problem, source.marks)
    await _add_following(context, [document])
    return document


async def _unused_name(context: Context, wanted: str) -> str:
    """Two sheets are both on "docs.google.com"."""
    taken = {each.name for each in (await context.call(contract.LIST, Paged(limit=200))).documents}
    numbered = (f"{wanted} ({number})" for number in range(2, len(taken) + 3))
    return next(name for name in (wanted, *numbered) if name not in taken)


async def _add_following(context: Context, documents: Sequence[contract.Document]) -> None:
    if not (documents and context.may(Permission.CURATE)):
        return
    async with context.database.connection() as connection:
        found = await stores.followed.among(connection, context.workspace.id, [each.id for each in documents])
    for document in documents:
        if document.id in found:
            document.following = _show(found[document.id])


def _show(followed: Followed) -> Following:
    return Following(
        host=followed.host,
        follow=followed.follow,
        auto_apply=followed.auto_apply,
        fetched_at=followed.fetched_at,
        failing_since=followed.failing_since,
        failure=PROBLEMS[followed.problem] if followed.problem else None,
    )
