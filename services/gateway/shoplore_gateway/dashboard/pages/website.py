"""From the address of a website to a drafted Business page, and a memory that follows the site."""

from aiohttp import web

from shoplore_common.contracts.business import CAPS, SectionsChange, nest
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join
from shoplore_gateway import operations, request_auth
from shoplore_gateway.dashboard import forms, lookups
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import business, following
from shoplore_gateway.domain.web import addresses
from shoplore_gateway.translation import LANGUAGES

page = PageController("/w/{workspace}/business/website")


@page.view
async def show(request: PageRequest) -> web.Response:
    """Asks for the address. A draft that could not be saved comes back as it was sent."""
    operations.business.DRAFT_FROM_SITE.authorize(request.context)
    if request.form["do"] == "save":
        form = request.form
        return await _show_draft(request, dict(form.with_prefix("sections")), language=form["language"])
    return await request.render("website.html", cards=None)


@page.action
async def draft(request: PageRequest) -> web.Response:
    drafted = await operations.business.DRAFT_FROM_SITE(request.context, request.form.pick("url"))
    texts = SectionsChange.parse(drafted.sections).texts()
    return await _show_draft(request, texts, drafted.name, drafted.language)


@page.action
async def create(request: PageRequest) -> web.Response:
    """The form that made the business is sent on to here, if it has an address."""
    request.form = forms.Form([("do", "draft"), ("url", request.form["url"])])
    return await draft(request)


@page.action
async def save(request: PageRequest) -> web.Response:
    """Saves the page before the site is read for facts, so that its own address and phone are spared."""
    context, form = request.context, request.form
    operations.business.DRAFT_FROM_SITE.authorize(context)
    if details := {name: form[name] for name in ("name", "language") if name in form}:
        await operations.workspaces.UPDATE_WORKSPACE(context, details)
    current = await operations.business.READ_BUSINESS(context)
    saved = {each.field: each.text for card in business.texts(current.sections).values() for each in card}
    changes = form.changes({field: saved[field] for field in form.get_all("take") if field in saved})
    sections = nest({field.removeprefix("sections."): text for field, text in changes.items()})
    with forms.conflict_as_clash(*changes):
        written = await operations.business.WRITE_BUSINESS(
            context, {"sections": sections, "baseVersion": current.version}
        )
    notice = join(_("Saved."), business.waits_for_confirm(written)) if written.changed else ""
    from_start = bool(request.query("start"))
    done = f"{request.home}/{'start' if from_start else 'business'}"
    if "follow" not in form:
        return request.redirect(done, notice or _("Nothing was changed."))
    try:
        edition = await _follow_site(request)
    except Refusal as refusal:
        return request.redirect(
            done, join(notice, _("Your site is not followed yet."), refusal.problem.message)
        )
    return request.redirect(edition + ("?start=1" if from_start else ""), notice)


async def _follow_site(request: PageRequest) -> str:
    """Returns the path of its first edition."""
    if request.form["follow"] == "agree":
        await operations.memory_switch.TURN_ON(request.context, {"agree": True})
    # The caller is read again, since it carries the switch and the business's details.
    context = request.context = await request_auth.from_session_cookie(
        request.context.gateway, request.http, request.http.match_info["workspace"]
    )
    # Anyone can read the site, so customers may know what it says.
    site = {"url": request.form["url"], "follow": "site", "visibility": "public"}
    return await following.first_edition_path(
        request, await operations.documents.CREATE_DOCUMENT(context, site)
    )


async def _show_draft(
    request: PageRequest, drafted: dict[str, str], name: str | None = None, language: str | None = None
) -> web.Response:
    context = request.context
    saved = SectionsChange.parse((await operations.business.READ_BUSINESS(context)).sections).texts()
    return await request.render(
        "website.html",
        cards=[(path, drafted[path], saved[path]) for path in CAPS if path in drafted],
        name=name,
        # It was guessed from the browser, which is often in English though the business is not.
        site_language=None if language == context.workspace.language else language,
        language_names=LANGUAGES,
        title_of=business.title_of,
        memory=await operations.memory_switch.READ_MEMORY(context),
        is_followed=await _is_followed(request),
    )


async def _is_followed(request: PageRequest) -> bool:
    if not operations.documents.LIST_DOCUMENTS.allows(request.context):
        return False
    host = addresses.parse(request.form["url"].strip()).host
    followed = (each.following for each in await lookups.all_documents(request.context))
    return any(each and (each.follow, each.host) == ("site", host) for each in followed)
