"""One document: who may know it and its sections, its versions, and its text as an AI reads it."""

from aiohttp import web

from shoplore_common.contracts.documents import Document
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Visibility
from shoplore_gateway import operations
from shoplore_gateway.dashboard import lookups
from shoplore_gateway.dashboard.audiences import Audience
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import documents, following
from shoplore_gateway.domain.policy import Permission

page = PageController("/w/{workspace}/documents/{id}")
text = PageController("/w/{workspace}/documents/{id}/text")
page.action(documents.send)
page.action(following.refresh)
page.action(following.set_auto_apply)
page.action(following.stop_following)


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    context.require(Permission.CURATE)
    document = await _document(request)
    editions = await operations.imports.LIST_IMPORTS(context, request.paging() | {"documentId": document.id})
    return await request.render(
        "document.html",
        document=document,
        sections=(await operations.reading.LIST_SECTIONS(context, {"id": document.id})).sections,
        editions=editions,
        names=await lookups.names_of(context, [each.added_by for each in editions.imports]),
    )


@page.action
async def save(request: PageRequest) -> web.Response:
    document = await _document(request)
    changes = request.form.changes({"name": document.name, "visibility": document.visibility})
    if not changes:
        return request.redirect_back(_("Nothing was changed."))
    request.validate(operations.documents.UPDATE_DOCUMENT, {"id": document.id, **changes})
    if "visibility" in changes and (asking := await _ask_before_opening(request, document)):
        return asking
    await operations.documents.UPDATE_DOCUMENT(request.context, {"id": document.id, **changes})
    return request.redirect_back(_("Saved."))


@page.action
async def save_section(request: PageRequest) -> web.Response:
    document, section = await _document(request), request.form["id"]
    if asking := await _ask_before_opening(request, document, section):
        return asking
    change = {"id": document.id, "sectionId": section, "visibility": request.form["visibility"]}
    await operations.documents.UPDATE_SECTION(request.context, change)
    return request.redirect_back(_("Saved."), at="sections")


@page.action
async def delete(request: PageRequest) -> web.Response:
    await operations.documents.DELETE_DOCUMENT(request.context, {"id": request.http.match_info["id"]})
    return request.redirect(
        f"{request.home}/documents", _("The document is deleted, and its facts are withdrawn.")
    )


@text.view
async def show_text(request: PageRequest) -> web.Response:
    request.context.require(Permission.CURATE)
    document = await _document(request)
    audience = Audience.chosen_in(request, default=document.visibility)
    try:
        read = await operations.reading.READ_TEXT(
            audience.context, {"id": document.id, **request.query("section", "cursor")}
        )
    except Refusal as refusal:
        if refusal.problem.code != "not_found":
            raise
        read = None
    return await request.render("document_text.html", document=document, audience=audience, read=read)


async def _document(request: PageRequest) -> Document:
    return await operations.documents.READ_DOCUMENT(request.context, {"id": request.http.match_info["id"]})


async def _ask_before_opening(
    request: PageRequest, document: Document, section: str | None = None
) -> web.Response | None:
    """Shows what customers would learn, or what the team would learn of wages and costs, and asks again."""
    wanted = {"id": document.id, "sectionId": section, "visibility": request.form["visibility"]}
    opening = await operations.documents.PREVIEW_OPENING(request.context, wanted)
    audience: Visibility = "public" if request.form["visibility"] == "public" else "team"
    needs_a_look = opening.total if audience == "public" else opening.sensitive
    # The number shows that this is still what the owner was shown, though an edition may have come since.
    if not needs_a_look or request.form["opens"] == str(opening.total):
        return None
    fields = [(name, value) for name, value in request.form.fields if name not in ("once", "opens")]
    return await request.render(
        "document_opening.html", document=document, opening=opening, audience=audience, fields=fields
    )
