"""Rewriting single lines for the owner, so that the page follows a fact."""

from dataclasses import replace

from shoplore_business_memory import store
from shoplore_business_memory.actions.page import locked, record_confirmed_change, save_texts
from shoplore_business_memory.domain import sections, views
from shoplore_business_memory.domain.sections import Texts
from shoplore_business_memory.domain.versions import BusinessPage
from shoplore_common import outbox
from shoplore_common.backend import RequestScope
from shoplore_common.contracts import page_lines
from shoplore_common.contracts.business import CAPS, Written
from shoplore_common.database import Connection
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Actor, Caller


async def rewrite(scope: RequestScope, request: page_lines.Rewrite) -> Written:
    """The lines reach customers at once. Any other change that waits to be confirmed goes on waiting."""
    async with locked(scope) as (connection, page):
        texts, confirmed = _rewritten(page.texts, request), _rewritten(page.confirmed_texts, request)
        if page.confirmed or confirmed == page.confirmed_texts or not page.newest:
            return await save_texts(connection, scope.caller, page, texts, by_owner=True)

        before, waiting = page, page.newest
        page = await _add_version(connection, scope.caller, page, confirmed)
        page = replace(page, last_confirmed=page.newest if confirmed else None)
        # The waiting change is put back on top, in its own writer's name.
        writer = Actor(kind=waiting.writer_kind, id=waiting.writer_id)
        page = await _add_version(connection, scope.caller.model_copy(update={"actor": writer}), page, texts)
        await store.save(connection, scope.caller.workspace.id, page)
        if changed := sections.differing(before.texts, texts):
            await outbox.record(connection, scope.caller, "business.update", sections=changed)
        await record_confirmed_change(connection, scope.caller, before, page)
        return views.written(page, scope.caller.actor, changed)


def _rewritten(texts: Texts, request: page_lines.Rewrite) -> Texts:
    new = {
        path: page_lines.rewritten(path.partition(".")[0], text, request.changes)
        for path, text in texts.items()
    }
    if any(len(text) > CAPS[path] for path, text in new.items()):
        raise Refusal.of_field(
            "text", _("That would make its section of the Business page too long. Shorten it.")
        )
    return sections.merge({}, new)


async def _add_version(
    connection: Connection, caller: Caller, page: BusinessPage, texts: Texts
) -> BusinessPage:
    if not (changed := sections.differing(page.texts, texts)):
        return page
    version = await store.add_version(
        connection, caller.workspace.id, page.number + 1, texts, changed, caller.actor
    )
    return replace(page, newest=version)
