"""What each page of a site is called, as a section."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from selectolax.lexbor import LexborHTMLParser

from shoplore_common.site_archive import Part
from shoplore_fact_memory.text.outline.shapes import squeezed
from shoplore_fact_memory.text.readers.drafts import usable
from shoplore_fact_memory.text.readers.formats import page_markup

_SEPARATOR = re.compile(r" [-–—·•»]+ | ?\| ?| :: ")
_WELCOME = re.compile(
    r"^(?:(?:home ?(?:page)?|index|start(?:seite)?|accueil|in[ií]cio|welcome|willkommen|welkom)$"
    r"|(?:welcome to|(?:herzlich )?willkommen (?:bei|im)|bienvenue (?:chez|à|au)|welkom bij) )",
    re.IGNORECASE,
)
_MAX_TITLE = 60


def of(parts: Sequence[Part]) -> list[str]:
    """ "Menu | Corner Cafe" gives "Menu", since other pages have the rest. Failing that, the path does."""
    pieces = [_title_pieces(part) for part in parts]
    uses = Counter(piece for each in pieces for piece in set(each))
    titles, taken = [], Counter[str]()
    for part, each in zip(parts, pieces, strict=True):
        own = (piece for piece in each if uses[piece] == 1)
        title = next(own, "") or _from_path(part.path) or next(iter(each), "Home")
        taken[title] += 1
        titles.append(title if taken[title] == 1 else f"{title} ({taken[title]})")
    return titles


def business_name(pieces: Sequence[Sequence[str]]) -> str:
    """The piece of the first page's title that most other titles have too, and that is not just "Home"."""
    uses = Counter(piece for each in pieces for piece in set(each))
    named = [piece for piece in pieces[0] if _WELCOME.sub("", piece)]
    return _WELCOME.sub("", max(named, key=uses.__getitem__, default=""))


def _title_pieces(part: Part) -> list[str]:
    is_page = part.kind == "html"
    return pieces_of(LexborHTMLParser(page_markup(part.content), encoding=True)) if is_page else []


def pieces_of(page: LexborHTMLParser) -> list[str]:
    title = page.css_first("head > title")
    pieces = _SEPARATOR.split(squeezed(title.text())) if title else []
    return [text for piece in pieces if (text := usable(piece, _MAX_TITLE))]


def _from_path(written: str) -> str:
    path = PurePosixPath(written)
    words = squeezed(re.sub(r"[-_+]", " ", path.parent.name if path.stem == "index" else path.stem))
    return usable(words[:1].upper() + words[1:_MAX_TITLE]) or ""
