"""Team and suppliers: the people and firms that facts may name."""

from typing import Any

from aiohttp import web

from shoplore_common.contracts.contacts import MAX_CONTACTS, Contact
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join
from shoplore_gateway import operations
from shoplore_gateway.dashboard import forms, lookups, same_person
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.domain.policy import Permission

page = PageController("/w/{workspace}/contacts")

_FIELDS = ("name", "otherNames", "role", "phone", "email", "address", "visibility")


@page.view
async def show(request: PageRequest) -> web.Response:
    context = request.context
    context.require(Permission.CURATE)
    if not operations.contacts.LIST_CONTACTS.allows(context):
        memory = await operations.memory_switch.READ_MEMORY(context)
        return await request.render("waiting.html", title=_("Team and suppliers"), memory=memory)
    contacts = (await operations.contacts.LIST_CONTACTS(context)).contacts
    return await request.render(
        "contacts.html",
        contacts=[
            (each, _as_fields(each)) for each in sorted(contacts, key=lambda each: each.name.casefold())
        ],
        limit=MAX_CONTACTS,
        to_repair=(await operations.sources.LIST_REPLACED(context)).documents,
    )


@page.action
async def add(request: PageRequest) -> web.Response:
    typed = {name: request.form[name] for name in _FIELDS if name in request.form}
    context = request.context
    saved = (await operations.contacts.LIST_CONTACTS(context)).contacts
    if not request.form["different"] and (alike := same_person.namesakes(request.form["name"], saved)):
        message = _(
            "You already have %(name)s (%(role)s). If this is the same person, edit that "
            "entry, so that deleting it forgets them everywhere.",
            name=alike[0].name,
            role=alike[0].role,
        )
        raise Refusal.of_field("different", message)
    contact = await operations.contacts.CREATE_CONTACT(context, _as_arguments(typed))
    notice = _("Added. Facts can name them from now on.")
    if (await operations.sources.LIST_REPLACED(context)).documents:
        return request.redirect_back(
            join(notice, _("Older facts that lost their name can be repaired.")), at="repair"
        )
    return request.redirect_back(notice, at=f"contact-{contact.id}")


@page.action
async def edit(request: PageRequest) -> web.Response:
    context = request.context
    contact = await lookups.get_listed(
        context, operations.contacts.LIST_CONTACTS, "contacts", request.form["id"]
    )
    if changes := request.form.changes(_as_fields(contact)):
        await operations.contacts.UPDATE_CONTACT(context, {"id": contact.id} | _as_arguments(changes))
    return request.redirect_back(
        _("Saved.") if changes else _("Nothing was changed."), at=f"contact-{contact.id}"
    )


@page.action
async def delete(request: PageRequest) -> web.Response:
    context = request.context
    before = (await operations.contacts.LIST_CONTACTS(context)).contacts
    await operations.contacts.DELETE_CONTACT(context, request.form.pick("id"))
    left = [each for each in before if str(each.id) != request.form["id"]]
    if any(same_person.namesakes(each.name, left) for each in before if each not in left):
        return request.redirect_back(
            _(
                "Deleted. Another entry has a name like theirs. If it is the same person, delete that too, "
                "because facts still name them through it."
            )
        )
    return request.redirect_back(_("Deleted. No fact names them any more."))


def _as_fields(contact: Contact) -> dict[str, str]:
    saved = contact.model_dump() | {"otherNames": ", ".join(contact.other_names)}
    return {name: saved[name] or "" for name in _FIELDS}


def _as_arguments(fields: dict[str, str]) -> dict[str, Any]:
    if fields.get("email", "").strip():
        forms.check_email("email", fields["email"])
    if "otherNames" not in fields:
        return fields
    return fields | {"otherNames": [name for name in fields["otherNames"].split(",") if name.strip()]}
