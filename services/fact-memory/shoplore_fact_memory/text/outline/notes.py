"""Notes, which qualify other rows."""

import re

from .vocabulary import alternatives

_OPENS_NOTE = re.compile(rf"\W{{0,3}}{alternatives('note_openers')}\b", re.IGNORECASE)
_MAX_NOTE = 400


def reads_as_note(text: str) -> bool:
    """Says whether a line is about the rows around it, as "All prices exclude VAT" is."""
    return len(text) <= _MAX_NOTE and _OPENS_NOTE.match(text) is not None
