"""Carries out what an owner chose in a redaction preview: keep a name, or add to Team and suppliers.

Each term has the fields `choice.<term>` and `role.<term>`. A phone, email or address also has `whose.<term>`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from shoplore_common.contracts.contacts import Contact, NewContact
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join
from shoplore_gateway import operations
from shoplore_gateway.dashboard.forms import Form, errors_at
from shoplore_gateway.dashboard.messages import CONTACT_DETAILS
from shoplore_gateway.dashboard.page_request import PageRequest

_HAS_ANOTHER = {
    "phone": _("They have another phone already."),
    "email": _("They have another email already."),
    "address": _("They have another address already."),
}


@dataclass
class _Entry:
    """One contact, new or saved, and the fields to write to it."""

    name: str
    saved: Contact | None = None
    changes: dict[str, Any] = field(default_factory=dict)
    # The form field to mark if the entry is refused.
    form_field: str = ""

    @property
    def other_names(self) -> list[str]:
        return list(self.changes.get("otherNames", self.saved.other_names if self.saved else []))

    @property
    def role(self) -> str:
        return str(self.changes.get("role", self.saved.role if self.saved else ""))

    def has(self, kind: str) -> bool:
        return bool(self.changes.get(kind) or (self.saved and getattr(self.saved, kind)))


async def apply(
    request: PageRequest, terms: Mapping[str, str], contacts: Sequence[Contact], same_as: Mapping[str, str]
) -> None:
    """Checks every choice, then saves them. A choice that the term's kind does not offer is ignored."""
    context, form = request.context, request.form
    entries = _plan(form, terms, contacts, same_as)
    if kept := _chosen(form, terms, "keep", ["person"]):
        await operations.sources.CHANGE_KEEP_LIST(context, {"add": kept})
    for entry in entries:
        with errors_at(entry.form_field):
            if entry.saved:
                await operations.contacts.UPDATE_CONTACT(context, {"id": entry.saved.id} | entry.changes)
            else:
                await operations.contacts.CREATE_CONTACT(context, {"name": entry.name} | entry.changes)


def _plan(
    form: Form, terms: Mapping[str, str], contacts: Sequence[Contact], same_as: Mapping[str, str]
) -> list[_Entry]:
    """Returns the contacts to make or change."""
    entries = [_Entry(contact.name, contact) for contact in contacts]
    added = _chosen(form, terms, "add", ["person"])
    entries += [_new_entry(form, name, name) for name in added if name not in same_as]
    for name, fuller in same_as.items():
        entry, role = _find(entries, fuller), form[f"role.{name}"].strip().casefold()
        is_added_alike = name in added and entry and role in ("", entry.role.casefold())
        if entry and (is_added_alike or form[f"choice.{name}"] == "same"):
            if not _find([entry], name):
                entry.changes["otherNames"] = [*entry.other_names, name]
                entry.form_field = entry.form_field or f"role.{name}"
        elif name in added:
            entries.append(_new_entry(form, name, name))

    for term in _chosen(form, terms, "add", CONTACT_DETAILS):
        whose, kind = form[f"whose.{term}"].strip(), terms[term]
        if not whose:
            raise Refusal.of_field(f"whose.{term}", _("Say whose it is."))
        if not (entry := _find(entries, whose)):
            entries.append(entry := _new_entry(form, whose, term))
        if entry.has(kind):
            advice = _("Type a new name for this one, such as “%(name)s (2)”.", name=whose)
            raise Refusal.of_field(f"whose.{term}", join(_HAS_ANOTHER[kind], advice))
        entry.changes[kind] = term
        entry.form_field = entry.form_field or f"whose.{term}"

    for entry in (entry for entry in entries if not entry.saved):
        with errors_at(entry.form_field):
            NewContact.parse({"name": entry.name} | entry.changes)
    return [entry for entry in entries if entry.changes]


def _chosen(form: Form, terms: Mapping[str, str], choice: str, kinds: Sequence[str]) -> list[str]:
    return [term for term, kind in terms.items() if kind in kinds and form[f"choice.{term}"] == choice]


def _find(entries: Sequence[_Entry], name: str) -> _Entry | None:
    wanted = name.casefold()
    return next(
        (each for each in entries if wanted in map(str.casefold, [each.name, *each.other_names])), None
    )


def _new_entry(form: Form, name: str, term: str) -> _Entry:
    if not (role := form[f"role.{term}"].strip()):
        raise Refusal.of_field(f"role.{term}", _("Say what they do, such as “head baker” or “oven repairs”."))
    return _Entry(name, changes={"role": role}, form_field=f"role.{term}")
