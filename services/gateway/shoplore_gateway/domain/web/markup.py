"""The little that fetching must know of a page: its links, and whether it says anything.

A page is a stranger's text, and building its tree can take quadratic time. So that is left to fact-memory's
child process, and this only scans its tags, once.
"""

import re
from dataclasses import dataclass, field
from html import unescape

from shoplore_common.site_archive import Problem

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<raw>script|style|noscript|template|svg|title)\b[^<>]*+(?<!/)>(?P<inside>.*?)(?:</(?P=raw)\s*>|\Z)"
    r"|<(?P<tag>[/!?]?[a-z][a-z0-9]*+)(?P<attributes>[^<>]*+)>"
    r"|(?P<text>[^<]++)",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_LINK_ATTRIBUTES = {
    "a": "href",
    "area": "href",
    "frame": "src",
    "iframe": "src",
    "embed": "src",
    "object": "data",
}
_REFRESH_TARGET = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_SITEMAP_ENTRY = re.compile(r"<loc>\s*+(?:<!\[CDATA\[)?([^<>\]\s]++)")
_SIGN_IN_TITLE = re.compile(
    r"\b(?:sign[ -]?in|log[ -]?in|anmeld(?:en|ung)|connexion|iniciar sesi[oó]n|accedi|inloggen)\b",
    re.IGNORECASE,
)
_MAX_LINKS = 2_000
_MAX_LABEL = 100
# In characters. "Loading…" is less than the first. A shop's page with a sign-in box has more than the second.
_MIN_TEXT = 30
_MAX_SIGN_IN_TEXT = 500


@dataclass
class Link:
    target: str
    label: str = ""


@dataclass
class Scan:
    title: str = ""
    base: str = ""
    links: list[Link] = field(default_factory=list)
    stylesheets: list[str] = field(default_factory=list)
    text_length: int = 0
    has_script: bool = False
    asks_password: bool = False

    @property
    def problem(self) -> Problem | None:
        if self.text_length < _MAX_SIGN_IN_TEXT and (self.asks_password or _SIGN_IN_TITLE.search(self.title)):
            return "sign_in"
        return "needs_script" if self.has_script and self.text_length < _MIN_TEXT else None


def scan(content: bytes) -> Scan:
    found, open_link = Scan(), None
    for token in _TOKEN.finditer(content.decode(errors="replace")):
        if text := (token["text"] or "").strip():
            found.text_length += len(text)
            if open_link and len(open_link.label) < _MAX_LABEL:
                open_link.label += f" {unescape(text[:_MAX_LABEL])}"
        elif raw := (token["raw"] or "").lower():
            found.has_script |= raw == "script"
            found.title = found.title or (token["inside"][:_MAX_LABEL] if raw == "title" else "")
        elif (tag := (token["tag"] or "").lower()) == "/a":
            open_link = None
        elif tag in _LINK_ATTRIBUTES or tag in ("base", "link", "meta", "input"):
            link = _note_tag(found, tag, token["attributes"])
            open_link = link if tag == "a" else open_link
    return found


def sitemap_entries(content: bytes) -> list[str]:
    return [
        unescape(entry) for entry in _SITEMAP_ENTRY.findall(content.decode(errors="replace"))[:_MAX_LINKS]
    ]


def _note_tag(found: Scan, tag: str, written: str) -> Link | None:
    attributes = {name.lower(): unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(written)}
    target = attributes.get(_LINK_ATTRIBUTES.get(tag, ""), "")
    if tag == "base":
        found.base = found.base or attributes.get("href", "")
    elif tag == "link" and "stylesheet" in attributes.get("rel", "").lower():
        found.stylesheets.append(attributes.get("href", ""))
    elif tag == "input":
        found.asks_password |= attributes.get("type", "").lower() == "password"
    elif tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh":
        target = "".join(_REFRESH_TARGET.findall(attributes.get("content", ""))[:1])
    if not target or len(found.links) == _MAX_LINKS:
        return None
    found.links.append(Link(target))
    return found.links[-1]
