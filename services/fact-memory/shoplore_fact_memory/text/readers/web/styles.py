"""What a page's own styles do to its text: hide it, strike it out, raise it, or draw it as a tick."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from shoplore_fact_memory.text.outline.marks import with_raised

_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
# A rule inside "@media" holds only for some screens.
_CONDITIONAL = re.compile(r"@[\w-]++[^{};]*+\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}")
_RULE = re.compile(r"([^{}]++)\{([^{}]*+)\}")
_STRIKES = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_HIDES = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?:px)?\s*(?:;|$)", re.IGNORECASE
)
_SHOWS = re.compile(r"display\s*+:\s*+(?!none)|visibility\s*:\s*visible", re.IGNORECASE)
_RAISES = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_NAME = re.compile(r"[.#][\w-]+")
# A saved page comes without its style sheets, but these class names say what they do.
_STRUCK_CLASS = re.compile(
    r"line-through|\bstrike|\bstruck|crossed|tachad|durchgestrichen|barre\b"
    r"|\b(?:old|was|original|compare(?:-at)?)[-_]*price|price[-_]*(?:old|was|original|compare)",
    re.IGNORECASE,
)
_HIDDEN_CLASSES = {"hidden", "d-none", "hide", "invisible"}
# "hidden md:block" and "d-none d-lg-flex" show the element on a wide screen.
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_TICK_ICON = re.compile(
    r"\b(?:fa|bi|bx|icon|lni|ti|ri|glyphicon)-(?:(check|ok|tick)|times|xmark|x|close|cross|remove)\b"
)
_MAX_RULES = 300


class Styles:
    def __init__(self, page: LexborHTMLParser) -> None:
        sheet = _COMMENT.sub("", " ".join(style.text() for style in page.css("style")))
        shown = {
            name
            for selector, body in _RULE.findall(sheet)
            if _SHOWS.search(body)
            for name in _NAME.findall(selector)
        }
        rules = _RULE.findall(_CONDITIONAL.sub("", sheet))
        hiding = [
            (selector, body)
            for selector, body in rules
            if ":" not in selector and shown.isdisjoint(_NAME.findall(selector))
        ]
        self._struck = _matching(page, rules, _STRIKES)
        self._raised = _matching(page, rules, _RAISES)
        self._hidden = _matching(page, hiding, _HIDES)

    def is_struck(self, element: LexborNode) -> bool:
        attributes = element.attributes
        return (
            element.tag in ("del", "s", "strike")
            or element.mem_id in self._struck
            or bool(
                _STRIKES.search(attributes.get("style") or "")
                or _STRUCK_CLASS.search(attributes.get("class") or "")
            )
        )

    def is_hidden(self, element: LexborNode) -> bool:
        attributes = element.attributes
        classes = attributes.get("class") or ""
        if not _HIDDEN_CLASSES.isdisjoint(classes.split()):
            return not _SHOWN_WHEN_WIDE.search(classes)
        return (
            "hidden" in attributes
            or element.mem_id in self._hidden
            or bool(_HIDES.search(attributes.get("style") or ""))
        )

    def write_as_text(self, body: LexborNode) -> None:
        """Replaces raised text, tick boxes and icons of ticks with the characters that stand for them."""
        for element in body.css("input, i, span, sup, small, a"):
            if (text := self._as_text(element)) is not None:
                element.insert_before(text)
                element.attrs["data-shoplore-read"] = ""
        for element in reversed(body.css("[data-shoplore-read]")):
            element.decompose()

    def _as_text(self, element: LexborNode) -> str | None:
        attributes = element.attributes
        if element.tag == "input":
            # A hidden box, or one that opens a menu or an accordion, is not an option. Nor is an enabled
            # radio button: the visitor is to choose, and its default says nothing about the business.
            is_box = attributes.get("type") == "checkbox" or (
                attributes.get("type") == "radio" and "disabled" in attributes
            )
            is_option = is_box and not (
                self.is_hidden(element) or re.search(r"toggle|tab|menu|nav|acc|faq", str(attributes))
            )
            return (" ☒ " if "checked" in attributes else " ☐ ") if is_option else None
        if (
            element.tag == "sup"
            or element.mem_id in self._raised
            or _RAISES.search(attributes.get("style") or "")
        ):
            before = _text_before(element)
            return with_raised(before, element.text())[len(before) :]
        icon = _TICK_ICON.search(attributes.get("class") or "")
        return (" ✓ " if icon[1] else " ✗ ") if icon and not element.text(strip=True) else None


def _text_before(element: LexborNode) -> str:
    node: LexborNode | None = element
    while node is not None and node.prev is None and node.tag not in ("p", "td", "li", "div"):
        node = node.parent
    before = None if node is None or node.tag in ("p", "td", "li", "div") else node.prev
    return "" if before is None else (before.text() or "")[-20:]


def _matching(page: LexborHTMLParser, rules: list[tuple[str, str]], effect: re.Pattern[str]) -> set[int]:
    found: set[int] = set()
    for selector in [selector for selector, body in rules if effect.search(body)][:_MAX_RULES]:
        with suppress(SelectolaxError):
            found.update(element.mem_id for element in page.css(selector.strip()))
    return found
