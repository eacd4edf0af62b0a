"""Which action answers each of the gateway's calls."""

from aiohttp import web

from shoplore_common import http
from shoplore_common.backend import Routes
from shoplore_common.contracts import (
    base,
    contacts,
    documents,
    facts,
    following,
    imports,
    page_lines,
    reading,
    review,
    sources,
)
from shoplore_fact_memory.actions import (
    add,
    edit,
    export,
    inbox,
    keep_list,
    page,
    page_draft,
    read,
    recall,
    resolve,
    switch,
)
from shoplore_fact_memory.actions import contacts as contact_actions
from shoplore_fact_memory.actions import documents as document_actions
from shoplore_fact_memory.actions import reading as reading_actions
from shoplore_fact_memory.actions import review as review_actions
from shoplore_fact_memory.actions import sources as source_actions
from shoplore_fact_memory.actions.imports import approval, fetched, filing, parsing, queries, undo, upload
from shoplore_fact_memory.runtime.scope import WorkspaceScope


def add_to(routes: Routes[WorkspaceScope]) -> None:
    routes.answer(facts.FOLLOW_SWITCH, switch.acknowledge)
    routes.answer(facts.FORGET_REPLIES, edit.forget_replies)
    routes.answer(base.delete_workspace("fact-memory"), switch.delete_workspace)

    routes.answer(facts.ADD, add.add)
    routes.answer(facts.ADD_BATCH, add.add_batch)
    routes.answer(facts.CHECK_IN, add.check_in)
    routes.answer(facts.NOTE_SYSTEM_READ, add.note_system_read)

    routes.answer(facts.GET, read.get)
    routes.answer(facts.LIST, read.list_facts)
    routes.answer(facts.SEARCH, read.search)
    routes.answer(facts.RECALL, recall.recall)

    routes.answer(facts.CORRECT, edit.correct)
    routes.answer(facts.UPDATE, edit.update)
    routes.answer(facts.SET_VISIBILITY, edit.set_visibility)
    routes.answer(facts.CONFIRM, edit.confirm)
    routes.answer(facts.WITHDRAW, edit.withdraw)
    routes.answer(facts.WITHDRAW_BY, edit.withdraw_by)
    routes.answer(facts.RESTORE, edit.restore)
    routes.answer(facts.ERASE, edit.erase)

    routes.answer(sources.READ, source_actions.read)
    routes.answer(sources.SAVE_INTERVIEW, source_actions.save_interview)
    routes.answer(sources.SAVE_ANSWER, source_actions.save_answer)
    routes.answer(sources.SAVE_BRIEF, source_actions.save_brief)
    routes.answer(sources.DELETE, source_actions.delete)
    routes.answer(sources.READ_KEEP_LIST, keep_list.read)
    routes.answer(sources.SAVE_KEEP_LIST, keep_list.save)
    routes.answer(sources.CHANGE_KEEP_LIST, keep_list.change)
    routes.answer(sources.PREVIEW_REDACTION, keep_list.preview)
    routes.answer(sources.LIST_REPLACED, keep_list.list_replaced)

    routes.answer(contacts.CREATE, contact_actions.create)
    routes.answer(contacts.LIST, contact_actions.list_contacts)
    routes.answer(contacts.UPDATE, contact_actions.update)
    routes.answer(contacts.DELETE, contact_actions.delete)

    routes.answer(review.PROPOSE, review_actions.propose)
    routes.answer(review.ASK, review_actions.ask)
    routes.answer(review.LIST, inbox.list_items)
    routes.answer(review.READ, inbox.read_item)
    routes.answer(review.COUNT, inbox.count_waiting)
    routes.answer(review.RESOLVE, resolve.resolve)

    routes.answer(page_lines.FOLLOW, page.follow)
    routes.answer(page_lines.OUTDATED, page.outdated)
    routes.answer(page_lines.DRAFT, page_draft.draft)
    routes.answer_raw(following.DRAFT_FROM_SITE, _draft_from_site)

    routes.answer(documents.CREATE, document_actions.create)
    routes.answer(documents.LIST, document_actions.list_documents)
    routes.answer(documents.GET, document_actions.read)
    routes.answer(documents.UPDATE, document_actions.update)
    routes.answer(documents.UPDATE_SECTION, document_actions.update_section)
    routes.answer(documents.PREVIEW_OPENING, document_actions.preview_opening)
    routes.answer(documents.DELETE, document_actions.delete)
    routes.answer(reading.SECTIONS, reading_actions.list_sections)
    routes.answer(reading.TEXT, reading_actions.read_text)
    routes.answer(reading.CONTENTS, reading_actions.read_contents)

    routes.answer_raw(imports.EXPORT, _export)
    routes.answer_upload(imports.UPLOAD, upload.upload, imports.IMPORT_LIMIT)
    routes.answer_upload(imports.UPLOAD_FETCHED, upload.upload, imports.IMPORT_LIMIT, is_fetched=True)
    routes.answer(imports.NOTE_FAILED_FETCH, fetched.note_failure)
    routes.answer(imports.REQUIRE_DOCUMENT, fetched.require_document)
    routes.answer_raw(imports.PREVIEW, _preview)
    routes.answer(imports.LIST, queries.list_imports)
    routes.answer(imports.GET, queries.read)
    routes.answer(imports.ROWS, queries.list_rows)
    routes.answer(imports.CHOOSE_DOCUMENT, filing.choose_document)
    routes.answer(imports.APPROVE, approval.approve)
    routes.answer(imports.FORGET_SECTIONS, approval.forget_sections)
    routes.answer(imports.REJECT, approval.reject)
    routes.answer(imports.UNDO, undo.undo)


async def _export(scope: WorkspaceScope, request: web.Request) -> web.StreamResponse:
    arguments = await Routes.arguments(imports.EXPORT, request)
    return await http.stream_json(request, export.export(scope, arguments))


async def _preview(scope: WorkspaceScope, request: web.Request) -> web.Response:
    previewed = await parsing.preview(scope, http.chunks(request, imports.IMPORT_LIMIT))
    return http.json_reply(previewed.to_json(with_templates=True))


async def _draft_from_site(scope: WorkspaceScope, request: web.Request) -> web.Response:
    drafted = await page_draft.from_site(scope, http.chunks(request, imports.IMPORT_LIMIT))
    return http.json_reply(drafted.to_json(with_templates=True))
