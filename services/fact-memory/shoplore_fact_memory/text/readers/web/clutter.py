"""Removes the parts of a web page that say nothing about the business, and gives the reason for each.

Each leaves an empty element behind, so that the reader can list it under the heading where it stood.
"""

import re
from collections import Counter

from selectolax.lexbor import LexborNode

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.shapes import MONEY, has_words, is_price_line
from shoplore_fact_memory.text.outline.vocabulary import mentions
from shoplore_fact_memory.text.readers.styled import HIDDEN, STRUCK

from .styles import Styles

HEADINGS = "h1, h2, h3, h4, h5, h6"
# The attribute of an emptied element, which holds its reason's index in `_REASONS`.
LEFT_OUT = "data-shoplore-left-out"
NAVIGATION = _("It is a menu of links, a link or a button.")
_FORM = _("It is a form.")
_NOTICE = _("It is a notice about cookies or a newsletter.")
_REVIEW = _("It is what customers wrote.")
_REASONS = (STRUCK, HIDDEN, NAVIGATION, _FORM, _NOTICE, _REVIEW)

_NEVER_TEXT = "script, style, noscript, template, svg, iframe, object, canvas, video, audio, rt"
_ROLES = {"navigation", "search", "menubar", "tablist"}
_CLUTTER = {
    NAVIGATION: re.compile(
        r"\b(?:nav|navbar|navigation|mainnav|topnav|breadcrumbs?|pagination|(?:main|mobile|primary|top) menu|"
        r"skip|sr only|screen reader|visually hidden|share|sharing|social|back to top|(?:pre)?loader|"
        r"material (?:icons|symbols))\b"
    ),
    _NOTICE: re.compile(r"\b(?:newsletter|subscribe|consent|gdpr|cookiebot|onetrust|cmplz)\b"),
    _REVIEW: re.compile(r"\b(?:comments|testimonials?|testimonios?|reviews?|avis|bewertungen|depoimentos)\b"),
    # Classes such as "has-nav" say what state an element is in, not what it is.
}
_STATE = re.compile(r"(?:has|with|no|is|show)[-_]")
_PANEL = re.compile(
    r"\btab|accordion|answer|panel|collaps|faq|toggle|content|section|modal|popup|dialog|slide|menu"
)
_WORD_BREAK = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z])")
# A form with more text than this is wrapped around the page's content.
_MAX_FORM = 400


def remove_clutter(body: LexborNode, styles: Styles) -> None:
    mentioned = Counter(re.findall(r"[\w-]+", body.html or ""))
    for element in reversed(body.css(_NEVER_TEXT)):
        element.decompose()
    for element in body.css(f"[{LEFT_OUT}]"):
        del element.attrs[LEFT_OUT]
    length = _text_length(body)
    pending = list(body.iter())
    while pending:
        element = pending.pop()
        if not element.is_element_node:
            continue
        reason = STRUCK if styles.is_struck(element) else _why_clutter(element)
        # A wrapper around the whole page may have any class, such as "nav-open".
        if reason and element.tag != "nav" and reason != STRUCK and _holds_content(element, length):
            reason = ""
        if styles.is_hidden(element) and not reason and not _is_revealed(element, mentioned):
            reason = HIDDEN
        if reason:
            _empty(element, reason)
        else:
            pending += element.iter()
    for element in body.css(f"[{LEFT_OUT}='{_REASONS.index(STRUCK)}'][data-had-name]"):
        _empty_nameless(element)


def why_emptied(element: LexborNode) -> str:
    """Returns the reason for which `remove_clutter` emptied an element, or "" if it did not."""
    index = element.attributes.get(LEFT_OUT)
    return _REASONS[int(index)] if index else ""


def _empty(element: LexborNode, reason: str) -> None:
    text = element.text(strip=True)
    for child in list(element.iter(include_text=True)):
        child.remove()
    if has_words(text):
        element.attrs[LEFT_OUT] = str(_REASONS.index(reason))
    if re.search(r"[^\W\d]{3}", text) and not MONEY.search(text):
        element.attrs["data-had-name"] = ""


def _empty_nameless(struck: LexborNode) -> None:
    """Empties the rest of a line whose name is struck out, or its price would pass to the item above."""
    line = struck.parent
    while line is not None and not has_words(line.text()):
        line = line.parent
    first = None if line is None or line.tag != "tr" else line.css_first("td, th")
    if line is not None and (
        is_price_line(line.text(strip=True)) or (first is not None and not has_words(first.text()))
    ):
        _empty(line, STRUCK)


def names_of(element: LexborNode) -> str:
    """Returns the words of an element's classes and id: class="menu-item isNew" gives "menu item
    | is new".
    """
    attributes = element.attributes
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".split()
    return " | ".join(_WORD_BREAK.sub(" ", name).lower() for name in names if not _STATE.match(name))


def opens_panel(element: LexborNode) -> bool:
    """Says whether a button is the title of an accordion's panel."""
    if "aria-expanded" in element.attributes and element.text(strip=True):
        return not re.search(r"nav|menu|burger|search|cart", names_of(element))
    return bool(re.search(r"accordion|faq|collaps|question", names_of(element))) or "?" in element.text()


def _text_length(element: LexborNode) -> int:
    return len(element.text(strip=True))


def _holds_content(element: LexborNode, page_length: int) -> bool:
    is_most = 2 * _text_length(element) > page_length and element.css_first(f"{HEADINGS}, table") is not None
    return is_most or element.css_first("main") is not None


def _why_clutter(element: LexborNode) -> str:
    tag, names = element.tag, names_of(element)
    if tag == "nav" or element.attributes.get("role") in _ROLES:
        return NAVIGATION
    if tag == "blockquote" and element.css_first("cite, footer") is not None:
        return _REVIEW
    if tag == "button":
        is_title = opens_panel(element) or _is_inside(element, ("h2", "h3", "h4", "h5", "dt"))
        return "" if is_title or MONEY.search(element.text()) else NAVIGATION
    if tag in ("select", "textarea") or (tag == "form" and _text_length(element) < _MAX_FORM):
        is_filled_in = MONEY.search(element.text()) or element.css_first("input[checked]") is not None
        return "" if is_filled_in else _FORM
    if "cookie" in names:
        # A bakery's page has a section named "cookies" too.
        text = element.text(separator=" ").strip()
        is_notice = re.search(r"cookies? ?(?:banner|notice|bar|law|policy|popup|message)|^cookie$", names)
        says_so = any(mentions("consent_words", text[at:]) for at in range(0, min(len(text), 600), 80))
        return _NOTICE if (is_notice or says_so) and not MONEY.search(text) else ""
    reason = next((reason for reason, pattern in _CLUTTER.items() if pattern.search(names)), "")
    # The class "sharing" or "social" is no navigation if it holds prices, as "Sharing platters" does.
    return "" if reason == NAVIGATION and MONEY.search(element.text()) else reason


def _is_revealed(element: LexborNode, mentioned: Counter[str]) -> bool:
    """Says whether a script shows a hidden element on a click, as it does a tab, an answer or a pop-up."""
    attributes = element.attributes
    is_panel = (
        _PANEL.search(f"{names_of(element)} {attributes.get('role')}") or "aria-labelledby" in attributes
    )
    is_target = mentioned[attributes.get("id") or ""] > 1 and element.css_first("p, li, td") is not None
    return bool(is_panel or is_target or element.tag in ("dd", "dialog") or element.css_first(HEADINGS))


def _is_inside(element: LexborNode, tags: tuple[str, ...]) -> bool:
    parent = element.parent
    while parent is not None and parent.tag not in tags:
        parent = parent.parent
    return parent is not None
