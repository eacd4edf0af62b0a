"""Changing one value in a text and keeping the rest: in a fact, a document's row or the Business page.

Pure. What it returns holds only text from its arguments, and the names of weekdays.
"""

from .drafting import draft
from .hours import is_about_opening
from .page import PageReader, subjects
from .remainder import remainder
from .rows import is_row, is_unclear, repeats, revised, says_several_things
from .stated_days import is_about_dates, stated_days
from .statements import warm_up

__all__ = [
    "PageReader",
    "draft",
    "is_about_dates",
    "is_about_opening",
    "is_row",
    "is_unclear",
    "remainder",
    "repeats",
    "revised",
    "says_several_things",
    "stated_days",
    "subjects",
    "warm_up",
]
