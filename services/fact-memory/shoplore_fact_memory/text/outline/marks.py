"""Raised characters: footnote marks, as in "£85¹", and raised cents, as in "£24⁹⁹".

A reader keeps a mark in its line, as superscript characters, so that it can never be taken for a digit.
"""

import re

_PLAIN = "0123456789abcdefghijklmnoprstuvwxyz,"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ˒"
_RAISE, _LOWER = str.maketrans(_PLAIN, _RAISED), str.maketrans(_RAISED, _PLAIN)

# A pattern for one mark: "¹", "¹˒³", "**" or "†".
MARK = rf"(?:[{_RAISED}]{{1,24}}|\*{{1,3}}|[†‡]{{1,2}})"
_LIST_OF_MARKS = re.compile(r"\(?((?:\d\d?|[a-pr-z])(?:[, ]{1,2}(?:\d\d?|[a-pr-z]))*)\)?", re.IGNORECASE)
_ENDS_IN_WHOLE_NUMBER = re.compile(r"(?<![\d.,])\d+(?:[.,]\d{3})?[.,]?\Z")
# The "e" of "1e" and the "h" of "9h" belong to their number.
_NUMBER_ENDINGS = frozenset("eoah")


def with_raised(before: str, raised: str) -> str:
    """Returns the text `before`, followed by the characters that the file sets as superscript.

    "£85" and "1" give "£85¹". "£24" and "99" give "£24.99". "1" and "st" give "1st".
    """
    text = raised.strip()
    after = raised[len(raised.rstrip()) :]
    if len(text) == 2 and text.isdecimal() and _ENDS_IN_WHOLE_NUMBER.search(before[-20:]):
        return before + ("" if before[-1] in ".," else ".") + text + after
    marks = _LIST_OF_MARKS.fullmatch(text)
    if not marks or (text in _NUMBER_ENDINGS and before[-1:].isdigit()):
        return before + raised
    return before + re.sub("[, ]+", ",", marks[1].lower()).translate(_RAISE) + after


def lowered(mark: str) -> str:
    """Writes a mark in ordinary characters: "¹˒³" gives "1,3"."""
    return mark.translate(_LOWER)
