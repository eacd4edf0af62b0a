"""Footnote marks, as in "£85¹" and "Home visit*", and raised cents, as in "£24⁹⁹".

A reader keeps a raised mark in its line as superscript characters, so that it is never taken for a digit.
Once a mark's note is known, the mark is replaced by an anchor: one private character that stands for the
note while the outline is split. `footnotes.written_in` then puts the note's words in its place.
"""

import re

_PLAIN = "0123456789abcdefghijklmnoprstuvwxyz,"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ˒"
_RAISE, _LOWER = str.maketrans(_PLAIN, _RAISED), str.maketrans(_RAISED, _PLAIN)
# Anchors come from Unicode's private-use plane 15, which real text does not use.
_FIRST_ANCHOR, _LAST_ANCHOR = 0xF0000, 0xFFFFD

ANCHOR = re.compile(f"[{chr(_FIRST_ANCHOR)}-{chr(_LAST_ANCHOR)}]")
# Patterns for "¹" or "¹˒³", for "**" or "†", and for any of these or an anchor.
RAISED = rf"[{_RAISED}]{{1,24}}(?:,[{_RAISED}]{{1,2}}){{0,12}}"
SIGN = r"\*{1,4}|[†‡]{1,2}"
MARK = rf"(?:{RAISED}|{SIGN}|{ANCHOR.pattern}{{1,24}})"

_FINAL_MARK = re.compile(rf" ?{MARK}\Z")
_LIST_OF_MARKS = re.compile(r"\(?((?:\d\d?|[a-pr-z])(?:[, ]{1,2}(?:\d\d?|[a-pr-z]))*)\)?", re.IGNORECASE)
_ENDS_IN_WHOLE_NUMBER = re.compile(r"(?<![\d.,])\d+(?:[.,]\d{3})?[.,]?\Z")
# 10 to 19 are far more often allergens or footnotes than cents.
_CENTS = re.compile(r"[.,]?([02-9]\d)")
# The "e" of "1e" and the "h" of "9h" belong to their number.
_NUMBER_ENDINGS = frozenset("eoah")


class Anchors:
    """The notes that a file attaches to places in its text: footnotes and comments."""

    def __init__(self) -> None:
        self.notes: dict[str, str] = {}

    def add(self, note: str) -> str:
        """Keeps a note, and returns the anchor to put in the text. If anchors run out, returns " (note)"."""
        note = " ".join(ANCHOR.sub("", note).split())
        if not note or _FIRST_ANCHOR + len(self.notes) > _LAST_ANCHOR:
            return note and f" ({note})"
        anchor = chr(_FIRST_ANCHOR + len(self.notes))
        self.notes[anchor] = note
        return anchor


def with_raised(before: str, raised: str) -> str:
    """Returns the text `before`, followed by the characters that the file sets as superscript.

    "£85" and "1" give "£85¹". "£24" and "99" give "£24.99". "1" and "st" give "1st".
    """
    text = raised.strip()
    after = raised[len(raised.rstrip()) :]
    if (cents := _CENTS.fullmatch(text)) and _ENDS_IN_WHOLE_NUMBER.search(before[-20:]):
        return before + ("" if before[-1] in ".," else ".") + cents[1] + after
    marks = _LIST_OF_MARKS.fullmatch(text)
    if not marks or (text in _NUMBER_ENDINGS and before[-1:].isdigit()):
        # Whatever it is, its digits must not lengthen the number before it.
        return before + " " * (before[-1:].isdigit() and text[:1].isdigit()) + raised
    return before + re.sub("[, ]+", ",", marks[1].lower()).translate(_RAISE) + after


def lowered(mark: str) -> str:
    """Writes a mark in ordinary characters: "¹˒³" gives "1,3"."""
    return mark.translate(_LOWER)


def without_final_mark(text: str) -> str:
    """Gives "Parking is free." for "Parking is free.¹"."""
    if text.isascii() and not text.endswith("*"):
        return text
    mark = _FINAL_MARK.search(text, max(0, len(text) - 30))
    return text[: mark.start()] if mark else text
