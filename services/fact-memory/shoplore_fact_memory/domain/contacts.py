"""The rules of a contact's own fields."""

import secrets
from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

from shoplore_common.contracts.contacts import NewContact
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.text.contacts import Contact
from shoplore_fact_memory.text.redaction import is_card_number


def new_contact(given: NewContact) -> Contact:
    fields = given.model_dump(by_alias=False)
    return checked(Contact(id=uuid4(), token=secrets.token_hex(4), created_at=datetime.now(UTC), **fields))


def checked(contact: Contact) -> Contact:
    """A contact is saved as typed, so it must not become a place for what is never saved."""
    texts = {"name": contact.name, "otherNames": "\n".join(contact.other_names), "role": contact.role}
    for field, text in (texts | {"phone": contact.phone or "", "address": contact.address or ""}).items():
        if is_card_number(text):
            raise Refusal.of_field(field, _("A card number cannot be saved. Leave it out."))
    return replace(
        contact, phone=contact.phone or None, email=contact.email or None, address=contact.address or None
    )
