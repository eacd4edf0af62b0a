"""A business's contacts, and what each caller may read of them."""

import re
from collections.abc import Iterable, Sequence

from shoplore_common.identity import Visibility, readable_with
from shoplore_fact_memory.text.lexical import CONTACT_SLOT, REFERENCE

from .contact import Contact
from .linking import Linker


class Directory:
    """Never changes, so threads can share it. A change to a contact makes a new one."""

    def __init__(self, contacts: Iterable[Contact] = ()) -> None:
        self._by_token = {contact.token: contact for contact in contacts}
        self._linkers: dict[Visibility, Linker] = {}

    def extended(self, more: Sequence[Contact]) -> "Directory":
        return Directory([*self._by_token.values(), *more]) if more else self

    def visible(self, clearance: Visibility) -> list[Contact]:
        return [each for each in self._by_token.values() if each.visibility in readable_with(clearance)]

    def linker(self, clearance: Visibility) -> Linker:
        """Links only to contacts that the writer may see. Otherwise the reply would reveal one."""
        if clearance not in self._linkers:
            self._linkers[clearance] = Linker(self.visible(clearance))
        return self._linkers[clearance]

    def fill_in(self, text: str, clearance: Visibility) -> str:
        """Replaces each reference with the name or number, or with a placeholder if that is hidden."""
        return REFERENCE.sub(lambda found: self._value(found, clearance), text)

    def searchable(self, text: str, clearance: Visibility) -> str:
        """The text as it is read, followed by its contacts' roles and other names."""
        if not REFERENCE.search(text):
            return text
        extra: dict[str, None] = {}
        for found in REFERENCE.finditer(text):
            if contact := self._by_token.get(found["token"]):
                extra[contact.role] = None
                if contact.visibility in readable_with(clearance):
                    extra |= dict.fromkeys([contact.name, *contact.other_names])
        return "\n".join([self.fill_in(text, clearance), *extra])

    def tokens_in(self, text: str) -> list[str | None]:
        """Whom each placeholder in the text stands for: None for nobody, or for a deleted contact."""
        return [
            slot["token"] if slot["token"] in self._by_token else None for slot in CONTACT_SLOT.finditer(text)
        ]

    def count_named(self, text: str) -> int:
        return sum(token is not None for token in self.tokens_in(text))

    def _value(self, found: re.Match[str], clearance: Visibility) -> str:
        contact, placeholder = self._by_token.get(found["token"]), f"[{found['field']}]"
        if contact is None:
            return placeholder
        may_see = contact.visibility in readable_with(clearance)
        if found["field"] == "person":
            return contact.name if may_see else f"[{contact.role}]"
        return (may_see and getattr(contact, found["field"])) or placeholder
