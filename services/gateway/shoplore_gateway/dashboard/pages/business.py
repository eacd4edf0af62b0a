"""The Business page, and the preview of what an AI is given."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import web

from shoplore_common.contracts.business import (
    CAPS,
    SECTIONS,
    TITLES,
    Business,
    Section,
    Sections,
    SectionsChange,
    nest,
)
from shoplore_common.contracts.page_lines import DRAFTED_PATHS, Draft
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join, pgettext
from shoplore_gateway import operations
from shoplore_gateway.actions import recall
from shoplore_gateway.dashboard import forms
from shoplore_gateway.dashboard.audiences import Audience
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest

page = PageController("/w/{workspace}/business")
preview = PageController("/w/{workspace}/business/preview")

_DRAFT_TIMEOUT = 2
_FIELD_LABELS = {
    "brand.colors": _("Colors"),
    "brand.fonts": _("Fonts"),
    "brand.voice": pgettext("how a brand sounds", "Voice"),
    "place.hours": pgettext("opening hours", "Hours"),
    "place.address": _("Address"),
    "place.contact": pgettext("how to reach the business", "Contact"),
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
async def show(request: PageRequest) -> web.Response:
    business = await operations.business.READ_BUSINESS(request.context)
    unconfirmed = []
    if business.unconfirmed_sections:
        confirmed = await operations.business.READ_BUSINESS(request.context, {"view": "confirmed"})
        unconfirmed = differences(confirmed.sections, business.sections)
    draft = await _find_draft(request, business)
    return await request.render(
        "business.html",
        business=business,
        cards=texts(business.sections),
        unconfirmed=unconfirmed,
        draft=draft,
        drafted=[each for card in texts(draft.sections).values() for each in card if each.text]
        if draft
        else [],
        title_of=title_of,
        reads_sites=operations.business.DRAFT_FROM_SITE.allows(request.context),
    )


async def _find_draft(request: PageRequest, business: Business) -> Draft | None:
    """None if there is nothing to offer. The page is shown even while fact-memory is down."""
    written = SectionsChange.parse(business.sections).texts()
    has_room = not all(written.get(path) for path in DRAFTED_PATHS)
    if has_room and operations.business.DRAFT_BUSINESS.allows(request.context):
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_DRAFT_TIMEOUT):
                return await operations.business.DRAFT_BUSINESS(request.context)
    return None


@page.action
async def save(request: PageRequest) -> web.Response:
    """Saves every edited card. They are one form, so that saving one cannot lose the text in another."""
    form = request.form
    edited = nest({path: form[name] for path in CAPS if form.edited(name := f"sections.{path}")})
    request.validate(operations.business.WRITE_BUSINESS, {"sections": edited})
    business = await operations.business.READ_BUSINESS(request.context)
    changes = form.changes(
        {each.field: each.text for card in texts(business.sections).values() for each in card}
    )
    sections = nest({name.removeprefix("sections."): text for name, text in changes.items()})
    with forms.conflict_as_clash(*changes):
        written = await operations.business.WRITE_BUSINESS(
            request.context, {"sections": sections, "baseVersion": business.version}
        )
    if not written.changed:
        return request.redirect_back(_("Nothing was changed."))
    if waiting := waits_for_confirm(written):
        # No card is named, so that the page opens at the top, where Confirm is.
        return request.redirect_back(join(_("Saved."), waiting))
    return request.redirect_back(_("Saved."), at=written.changed[0])


@page.action
async def confirm(request: PageRequest) -> web.Response:
    try:
        await operations.business.CONFIRM_BUSINESS(
            request.context, {"version": request.form.number("version")}
        )
    except Refusal as refusal:
        if refusal.problem.code != "conflict":
            raise
        raise Refusal(
            "conflict", _("The page changed again, so nothing was confirmed. Look once more.")
        ) from None
    return request.redirect_back(_("Confirmed."))


@preview.view
async def show_preview(request: PageRequest) -> web.Response:
    audience = Audience.chosen_in(request)
    query = None if request.form.refusal else request.form["query"]
    asked = {"query": query, "maxTokens": recall.TOOL_TOKENS}
    given = await operations.facts.RECALL(audience.context, asked)
    found = None
    if query and given.facts_included:
        found = await operations.facts.SEARCH_FACTS(audience.context, {"query": query})
    contacts = []
    if operations.contacts.LIST_CONTACTS.allows(audience.context):
        contacts = (await operations.contacts.LIST_CONTACTS(audience.context)).contacts
    return await request.render(
        "preview.html", given=given, found=found, contacts=contacts, audience=audience
    )


@preview.action
async def ask(request: PageRequest) -> web.Response:
    return await show_preview(request)


def waits_for_confirm(business: Business) -> str:
    """What to add to a notice when the change that it announces is not live yet."""
    if business.confirmed or (business.empty and not business.unconfirmed_sections):
        return ""
    if business.can_confirm:
        return _("It is not confirmed yet: your apps and customers get it once you press Confirm.")
    return _("It is not confirmed yet: your apps and customers get it once an owner or admin confirms it.")


def texts(sections: Sections) -> dict[Section, list[Text]]:
    found: dict[Section, list[Text]] = {name: [] for name in SECTIONS}
    for name in SECTIONS:
        content = sections.get(name, {})
        for path in (path for path in CAPS if path.partition(".")[0] == name):
            text = content if isinstance(content, str) else content.get(path.partition(".")[2], "")
            found[name].append(Text(f"sections.{path}", _FIELD_LABELS.get(path, ""), CAPS[path], text))
    return found


def title_of(section: Section, path: str) -> str:
    """Returns a text's title, such as "Notes" or "Brand: Voice"."""
    if label := _FIELD_LABELS.get(path):
        # Translators: a section of the Business page and one of its fields, such as "Brand: Voice".
        return _("%(section)s: %(field)s", section=TITLES[section], field=label)
    return TITLES[section]


def differences(old: Sections, new: Sections, among: list[Section] | None = None) -> list[Change]:
    before, after = texts(old), texts(new)
    return [
        Change(title_of(name, now.field.removeprefix("sections.")), then.text, now.text)
        for name in among or SECTIONS
        for then, now in zip(before[name], after[name], strict=True)
        if then.text != now.text
    ]
