"""What redaction leaves in a text: "[phone]", or a reference to a contact such as "[phone:3fa9c2d1]"."""

import re

PLACEHOLDER_KINDS = ("person", "email", "phone", "card", "id", "address", "secret", "birthdate", "handle")
# What a contact can have.
CONTACT_KINDS = ("person", "phone", "email", "address")
_TOKEN = "[0-9a-f]{8}"


def placeholder_pattern(*kinds: str) -> str:
    """A pattern, without groups, for the placeholders and references of these kinds."""
    return rf"\[(?:{'|'.join(kinds)})(?::{_TOKEN})?\]"


PLACEHOLDER = re.compile(placeholder_pattern(*PLACEHOLDER_KINDS))
# Without references, which only the product may write.
PLAIN_PLACEHOLDER = re.compile(rf"\[(?:{'|'.join(PLACEHOLDER_KINDS)})\]")
REFERENCE = re.compile(rf"\[(?P<field>{'|'.join(CONTACT_KINDS)}):(?P<token>{_TOKEN})\]")
# A reference, or a plain placeholder that could have been one.
CONTACT_SLOT = re.compile(rf"\[(?:{'|'.join(CONTACT_KINDS)})(?::(?P<token>{_TOKEN}))?\]")
