"""One import or version of a document, from its progress to its approval, row by row."""

from dataclasses import dataclass
from typing import Self

from aiohttp import web

from shoplore_common.contracts.imports import Import, PlannedSection
from shoplore_common.i18n import _, join, ngettext
from shoplore_gateway import operations
from shoplore_gateway.dashboard import lookups, redaction_preview
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.forms import Form
from shoplore_gateway.dashboard.page_request import PageRequest

# The same page, under the menu entry that it belongs to.
under_review = PageController("/w/{workspace}/review/imports/{id}")
under_documents = PageController("/w/{workspace}/documents/imports/{id}")

_PAGE_SIZE = 100


@dataclass(frozen=True)
class Decisions:
    """What the owner has chosen so far. The form carries it from one page of rows to the next."""

    skip: list[str]
    edits: dict[str, str]
    # The rows that were left out of an earlier version, and are ticked now.
    include: list[str]
    # Who may know a section, by its id, where that was changed.
    sections: dict[str, str]

    @classmethod
    def of(cls, form: Form) -> Self:
        """`row` lists the rows on the page and `take` the ticked ones. `skip` comes from other pages."""
        ticked = set(form.get_all("take"))
        skip = [*form.get_all("skip"), *(id_ for id_ in form.get_all("row") if id_ not in ticked)]
        edits = {id_: text for id_, text in form.with_prefix("edits") if form.edited(f"edits.{id_}")}
        sections = {
            id_: chosen for id_, chosen in form.with_prefix("audience") if form.edited(f"audience.{id_}")
        }
        return cls(skip, edits, form.get_all("include"), sections)

    def opened_to_customers(self, outline: list[PlannedSection]) -> list[PlannedSection]:
        """The sections with rows that these choices would open, those that follow an outer one included."""
        opened: list[PlannedSection] = []
        # What was chosen for each section on the way down to this one.
        chosen: list[str | None] = []
        for section in outline:
            outer = chosen[: section.depth]
            chosen = [*outer, self.sections.get(str(section.id), outer[-1] if outer else None)]
            if chosen[-1] == "public" != section.visibility and section.rows:
                opened.append(section)
        return opened


@under_review.view
@under_documents.view
async def show(request: PageRequest) -> web.Response:
    context, form = request.context, request.form
    upload = await operations.imports.READ_IMPORT(context, _id(request))
    decisions = Decisions.of(form)
    document = rows = marked = held_back = None
    if upload.document_id:
        document = await operations.documents.READ_DOCUMENT(context, {"id": upload.document_id})
    cursor = form.value("turnTo", form["cursor"])
    if upload.status == "pending":
        paging = _id(request) | {"limit": _PAGE_SIZE}
        rows = await operations.imports.LIST_IMPORT_ROWS(context, paging | {"cursor": cursor or None})
        marked = await operations.imports.LIST_IMPORT_ROWS(context, paging | {"marked": True})
        if any(upload.held_back.values()):
            held_back = await operations.imports.LIST_IMPORT_ROWS(context, paging | {"heldBack": True})
    return await request.render(
        "import.html",
        upload=upload,
        document=document,
        rows=rows,
        cursor=cursor,
        held_back=held_back,
        marked=marked,
        decisions=decisions,
        opened=[] if "turnTo" in form else decisions.opened_to_customers(upload.outline),
    )


@under_review.action
@under_documents.action
async def approve(request: PageRequest) -> web.Response:
    if "turnTo" in request.form:
        return await show(request)
    decisions = Decisions.of(request.form)
    edits = {id_: text for id_, text in decisions.edits.items() if id_ not in decisions.skip}
    arguments = _id(request) | {
        "skip": decisions.skip,
        "edits": edits,
        "include": decisions.include,
        "sections": decisions.sections,
        "confirmRemovals": "confirmRemovals" in request.form,
    }
    request.validate(operations.imports.APPROVE_IMPORT, arguments)
    upload = await operations.imports.READ_IMPORT(request.context, _id(request))
    if {str(each.id) for each in decisions.opened_to_customers(upload.outline)} - {
        *request.form.get_all("opens")
    }:
        return await show(request)
    await redaction_preview.require_for_texts(request, [("", text) for text in edits.values()])
    approved = await operations.imports.APPROVE_IMPORT(request.context, arguments)

    if not approved.document_id:
        imported = ngettext("Imported %(count)s fact.", "Imported %(count)s facts.", approved.added)
        return request.redirect(f"{request.home}/memory", imported)
    notice: str = _("Approved. Your AI can use it now.")
    if left_out := len(decisions.skip):
        notice = join(
            notice, ngettext("You left out %(count)s row.", "You left out %(count)s rows.", left_out)
        )
    return await _to_next(request, approved, notice)


@under_review.action
@under_documents.action
async def reject(request: PageRequest) -> web.Response:
    context = request.context
    rejected = await operations.imports.REJECT_IMPORT(context, _id(request))
    notice = _("That import is thrown away. Nothing was added.")
    if not rejected.document_id:
        return request.redirect(f"{request.home}/review", notice)
    return await _to_next(request, None, notice)


@under_review.action
@under_documents.action
async def choose_document(request: PageRequest) -> web.Response:
    choice = {"documentId": request.form["documentId"] or None}
    await operations.imports.CHOOSE_IMPORT_DOCUMENT(request.context, _id(request) | choice)
    return request.redirect_back()


@under_review.action
@under_documents.action
async def undo(request: PageRequest) -> web.Response:
    await operations.imports.UNDO_IMPORT(request.context, _id(request))
    return request.redirect_back(
        _("Undone. Facts that were changed after you approved it are left as they are.")
    )


async def _to_next(request: PageRequest, approved: Import | None, notice: str) -> web.Response:
    """Leads to the next document that waits, else back to Getting started, else to the result."""
    from_start = bool(request.query("start"))
    if waiting := await lookups.waiting_imports(request.context):
        to = f"{request.home}/documents/imports/{waiting[0].id}{'?start=1' if from_start else ''}"
        return request.redirect(to, join(notice, _("Here is the next one that waits.")))
    if from_start:
        return request.redirect(f"{request.home}/start", notice)
    return request.redirect(
        f"{request.home}/documents{f'/imports/{approved.id}' if approved else ''}", notice
    )


def _id(request: PageRequest) -> dict[str, object]:
    return {"id": request.http.match_info["id"]}
