"""The Business page's history: its versions, restoring one, and erasing text from all of them."""

from collections.abc import Mapping

from aiohttp import web

from shoplore_common.contracts.business import PastVersion, TextMatches
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join, ngettext
from shoplore_gateway import operations
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages.business import Change, differences, title_of, waits_for_confirm

page = PageController("/w/{workspace}/business/history")
restoring = PageController("/w/{workspace}/business/history/{version}")


@page.view
async def show(request: PageRequest, matches: TextMatches | None = None) -> web.Response:
    context = request.context
    listed = await operations.business.BUSINESS_HISTORY(context, request.paging(limit=50))
    older = listed.versions[1:]
    if listed.next_cursor:
        # The last version on this page is compared with the first on the next.
        following = await operations.business.BUSINESS_HISTORY(
            context, {"cursor": listed.next_cursor, "limit": 1}
        )
        older += following.versions
    before = {version.version + 1: version.sections for version in older}
    changes = {
        version.version: differences(before.get(version.version, {}), version.sections, version.changed)
        for version in listed.versions
    }
    listed.versions = _without_repeats(listed.versions, changes)
    return await request.render(
        "history.html", history=listed, changes=changes, matches=matches, title_of=title_of
    )


def _without_repeats(versions: list[PastVersion], changes: Mapping[int, list[Change]]) -> list[PastVersion]:
    """Leaves out each version that says the same as the one before it, as erasing a text makes some do."""
    kept, is_confirmed = [], False
    for version in versions:
        is_confirmed = is_confirmed or version.last_confirmed
        if changes[version.version] or version.erased or version.after_erased:
            kept.append(version.model_copy(update={"last_confirmed": is_confirmed}))
            is_confirmed = False
    return kept


@page.action
async def find_text(request: PageRequest) -> web.Response:
    """Lists the places that hold a text. It is a POST, since the text is often a password."""
    return await show(
        request, await operations.business.FIND_BUSINESS_TEXT(request.context, request.form.pick("text"))
    )


@page.action
async def erase_text(request: PageRequest) -> web.Response:
    context, text = request.context, request.form.pick("text")
    operations.business.ERASE_BUSINESS_TEXT.authorize(context)
    if not (ticked := request.form.get_all("places")):
        return request.redirect_back(_("No place was ticked, so nothing was erased."))
    result = await operations.business.ERASE_BUSINESS_TEXT(context, text | {"places": ticked})
    if not result.erased:
        notice = _("Those places no longer hold that text.")
    elif result.in_current:
        notice = ngettext(
            "That text is erased from %(count)s version, and from the page as it is now.",
            "That text is erased from %(count)s versions, and from the page as it is now.",
            result.erased,
        )
    else:
        notice = ngettext(
            "That text is erased from %(count)s version.",
            "That text is erased from %(count)s versions.",
            result.erased,
        )
    # Besides those that were left out, someone may have written it again since the list was shown.
    if left := (await operations.business.FIND_BUSINESS_TEXT(context, text)).total_places:
        still = ngettext(
            "It is still in %(count)s other place.", "It is still in %(count)s other places.", left
        )
        return request.redirect_back(join(notice, still))
    return request.redirect_back(notice)


@page.action
async def erase(request: PageRequest) -> web.Response:
    await operations.business.ERASE_VERSION(request.context, {"version": request.form["id"]})
    return request.redirect_back(
        _("That version is erased. Others may hold the same text: check with “Erase something private”.")
    )


@restoring.view
async def show_restore(request: PageRequest) -> web.Response:
    preview = await operations.business.PREVIEW_RESTORE(
        request.context, {"version": request.http.match_info["version"]}
    )
    changes = [Change(title_of(each.section, each.path), each.old, each.new) for each in preview.changes]
    return await request.render("restore.html", preview=preview, changes=changes)


@page.action
@restoring.action
async def restore(request: PageRequest) -> web.Response:
    form = request.form
    base = form.number("baseVersion") if "baseVersion" in form else None
    try:
        written = await operations.business.RESTORE_VERSION(
            request.context, {"version": form.number("id"), "baseVersion": base}
        )
    except Refusal as refusal:
        if refusal.problem.code != "conflict" or base is None:
            raise
        raise Refusal(
            "conflict", _("The page changed again, so nothing was restored. Look once more.")
        ) from None
    notice = _("That version is back.") if written.changed else _("The page already says the same.")
    return request.redirect(f"{request.home}/business", join(notice, waits_for_confirm(written)))
