"""The language that a site is written in."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from shoplore_common.site_archive import Part
from shoplore_fact_memory.text.languages import LANGUAGES
from shoplore_fact_memory.text.lexical import fold
from shoplore_fact_memory.text.lexical.word_lists import stop_words
from shoplore_fact_memory.text.readers.contents import Row

_ROWS_READ = 100
_WORD = re.compile(r"[^\W\d_]{2,}")
# A language's small words are a fifth of its prose, and at most a twentieth of an unrelated language's.
_MIN_SHARE = 0.1
_MIN_DIFFERENT_WORDS = 4


def of_site(parts: Sequence[Part], rows: Sequence[Row]) -> str:
    """Its words count before what it declares, since templates say "en" whatever is written in them."""
    declared = _declared(parts)
    # Catalan has enough small words in common with Spanish to pass for it.
    if declared not in LANGUAGES:
        return "en"
    return _by_small_words(rows) or declared


def _declared(parts: Sequence[Part]) -> str:
    home = next((part.content for part in parts if part.kind == "html"), b"")
    root = LexborHTMLParser(home).root
    return ((root and root.attributes.get("lang")) or "en")[:2].lower()


def _by_small_words(rows: Sequence[Row]) -> str | None:
    words = _WORD.findall(fold(" ".join(row.text for row in rows[:_ROWS_READ])))
    small = {code: [word for word in words if word in stop_words(code)] for code in LANGUAGES}
    best = max(sorted(small), key=lambda code: len(small[code]))
    is_clear = len(small[best]) >= _MIN_SHARE * len(words) and len(set(small[best])) >= _MIN_DIFFERENT_WORDS
    return best if is_clear else None
