"""A site's colours and fonts, from its theme colour and its style sheets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser
from tinycss2.color3 import RGBA, parse_color

from shoplore_common.site_archive import Part

# What these hold is their makers' choice, and not the business's.
_LIBRARY = re.compile(
    r"bootstrap|awesome|normalize|animate|swiper|slick|owl\.|jquery|lightbox|/plugins/|wp-includes"
)
_BRAND_VARIABLE = re.compile(r"--(?!bs-|wp-|tw-).*(?:primary|brand|accent|secondary|main)")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)[^()]*\)")
_BODY = re.compile(r"(?:^|,)\s*(?:html|body|:root|\*)\s*(?:,|$)")
_HEADINGS = re.compile(r"\bh[1-3]\b")
_NO_CHOICE = re.compile(
    r"(?:sans-)?serif$|monospace|cursive|inherit|initial|unset|system|^ui-|^var\(|awesome|icon|symbols",
    re.IGNORECASE,
)
_MAX_COLORS = 4
_MAX_FONTS = 3
# A colour whose red, green and blue differ by less is a grey, as any site's text and borders are.
_MIN_TINT = 0.1


class Brand:
    def __init__(self, home: LexborHTMLParser, sheets: Iterable[Part]) -> None:
        texts = [each.content.decode(errors="replace") for each in sheets if not _LIBRARY.search(each.path)]
        texts += (style.text() for style in home.css("style"))
        self._theme = [meta.attributes.get("content") or "" for meta in home.css("meta[name='theme-color']")]
        self._declared = [each for text in texts for each in _declarations(text)]
        # The first value, since later ones are for a dark theme or one part of the page.
        self._variables = {
            name: value for _, name, value in reversed(self._declared) if name.startswith("--")
        }

    def colors(self) -> list[str]:
        """The theme colour, those that the sheets call primary or the like, then the most used."""
        named = [value for _, name, value in self._declared if _BRAND_VARIABLE.match(name)]
        used = [
            value for _, name, value in self._declared if name in ("color", "background", "background-color")
        ]
        by_use = [color for color, _ in Counter(self._tinted(used)).most_common(_MAX_COLORS)]
        theme = [_hex(color) for color in _colors_in(self._theme[:1])]
        return list(dict.fromkeys([*theme, *self._tinted(named), *by_use]))[:_MAX_COLORS]

    def fonts(self) -> list[str]:
        """That of the text, that of the headings, then the most used."""
        chosen = [
            (selector, family)
            for selector, name, value in self._declared
            if name == "font-family" and (family := self._first_family(value))
        ]
        body = [family for selector, family in chosen if _BODY.search(selector)]
        headings = [family for selector, family in chosen if _HEADINGS.search(selector)]
        by_use = [family for family, _ in Counter(family for _, family in chosen).most_common(_MAX_FONTS)]
        return list(dict.fromkeys([*body[-1:], *headings[:1], *by_use]))[:_MAX_FONTS]

    def _resolved(self, value: str) -> str:
        return _VARIABLE.sub(lambda found: self._variables.get(found[1], "")[:200], value[:500])

    def _tinted(self, values: Sequence[str]) -> list[str]:
        colors = _colors_in(map(self._resolved, values))
        return [_hex(color) for color in colors if max(color[:3]) - min(color[:3]) >= _MIN_TINT]

    def _first_family(self, value: str) -> str:
        family = self._resolved(value).partition(",")[0].strip(" \"'\n")
        return "" if _NO_CHOICE.search(family) else family


def _declarations(sheet: str) -> Iterator[tuple[str, str, str]]:
    """Each selector with a property and its value. Rules under "@media" hold only for some screens."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            selector = tinycss2.serialize(rule.prelude).strip()
            for each in tinycss2.parse_blocks_contents(
                rule.content, skip_comments=True, skip_whitespace=True
            ):
                if each.type == "declaration":
                    yield selector, each.name, tinycss2.serialize(each.value).strip()


def _colors_in(values: Iterable[str]) -> Iterator[Any]:
    for value in values:
        for token in tinycss2.parse_component_value_list(value):
            if isinstance(color := parse_color(token), RGBA) and color.alpha == 1:
                yield color


def _hex(color: Any) -> str:
    return "#" + "".join(f"{round(255 * min(max(channel, 0), 1)):02x}" for channel in color[:3])
