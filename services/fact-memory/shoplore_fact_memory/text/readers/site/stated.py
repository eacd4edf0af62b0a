"""What a site states for the Business page. Whatever it does not state is left empty."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date

from selectolax.lexbor import LexborHTMLParser

from shoplore_common.contracts.business import CAPS
from shoplore_common.site_archive import Part
from shoplore_fact_memory.text.lexical import known_language, sentences
from shoplore_fact_memory.text.outline.shapes import squeezed
from shoplore_fact_memory.text.readers.contents import Row, Unreadable
from shoplore_fact_memory.text.readers.drafts import usable
from shoplore_fact_memory.text.readers.formats import page_markup
from shoplore_fact_memory.text.readers.web.elements import text_of
from shoplore_fact_memory.text.readers.web.styles import Styles

from . import opening_hours, schema_org, whereabouts
from .brand import Brand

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
_DESCRIPTIONS = "meta[name='description' i], meta[property='og:description']"


def read(parts: Sequence[Part], policies: Sequence[Row], today: date) -> tuple[dict[str, str], str | None]:
    """Returns the texts by dotted path, each within its cap, and the language that the site declares."""
    trees, imprint = list[LexborHTMLParser](), list[str]()
    for part in (each for each in parts if each.kind == "html"):
        with suppress(Unreadable):
            if not trees or not SMALL_PRINT.search(part.path):
                trees.append(LexborHTMLParser(page_markup(part.content), encoding=True))
            elif _IMPRINT.search(part.path):
                imprint = _lines(LexborHTMLParser(page_markup(part.content), encoding=True))[:_IMPRINT_LINES]
    if not trees:
        return {}, None
    home = trees[0]
    declared = home.root.attributes.get("lang") if home.root else None
    language = known_language((declared or "")[:2].lower())
    brand = Brand(home, [part for part in parts if part.kind == "css"])
    businesses = [each for tree in trees for each in schema_org.businesses(tree)]
    descriptions = [squeezed(meta.attributes.get("content") or "") for meta in home.css(_DESCRIPTIONS)]
    pages = [_lines(tree) for tree in trees]

    def given(name: str) -> list[str]:
        values = (schema_org.text(each.get(name)).removeprefix("mailto:") for each in businesses)
        return list(filter(None, values))[:1]

    week, dates = next(
        filter(any, (schema_org.hours(each, language, today) for each in businesses)), ([], [])
    )
    # Owners keep up what their visitors see, and forget the data that was written for search engines.
    if (shown := opening_hours.find(pages)) and (not week or opening_hours.differ(shown, week)):
        week = shown
    address = next(filter(None, map(schema_org.address, businesses)), "")
    phones = given("telephone") or whereabouts.phones(trees, pages) or whereabouts.phones([], [imprint])[:1]
    emails = given("email") or whereabouts.emails(trees, pages) or whereabouts.emails([], [imprint])[:1]
    texts = {
        "what": (" ", sentences(next(filter(None, [*descriptions, *given("description")]), ""))),
        "place.hours": ("\n", [*week, *dates]),
        "place.address": ("", [address or whereabouts.address(pages) or whereabouts.address([imprint])]),
        "place.contact": ("\n", [*phones, *emails]),
        "policies": ("\n", [row.text for row in policies]),
        "brand.colors": (", ", brand.colors()),
        "brand.fonts": (", ", brand.fonts()),
    }
    fitted = {path: _fit(pieces, joiner, CAPS[path]) for path, (joiner, pieces) in texts.items()}
    # Templates say "en" whatever is written in them.
    return {path: text for path, text in fitted.items() if text}, None if language == "en" else language


def _lines(tree: LexborHTMLParser) -> list[str]:
    """What a visitor sees, with the navigation and the footer, where these details often are."""
    if tree.body is None:
        return []
    styles = Styles(tree)
    tree.strip_tags(["script", "style", "noscript", "template", "svg", "select", "textarea"], recursive=True)
    for element in reversed(tree.body.css("*")[1:]):
        if styles.is_struck(element) or styles.is_hidden(element):
            element.remove()
    return text_of(tree.body).split("\n")


def _fit(pieces: Iterable[str], joiner: str, cap: int) -> str:
    """The first pieces that fit. None is cut short."""
    kept: list[str] = []
    for piece in filter(None, map(usable, pieces)):
        if len(joiner.join([*kept, piece])) > cap:
            break
        kept.append(piece)
    return joiner.join(kept)
