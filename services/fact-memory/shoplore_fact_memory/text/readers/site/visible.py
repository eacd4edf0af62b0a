"""A page as its visitor sees it, with the navigation and the footer, where a business's details often are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from shoplore_fact_memory.text.outline.shapes import squeezed
from shoplore_fact_memory.text.readers.web.clutter import HEADINGS
from shoplore_fact_memory.text.readers.web.elements import text_of
from shoplore_fact_memory.text.readers.web.styles import Styles

_NEVER_SHOWN = ["script", "style", "noscript", "template", "svg", "select", "textarea"]


@dataclass(frozen=True)
class Page:
    lines: Sequence[str]
    # The rank of each line that is a heading: 1 for `h1`.
    headings: Mapping[str, int]
    # Where its "tel:" and "mailto:" links lead.
    phone_links: Sequence[str] = ()
    email_links: Sequence[str] = ()

    def part(self, start: int, end: int) -> "Page":
        return Page(self.lines[start:end], self.headings)


def read(tree: LexborHTMLParser) -> Page:
    """Takes out of the tree what is not shown."""
    if (body := tree.body) is None:
        return Page((), {})
    styles = Styles(tree)
    tree.strip_tags(_NEVER_SHOWN, recursive=True)
    for element in reversed(body.css("*")[1:]):
        # A line break that is hidden on wide screens still parts two words.
        if element.tag != "br" and (styles.is_struck(element) or styles.is_hidden(element)):
            element.remove()
    for element in body.css("span, small, strong, b, a"):
        if _is_glued(element):
            element.insert_before(" ")
        if _is_glued_to_next(element):
            element.insert_after(" ")
    headings = {text_of(each): int((each.tag or "h6")[1]) for each in body.css(HEADINGS)}
    for link in filter(_follows_a_link, body.css("a + a")):
        link.insert_before("\0")
    lines = map(str.strip, text_of(body).replace("\0", "\n").split("\n"))
    return Page(list(filter(None, lines)), headings, _targets(body, "tel:"), _targets(body, "mailto:"))


def _is_glued(element: LexborNode) -> bool:
    """A style sheet may give it a line of its own, as in "Email us<span>hello@cafe.example</span>"."""
    before = element.prev.text() if element.prev else ""
    return (before or "")[-2:].isalpha() and len(before) > 1 and element.text()[:1].isalnum()


def _is_glued_to_next(element: LexborNode) -> bool:
    """As in "<strong>12 Elm Road</strong>Leeds"."""
    after = element.next.text() if element.next else ""
    return (after or "")[:1].isupper() and element.text()[-1:].islower()


def _follows_a_link(link: LexborNode) -> bool:
    """Links side by side are cards or buttons, each with its own line: the address, then the phone."""
    before = link.prev
    return before is not None and (before.is_element_node or not (before.text_content or "").strip())


def _targets(body: LexborNode, scheme: str) -> list[str]:
    links = (link.attributes["href"] or "" for link in body.css(f"a[href^='{scheme}']"))
    return [squeezed(unquote(link.removeprefix(scheme).partition("?")[0])).lstrip("/") for link in links]
