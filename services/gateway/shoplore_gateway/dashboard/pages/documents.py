"""The Documents page, where files are sent."""

import asyncio
from datetime import UTC, datetime

from aiohttp import web

from shoplore_common.contracts.documents import name_for_file
from shoplore_common.contracts.imports import FilePreview, Import
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join, ngettext
from shoplore_gateway import operations
from shoplore_gateway.actions import imports
from shoplore_gateway.dashboard import lookups, redaction_preview
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import following, memory
from shoplore_gateway.domain.files import File, as_stream
from shoplore_gateway.domain.pictures import MAX_PICTURES, with_pictures_joined
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.translation import translate

page = PageController("/w/{workspace}/documents")
page.action(memory.turn_on)
page.action(following.follow)

# The files are held in memory, since each is read twice: for its names and numbers, and for its facts.
_MAX_MEGABYTES = 40
_MAX_FILES = 10
_READ_WAIT_SECONDS = 50
# The most names and numbers, per file, that a preview asks about. The rest are replaced.
_MAX_TERMS = 50
_ONLY_PARTLY_PREVIEWED = _(
    "That is a long file, so only its first names and numbers were shown to you. If a row is missing someone "
    "you work with, add them to Team and suppliers, then send the file again."
)


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    context.require(Permission.CURATE)
    if not operations.documents.LIST_DOCUMENTS.allows(context):
        switch = await operations.memory_switch.READ_MEMORY(context)
        return await request.render("memory_off.html", title=_("Documents"), memory=switch)
    waiting = [each for each in await lookups.waiting_imports(context) if each.document_id]
    documents = await lookups.all_documents(context)
    return await request.render(
        "documents.html",
        documents=documents,
        document_names={document.id: document.name for document in documents},
        waiting=waiting,
        names=await lookups.names_of(context, [each.added_by for each in waiting]),
    )


@page.action
async def send(request: PageRequest) -> web.Response:
    """Shows the names and numbers in the files, and once those are seen, stages each for approval."""
    operations.imports.PREVIEW_IMPORT.authorize(request.context)
    files = await _read_files(request)
    if request.form["documentId"] and len(files) > 1:
        raise Refusal.of_field("file", _("Choose just one file as a document’s new version."))
    if len({name_for_file(file.name).casefold() for file in files}) < len(files):
        raise Refusal.of_field(
            "file", _("Two of these files have the same name. Rename one, or leave it out.")
        )

    previews = [await _preview(request, file) for file in files]
    details = [detail for preview in previews for detail in preview.details[:_MAX_TERMS]]
    await redaction_preview.require_for_files(request, details)

    saw_all = all(preview.complete and len(preview.details) <= _MAX_TERMS for preview in previews)
    staged, notice = [await _stage(request, files[0])], "" if saw_all else _ONLY_PARTLY_PREVIEWED
    try:
        for file in files[1:]:
            # A business can have only one file being read at a time.
            await imports.once_read(request.context, staged[-1], _READ_WAIT_SECONDS)
            staged.append(await _stage(request, file))
    except Refusal:
        notice = ngettext(
            "Only the first of your %(total)s files could be sent. Send the others again.",
            "Only the first %(count)s of your %(total)s files could be sent. Send the others again.",
            len(staged),
            total=len(files),
        )
    from_start = "?start=1" if request.http.path.endswith("/start") else ""
    return request.redirect(f"{request.home}/documents/imports/{staged[0].id}{from_start}", notice)


async def _read_files(request: PageRequest) -> list[File]:
    if request.form.files is None:
        raise Refusal.of_field("file", _("Choose a file first."))
    files: list[File] = []
    bytes_left = _MAX_MEGABYTES * 2**20
    async for file in request.form.files:
        if len(files) == MAX_PICTURES:
            raise _too_many()
        chunks = []
        async for chunk in file.body:
            if (bytes_left := bytes_left - len(chunk)) < 0:
                message = _("Send at most %(size)s MB at a time.", size=_MAX_MEGABYTES)
                raise Refusal.of_field("file", message, "too_large")
            chunks.append(chunk)
        files.append(File(file.name, b"".join(chunks)))
    files = await asyncio.to_thread(with_pictures_joined, files, datetime.now(UTC))
    if len(files) > _MAX_FILES:
        raise _too_many()
    return files


def _too_many() -> Refusal:
    message = _(
        "Send at most %(files)s files at a time, or %(photos)s photos of one document.",
        files=_MAX_FILES,
        photos=MAX_PICTURES,
    )
    return Refusal.of_field("file", message, "too_large")


async def _preview(request: PageRequest, file: File) -> FilePreview:
    """Returns what would be replaced in a file. A file that cannot be read is refused here."""
    try:
        return await operations.imports.PREVIEW_IMPORT(request.context, {"body": as_stream(file.content)})
    except Refusal as refusal:
        if refusal.status >= web.HTTPTooManyRequests.status_code:
            raise
        raise Refusal.of_field(
            "file", join(file.name, refusal.problem.message, separator=": "), refusal.problem.code
        ) from None


async def _stage(request: PageRequest, file: File) -> Import:
    """Uploads a file to the chosen document. With none chosen, fact-memory finds or starts one."""
    form = request.form
    target = (
        {"documentId": form["documentId"]}
        if form["documentId"]
        else {"filename": file.name[:255] or translate(_("Document"))}
    )
    arguments = {"body": as_stream(file.content), "visibility": form["visibility"] or None, **target}
    return await operations.imports.UPLOAD_IMPORT(request.context, arguments)
