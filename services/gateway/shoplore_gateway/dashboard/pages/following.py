"""The forms for a document that follows a web address."""

from aiohttp import web

from shoplore_common.contracts.documents import Document
from shoplore_common.i18n import _
from shoplore_gateway import operations
from shoplore_gateway.dashboard.page_request import PageRequest


async def follow(request: PageRequest) -> web.Response:
    arguments = request.form.pick("url", "follow", "visibility")
    document = await operations.documents.CREATE_DOCUMENT(request.context, arguments)
    return request.redirect(await first_edition_path(request, document))


async def refresh(request: PageRequest) -> web.Response:
    edition = await operations.documents.REFRESH_DOCUMENT(request.context, _id(request))
    return request.redirect(f"{request.home}/documents/imports/{edition.id}")


async def set_auto_apply(request: PageRequest) -> web.Response:
    change = _id(request) | {"autoApply": "autoApply" in request.form}
    await operations.documents.UPDATE_FOLLOWING(request.context, change)
    return request.redirect_back(_("Saved."), at="following")


async def stop_following(request: PageRequest) -> web.Response:
    await operations.documents.STOP_FOLLOWING(request.context, _id(request))
    return request.redirect_back(_("The address is forgotten. The document and its facts stay."))


async def first_edition_path(request: PageRequest, document: Document) -> str:
    editions = await operations.imports.LIST_IMPORTS(request.context, {"documentId": document.id})
    return f"{request.home}/documents/imports/{editions.imports[0].id}"


def _id(request: PageRequest) -> dict[str, object]:
    return {"id": request.http.match_info["id"]}
