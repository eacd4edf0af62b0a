"""How stored text refers to a contact: a placeholder with the contact's token, as in `[phone:3fa9c2d1]`."""

from typing import Literal

from shoplore_fact_memory.text.lexical import REFERENCE

Field = Literal["person", "phone", "email", "address"]


def reference(field: Field, token: str) -> str:
    return f"[{field}:{token}]"


def anonymous(text: str) -> str:
    """The text as it would be stored with no contacts."""
    return REFERENCE.sub(r"[\g<field>]", text)
