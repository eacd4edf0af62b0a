"""What a site states for the Business page. Whatever it does not state is left empty."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date

from selectolax.lexbor import LexborHTMLParser

from shoplore_common.contracts.business import CAPS
from shoplore_common.site_archive import Part
from shoplore_fact_memory.text.lexical import sentences
from shoplore_fact_memory.text.outline.shapes import squeezed
from shoplore_fact_memory.text.readers.contents import Row, Unreadable
from shoplore_fact_memory.text.readers.drafts import usable
from shoplore_fact_memory.text.readers.formats import page_markup

from . import schema_org, titles, visible
from .brand import Brand
from .place import Details

# By a page's path. These name the host, the web designer and the data protection office.
SMALL_PRINT = re.compile(
    r"priva[ct]|datens|cookie|confidential|legal|mentions|impressum|imprint", re.IGNORECASE
)
POLICIES = re.compile(
    r"polic|terms|\bagb|condi(?:tions|cion|ç|zion)|voorwaarden|"
    r"returns|refund|shipping|cancel|storn|widerruf|\bcgv",
    re.IGNORECASE,
)
# By German law it gives the business's own address first.
_IMPRINT = re.compile(r"impressum|imprint", re.IGNORECASE)
_IMPRINT_LINES = 40
_MAX_NAME = 80
_DESCRIPTIONS = "meta[name='description' i], meta[property='og:description']"


def read(parts: Sequence[Part], policies: Sequence[Row], language: str, today: date) -> dict[str, str]:
    """Returns the texts by dotted path, each within its cap. The business's name is among them, as "name"."""
    trees, imprint = list[LexborHTMLParser](), visible.Page((), {})
    for part in (each for each in parts if each.kind == "html"):
        with suppress(Unreadable):
            if not trees or not SMALL_PRINT.search(part.path):
                trees.append(_tree(part))
            elif _IMPRINT.search(part.path):
                imprint = visible.read(_tree(part)).part(0, _IMPRINT_LINES)
    if not trees:
        return {}
    home = trees[0]
    brand = Brand(home, [part for part in parts if part.kind == "css"])
    described = [each for tree in trees for each in schema_org.businesses(tree)]
    title_pieces = [titles.pieces_of(tree) for tree in trees]
    details = Details([visible.read(tree) for tree in trees], imprint, described, " ".join(title_pieces[0]))

    def said(meta: str, property_: str) -> Iterator[str]:
        yield from (squeezed(each.attributes.get("content") or "") for each in home.css(meta))
        yield from (schema_org.text(each.get(property_)) for each in details.businesses)

    place = details.place(language, today)
    names = [*said("meta[property='og:site_name']", "name"), titles.business_name(title_pieces)]
    texts = {
        "what": (" ", sentences(next(filter(None, said(_DESCRIPTIONS, "description")), ""))),
        "place.hours": ("\n", place.hours),
        "place.address": ("\n", place.address),
        "place.contact": ("\n", place.contact),
        "policies": ("\n", [row.text for row in policies]),
        "brand.colors": (", ", brand.colors()),
        "brand.fonts": (", ", brand.fonts()),
    }
    fitted = {path: _fit(pieces, joiner, CAPS[path]) for path, (joiner, pieces) in texts.items()}
    fitted["name"] = next(filter(None, (usable(name, _MAX_NAME) for name in names)), "")
    return {path: text for path, text in fitted.items() if text}


def _tree(part: Part) -> LexborHTMLParser:
    return LexborHTMLParser(page_markup(part.content), encoding=True)


def _fit(pieces: Iterable[str], joiner: str, cap: int) -> str:
    """The first pieces that fit. None is cut short."""
    kept: list[str] = []
    for piece in filter(None, map(usable, pieces)):
        if len(joiner.join([*kept, piece])) > cap:
            break
        kept.append(piece)
    return joiner.join(kept)
