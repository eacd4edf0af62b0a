"""The Markdown in which a stored document is read out, and in which an assistant may send it back.

    ## "Cats"
    - "Booster: £68"
    - "Senior check: £35" (valid until 2027-01-31)

Stored text is quoted, so it cannot pose as a heading or another fact. Read again, it gives the same facts.
"""

import json
import re
from dataclasses import dataclass
from datetime import date

from shoplore_common.text import quoted

# Level 1 is kept for a document's title.
TOP_LEVEL = 2
# The rows after it are in no section.
END_OF_SECTIONS = "---"
NOT_SETTLED = "Not settled:"

_LINE = re.compile(r"(#{2,6}|-) (\S.*)")
_QUOTED = re.compile(
    r'(?P<words>"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})++")'
    r"(?: \((?:valid from [\d-]{10}(?:, )?)?(?:valid until (?P<until>[\d-]{10}))?\))?"
    rf"(?: {NOT_SETTLED} .*)?"
)
# Bold, code, links, tags, escapes or tick boxes in an unquoted line show that it is ordinary Markdown.
_MARKUP = re.compile(r"[\\*`]|~~|(?<!\w)_|_(?!\w)|\]\(|<[A-Za-z/!]|&#?\w+;|^\[[ xX]\]")


@dataclass(frozen=True, slots=True)
class RenderedLine:
    number: int
    # A heading's level, or 0 for an item. `END_OF_SECTIONS` is a top-level heading with no words.
    level: int
    words: str
    is_quoted: bool = False
    until: str | None = None


def heading(title: str, depth: int) -> str:
    """Writes a section's title. An outermost section has `depth` 0."""
    return f"{'#' * min(TOP_LEVEL + depth, 6)} {quoted(title)}"


def item(words: str, valid_from: date | None = None, valid_until: date | None = None, *details: str) -> str:
    """Writes a fact on one line. `details` are our own words, such as its source."""
    dates = [f"valid {end} {day}" for end, day in (("from", valid_from), ("until", valid_until)) if day]
    remarks = ", ".join([*details, *dates])
    return f"- {quoted(words)} ({remarks})" if remarks else f"- {quoted(words)}"


def parse(text: str) -> list[RenderedLine] | None:
    """Returns the lines of this form, with or without their quotes, or None for any other Markdown."""
    found: list[RenderedLine] = []
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if line == END_OF_SECTIONS and found:
            found.append(RenderedLine(number, TOP_LEVEL, ""))
        elif parts := _LINE.fullmatch(line):
            level = parts[1].count("#")
            if stored := _QUOTED.fullmatch(parts[2]):
                words = json.loads(stored["words"], strict=False)
                found.append(RenderedLine(number, level, words, is_quoted=True, until=stored["until"]))
            elif _MARKUP.search(parts[2]):
                return None
            else:
                found.append(RenderedLine(number, level, parts[2]))
        elif line:
            return None
    return found
