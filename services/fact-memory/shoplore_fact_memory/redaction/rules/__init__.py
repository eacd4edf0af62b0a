"""Rules for what has a checksum, a fixed form or a label that leaves no doubt.

Every pattern takes folded text, and bounds its repeats so that time stays linear in the text's length.
"""

from ..spans import Span
from .emails import emails
from .numbers import numbers


def certain(text: str, country: str | None) -> list[Span]:
    return [*emails(text), *numbers(text, country)]
