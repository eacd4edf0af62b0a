"""Reads and writes the Business page, adding what only the gateway knows: names, projects and permissions."""

from datetime import datetime
from typing import Literal, TypeVar
from uuid import UUID

from shoplore_common.contracts import business as contract
from shoplore_common.contracts import facts
from shoplore_common.contracts.base import NOTE, ById, Done, Nothing, Reply
from shoplore_common.contracts.following import DRAFT_FROM_SITE, Website
from shoplore_common.contracts.page_lines import DRAFT, Draft
from shoplore_common.errors import FieldProblem, Refusal
from shoplore_common.i18n import _
from shoplore_gateway.actions import fetching, names, page_lines, projects
from shoplore_gateway.domain.accounts import Project
from shoplore_gateway.domain.files import as_stream
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context

BusinessT = TypeVar("BusinessT", bound=contract.Business)


class ReadProjectContext(ById, contract.WithView):
    """A project's id, and which view of the page to give with it."""


class ProjectName(Reply):
    id: UUID
    name: str


class BusinessSummary(Reply):
    sections: contract.Sections
    updated_at: datetime | None
    confirmed: bool


class ProjectContext(Reply):
    project: ProjectName
    business: BusinessSummary
    note: str


async def read(context: Context, request: contract.ReadBusiness) -> contract.Business:
    if request.project:
        await _get_project(context, request.project)
    elif context.principal.project:
        raise _wrong_project()
    return await _with_names_and_permissions(context, await read_page(context, request.view))


async def read_page(context: Context, view: Literal["current", "confirmed"] = "current") -> contract.Business:
    """Returns the Business page as this caller may see it. Every read of the page goes through here.

    A key that is limited to sections gets only those. A `public` credential gets the last confirmed version
    without its private sections, whichever view it asks for. business-memory applies both limits.
    """
    page = await context.gateway.page_reads.read(
        (context.workspace.id, context.actor, view),
        lambda: context.call(contract.READ, contract.ReadBusiness(view=view)),
    )
    # Overlapping reads by one caller share the reply, and each goes on to set fields on it.
    return page.model_copy()


async def project_context(context: Context, request: ReadProjectContext) -> ProjectContext:
    project = await _get_project(context, request.id)
    page = await read_page(context, request.view)
    return ProjectContext(
        project=ProjectName(id=project.id, name=project.name),
        business=BusinessSummary(
            sections=page.sections, updated_at=page.updated_at, confirmed=page.confirmed
        ),
        note=NOTE,
    )


async def history(context: Context, request: contract.ReadHistory) -> contract.History:
    page = await context.call(contract.HISTORY, request)
    await names.fill(context, [version.written_by for version in page.versions])
    return page


async def write(context: Context, request: contract.WriteBusiness) -> contract.Written:
    allowed = context.actor.sections
    if allowed is not None and (others := sorted(request.sections.model_fields_set - set(allowed))):
        raise Refusal(
            "forbidden",
            f"This key may write only: {', '.join(allowed)}.",
            fields=[FieldProblem(field=f"sections.{name}", message="Leave this out.") for name in others],
        )
    return await _compared_with_facts(context, await context.call(contract.WRITE, request))


async def restore(context: Context, request: contract.RestoreVersion) -> contract.Written:
    return await _compared_with_facts(context, await context.call(contract.RESTORE, request))


async def confirm(context: Context, request: contract.ConfirmBusiness) -> contract.Business:
    return await _with_names_and_permissions(context, await context.call(contract.CONFIRM, request))


async def erase_version(context: Context, request: contract.ByVersion) -> Done:
    await context.call(contract.ERASE_VERSION, request)
    await _forget_quoted_lines(context)
    return Done()


async def erase_text(context: Context, request: contract.EraseText) -> contract.TextErased:
    erased = await context.call(contract.ERASE_TEXT, request)
    await _forget_quoted_lines(context)
    return erased


async def _forget_quoted_lines(context: Context) -> None:
    """The replies that fact-memory has saved for retries may quote lines of the page."""
    if not context.workspace.facts_on:
        return
    try:
        await context.call(facts.FORGET_REPLIES, Nothing())
    except Refusal as refusal:
        message = _(
            "It is erased from the Business page, but Shoplore cannot reach your facts, which may hold a "
            "copy for up to a day. Erase it again in a moment to remove that too."
        )
        raise Refusal("unavailable", message, retry_after=refusal.retry_after or 2) from None


async def draft(context: Context, request: Nothing) -> Draft:
    drafted = await context.call(DRAFT, request)
    written = contract.SectionsChange.parse((await read_page(context)).sections).texts()
    texts = contract.SectionsChange.parse(drafted.sections).texts()
    for_empty = contract.nest({path: text for path, text in texts.items() if not written[path]})
    return drafted.model_copy(update={"sections": for_empty})


async def draft_from_site(context: Context, request: Website) -> Draft:
    site = await fetching.fetch_typed(context, request.url, "site", fetching.FOR_DRAFT, for_draft=True)
    return await context.gateway.upstream.upload(DRAFT_FROM_SITE, context.caller, as_stream(site.content))


async def _compared_with_facts(context: Context, written: contract.Written) -> contract.Written:
    """At once, so that it is known which of a line and a fact is the newer."""
    if written.changed:
        await page_lines.follow(context)
    return await _with_names_and_permissions(context, written)


async def _with_names_and_permissions(context: Context, page: BusinessT) -> BusinessT:
    await names.fill(context, [page.written_by] if page.written_by else [])
    page.can_edit = context.may(Permission.WRITE_SECTIONS)
    page.can_confirm = context.may(Permission.CONFIRM)
    return page


async def _get_project(context: Context, id_: UUID) -> Project:
    if context.principal.project not in (None, id_):
        raise _wrong_project()
    async with context.database.connection() as connection:
        return await projects.get(connection, context, id_)


def _wrong_project() -> Refusal:
    return Refusal("forbidden", "A project key must name its own project, as `project`.")
