"""The Business page, its history, and what an AI is given."""

from dataclasses import dataclass

from aiohttp import web

from shoplore_common.contracts.business import CAPS, SECTIONS, TITLES, Section, Sections, nest
from shoplore_common.errors import Refusal
from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.visit import Visit

page = Page("/w/{workspace}/business")
history = Page("/w/{workspace}/business/history")
preview = Page("/w/{workspace}/business/preview")

_FIELD_LABELS = {
    "brand.colors": "Colors",
    "brand.fonts": "Fonts",
    "brand.voice": "Voice",
    "place.hours": "Hours",
    "place.address": "Address",
    "place.contact": "Contact",
}


@dataclass(frozen=True)
class Text:
    field: str
    # Blank for a section that is one text.
    label: str
    cap: int
    text: str


@dataclass(frozen=True)
class Change:
    title: str
    old: str
    new: str


@page.view
async def show(visit: Visit) -> web.Response:
    business = await ops.READ_BUSINESS(visit.context)
    unconfirmed = []
    if business.unconfirmed_sections:
        confirmed = await ops.READ_BUSINESS(visit.context, {"view": "confirmed"})
        unconfirmed = _changes(confirmed.sections, business.sections)
    refusal = visit.form.refusal
    clashes = refusal.problem.fields if refusal and refusal.problem.code == "conflict" else []
    return await visit.render(
        "business.html",
        business=business,
        cards=texts(business.sections),
        unconfirmed=unconfirmed,
        overtaken=[clash.field.removeprefix("sections.") for clash in clashes],
    )


@page.action
async def save(visit: Visit) -> web.Response:
    """All cards are one form, so saving one cannot lose what was typed into another."""
    form = visit.form
    sections = nest({path: form[name] for path in CAPS if form.edited(name := f"sections.{path}")})
    try:
        written = await ops.WRITE_BUSINESS(
            visit.context, {"sections": sections, "baseVersion": form.number("baseVersion")}
        )
    except Refusal as refusal:
        raise _reworded(
            refusal, "Someone changed this while you were editing. Your text is kept below."
        ) from None
    return (
        visit.done("Saved.", at=written.changed[0]) if written.changed else visit.done("Nothing was changed.")
    )


@page.action
async def confirm(visit: Visit) -> web.Response:
    try:
        await ops.CONFIRM_BUSINESS(visit.context, {"version": visit.form.number("version")})
    except Refusal as refusal:
        raise _reworded(
            refusal, "The page changed again, so nothing was confirmed. Look once more."
        ) from None
    return visit.done("Confirmed.")


@history.view
async def show_history(visit: Visit) -> web.Response:
    listed = await ops.BUSINESS_HISTORY(visit.context, visit.paging(limit=50))
    older = listed.versions[1:]
    if listed.next_cursor:
        older += (
            await ops.BUSINESS_HISTORY(visit.context, {"cursor": listed.next_cursor, "limit": 1})
        ).versions
    before = {version.version + 1: version.sections for version in older}
    changes = {
        version.version: _changes(before.get(version.version, {}), version.sections, version.changed)
        for version in listed.versions
    }
    return await visit.render("history.html", history=listed, changes=changes)


@history.action
async def restore(visit: Visit) -> web.Response:
    written = await ops.RESTORE_VERSION(visit.context, {"version": visit.form.number("id")})
    notice = "That version is back." if written.changed else "The page already says the same."
    return visit.redirect(f"{visit.home}/business", notice)


@history.action
async def erase(visit: Visit) -> web.Response:
    await ops.ERASE_VERSION(visit.context, {"version": visit.form["id"]})
    return visit.done("That version’s text is erased. Check whether other versions hold it too.")


@preview.view
async def show_preview(visit: Visit) -> web.Response:
    query = None if visit.form.refusal else visit.form["query"]
    return await visit.render("preview.html", given=await ops.RECALL(visit.context, {"query": query}))


@preview.action
async def ask(visit: Visit) -> web.Response:
    return await show_preview(visit)


def texts(sections: Sections) -> dict[Section, list[Text]]:
    found: dict[Section, list[Text]] = {name: [] for name in SECTIONS}
    for name in SECTIONS:
        content = sections.get(name, {})
        for path in (path for path in CAPS if path.partition(".")[0] == name):
            text = content if isinstance(content, str) else content.get(path.partition(".")[2], "")
            found[name].append(Text(f"sections.{path}", _FIELD_LABELS.get(path, ""), CAPS[path], text))
    return found


def _changes(old: Sections, new: Sections, among: list[Section] | None = None) -> list[Change]:
    before, after = texts(old), texts(new)
    return [
        Change(": ".join(filter(None, [TITLES[name], now.label])), then.text, now.text)
        for name in among or SECTIONS
        for then, now in zip(before[name], after[name], strict=True)
        if then.text != now.text
    ]


def _reworded(refusal: Refusal, message: str) -> Refusal:
    """The API tells a program how to get over a conflict. Here the page has done that already."""
    if refusal.problem.code != "conflict":
        return refusal
    return Refusal("conflict", message, fields=refusal.problem.fields)
