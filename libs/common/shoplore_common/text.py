"""The one form in which text is stored, and those in which a model or a terminal is given it."""

import json
import re

from shoplore_common.i18n import _

_LINE_END = re.compile(r"\r\n?")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Tag characters and direction overrides: they would let text say something that its reader cannot see.
_INVISIBLE = re.compile("[\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")
# Control characters, other line breaks, and the surrogates that stand for bad bytes in a file's name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")
# JSON escapes every other character that could start a line.
_OTHER_LINE_BREAKS = str.maketrans({"\x85": "\\n", "\u2028": "\\n", "\u2029": "\\n"})


def storable(text: str) -> str:
    """The text as it is, or a ValueError if PostgreSQL could not hold it."""
    if _UNSTORABLE.search(text):
        raise ValueError(
            _(
                "This holds a character that cannot be saved. Type it again, and do not paste it."
            ).for_programs("Remove the character that is not text (a NUL or half of a surrogate pair).")
        )
    return text


def clean(text: str) -> str:
    """Trimmed, with `\\n` line ends and nothing hidden."""
    return _LINE_END.sub("\n", _INVISIBLE.sub("", storable(text))).strip()


def quoted(text: str) -> str:
    """The text as one JSON string on one line, so that in a prompt it cannot pose as a heading or an item."""
    return json.dumps(text, ensure_ascii=False).translate(_OTHER_LINE_BREAKS)


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal or a mail program would take for a command."""
    return _UNPRINTABLE.sub(" ", _INVISIBLE.sub("", text))
