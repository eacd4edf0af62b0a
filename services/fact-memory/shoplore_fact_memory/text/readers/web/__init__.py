"""Reads a saved web page, or the HTML inside a Markdown file, with selectolax. Nothing is fetched or run.

The steps, in order:

1. `styles` works out from the page's CSS which text is hidden, struck out or raised.
2. `clutter` empties that hidden and struck text, and navigation, forms, notices and reviews.
3. `_Reader` walks what is left into an outline. It asks `elements` what each element is.

A *card* is one of several boxes that look alike, such as a product's tile. Its lines become one entry. An
element's *look* is its tag and first class, and its *twin* is a neighbour with the same look.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from shoplore_common import places
from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.entries import card
from shoplore_fact_memory.text.outline.headings import with_informal_headings
from shoplore_fact_memory.text.outline.lines import with_typed_bullets
from shoplore_fact_memory.text.outline.nodes import (
    OUTERMOST,
    Break,
    Gap,
    Heading,
    Node,
    Paragraph,
    Table,
    text_nodes,
    texts_of,
)
from shoplore_fact_memory.text.outline.shapes import (
    MONEY,
    has_digit,
    has_words,
    is_fragment,
    is_lone_price,
    is_question,
    is_sentence,
    squeezed,
    without_leaders,
    word_count,
)
from shoplore_fact_memory.text.outline.vocabulary import mentions
from shoplore_fact_memory.text.readers import chats
from shoplore_fact_memory.text.readers.contents import Skip, Unreadable
from shoplore_fact_memory.text.readers.document import Document

from .clutter import HEADINGS, LEFT_OUT, NAVIGATION, remove_clutter, why_emptied
from .elements import (
    INLINE,
    TERM_LEVEL,
    data_table,
    grid_rows,
    has_twin,
    heading_level,
    is_footer,
    is_layout,
    is_set_apart,
    look_of,
    stands_apart,
    text_of,
)
from .styles import Styles

# A heading inside one of these governs nothing outside it.
_SCOPES = frozenset(("section", "article", "details", "dl", "li", "aside", "td"))
_AFTER_QUESTION = re.compile(r"(?<=\?)[\W_]{1,4}$")
_MAX_DEPTH = 150
# A page with a script and fewer characters than this probably gets its text from the script.
_MIN_PAGE_TEXT = 200
_FILLED_BY_SCRIPT = _(
    "This page has little text of its own. If your browser shows more, print the page as a PDF and send that."
)
# The most lines that one item's box has.
_MAX_CARD = 14


def read(markup: str | bytes) -> Document:
    """Bytes are decoded as the page declares."""
    page = LexborHTMLParser(markup, encoding=True)
    if len(page.css(".message .from_name, .chatlog__message")) > 1:
        raise Unreadable(chats.ADVICE, "looks_like_records")
    skipped: list[Skip] = []
    has_script = page.css_first("script") is not None
    outline = _outline(page, skipped)
    length = sum(len(text) for line in text_nodes(outline) for text in texts_of(line))
    warnings: list[str] = [_FILLED_BY_SCRIPT] if has_script and length < _MIN_PAGE_TEXT else []
    return Document("html", with_informal_headings(outline), skipped, warnings)


def fragment(markup: str, line: int, skipped: list[Skip]) -> list[Node]:
    """Reads HTML that starts on a line of a Markdown file, and adds what it leaves out to `skipped`."""
    left_out: list[Skip] = []
    nodes = _outline(LexborHTMLParser(markup), left_out)
    skipped += (Skip(line, skip.reason, place_detail=places.numbered("line", line)) for skip in left_out)
    for numbered in text_nodes(nodes):
        numbered.number = line
    # In "<details>…Markdown…</details>", each tag is read by itself. The closing one ends the summary's
    # section.
    return [*nodes, Break(TERM_LEVEL)] if markup.rstrip().lower().endswith("</details>") else nodes


def _outline(page: LexborHTMLParser, skipped: list[Skip]) -> list[Node]:
    if page.body is None:
        return []
    styles = Styles(page)
    remove_clutter(page.body, styles)
    styles.write_as_text(page.body)
    return _Reader(page.body, skipped).nodes()


@dataclass(frozen=True, slots=True)
class _Style:
    bold: bool = False
    italic: bool = False
    link: bool = False
    depth: int = 0
    in_content: bool = False


class _Reader:
    def __init__(self, body: LexborNode, skipped: list[Skip]) -> None:
        self._body = body
        self._skipped = skipped
        self._heading = ""
        self._looks = Counter(map(look_of, body.css("div, li, article, a, p, section")))
        self._nodes: list[Node] = []
        self._line: list[tuple[str, _Style]] = []
        self._count = 0
        self._gap = Gap.PARAGRAPH
        self._bullet = False
        # For each paragraph that is only a link, such as "Book now": its number, and the heading above it.
        self._links: dict[int, str] = {}

    def nodes(self) -> list[Node]:
        self._read_children(self._body, _Style(), 0)
        self._end_line()
        kept: list[Node] = []
        for is_link, run in groupby(self._nodes, self._is_link):
            nodes = list(run)
            if not is_link:
                kept += nodes
            elif len(nodes) == 1 and isinstance(link := nodes[0], Paragraph) and _says_something(link.text):
                kept.append(link)
                del self._links[link.number]
            elif len(nodes) > 1 and kept and isinstance(kept[-1], Heading) and kept[-1].level > 2:
                kept.pop()  # The title of a list of links, such as "Follow us".
        first_links = {heading: number for number, heading in reversed(self._links.items())}
        self._skipped += (
            Skip(at, NAVIGATION, heading, places.numbered("paragraph", at))
            for heading, at in first_links.items()
        )
        return kept

    def _skip(self, reason: str) -> None:
        self._skipped.append(
            Skip(self._count + 1, reason, self._heading, places.numbered("paragraph", self._count + 1))
        )

    def _skip_within(self, element: LexborNode) -> None:
        for emptied in element.css(f"[{LEFT_OUT}]"):
            self._skip(why_emptied(emptied))

    def _is_link(self, node: Node) -> bool:
        return isinstance(node, Paragraph) and node.number in self._links and not node.name_end

    def _read_children(self, element: LexborNode, style: _Style, nesting: int) -> None:
        if nesting > _MAX_DEPTH:
            self._line.append((element.text(separator=" "), style))
            return
        previous = None
        for child in element.iter(include_text=True):
            if child.is_text_node:
                self._line.append((child.text_content or "", style))
            elif child.is_element_node:
                # Neighbouring spans, such as a name and its price, often have no space but what CSS gives
                # them.
                if previous is not None and previous.is_element_node and is_set_apart(previous, child):
                    self._line.append((" ", style))
                self._read(child, style, nesting + 1)
            previous = child

    def _read(self, element: LexborNode, style: _Style, nesting: int) -> None:
        tag = element.tag or ""
        if reason := why_emptied(element):
            self._skip(reason)
        elif tag == "br":
            self._end_line(Gap.LINE if self._line else Gap.BLANK)
        elif tag == "img":
            return
        elif tag in INLINE and element.css_first(f"div, p, {HEADINGS}") is None:
            self._read_children(element, _styled(style, element), nesting)
        else:
            self._end_line()
            # What a page's footer or a pop-up says is under none of the headings before it.
            outside = [Break(OUTERMOST if is_footer(element) else 2)] if stands_apart(element) else []
            self._nodes += outside
            start = len(self._nodes)
            self._read_block(element, _styled(style, element), nesting)
            self._end_line()
            self._close(element, start)
            self._nodes += outside

    def _read_block(self, element: LexborNode, style: _Style, nesting: int) -> None:
        tag = element.tag or ""
        if (level := heading_level(element)) is not None:
            if has_words(text := _AFTER_QUESTION.sub("", text_of(element).replace("\n", " "))):
                self._count += 1
                self._nodes.append(Heading(text, level, self._count))
                self._heading = text
            self._skip_within(element)
        elif tag == "table" and not is_layout(element):
            self._add_table(element)
            self._skip_within(element)
        elif tag == "pre":
            for line in element.text().split("\n"):
                self._line.append((line, style))
                self._end_line(Gap.LINE)
        elif tag == "div" and (rows := grid_rows(element)):
            self._nodes.append(Table(rows))
            self._skip_within(element)
        else:
            self._bullet = self._bullet or tag == "li"
            self._read_children(element, style, nesting)
            self._end_line()
            self._bullet = self._bullet and tag != "li"

    def _close(self, element: LexborNode, start: int) -> None:
        """Finishes an element whose nodes begin at `start`: joins a card's lines, or ends its heading's
        section.
        """
        if not len(self._nodes) - start > 1:
            return
        first = self._nodes[start]
        if len(self._nodes) - start <= _MAX_CARD and self._looks[look_of(element)] > 1:
            lines = [first, *(node for node in self._nodes[start + 1 :] if not self._is_link(node))]
            if joined := card(
                [node for node in lines if not isinstance(node, Break)], is_row=has_twin(element)
            ):
                self._nodes[start:] = [joined]
                return
        if is_twin := has_twin(element):
            first = self._move_heading_first(start)
        if isinstance(first, Heading) and (
            (is_twin and first.level > 2) or first.level == TERM_LEVEL or element.tag in _SCOPES
        ):
            self._nodes.append(Break(first.level))

    def _move_heading_first(self, start: int) -> Node:
        """Moves a box's heading above any price, date or badge that comes before it, so that it heads those
        too.
        """
        box = self._nodes[start : start + _MAX_CARD]
        ranked = sorted((node.level, at) for at, node in enumerate(box) if isinstance(node, Heading))
        if ranked and (len(ranked) == 1 or ranked[0][0] < ranked[1][0]) and 0 < (at := ranked[0][1]) <= 3:
            above = box[:at]
            if all(isinstance(node, Heading | Paragraph) and is_fragment(node.text, 8) for node in above):
                lines = [
                    Paragraph(node.text, node.number) if isinstance(node, Heading) else node for node in above
                ]
                self._nodes[start : start + at + 1] = [box[at], *lines]
        return self._nodes[start]

    def _end_line(self, next_gap: Gap = Gap.PARAGRAPH) -> None:
        parts, self._line = self._line, []
        text = _line_text([part for part, _style in parts])
        styles = [style for part, style in parts if has_words(part)]
        if styles and _is_copyright(text):
            self._skip(_("It is a line about the page itself."))
            styles = []
        if not styles:
            self._gap = Gap.BLANK if next_gap is not Gap.PARAGRAPH else Gap.PARAGRAPH
            return
        self._count += 1
        depth = styles[0].depth
        paragraph = Paragraph(
            _AFTER_QUESTION.sub("", text),
            self._count,
            depth=max(depth, 1) if self._bullet else depth + (depth > 0),
            bullet=self._bullet,
            gap=self._gap,
            bold=all(style.bold for style in styles),
            italic=all(style.italic for style in styles),
        )
        is_link = (
            all(style.link for style in styles) and is_fragment(text, 5 * len(styles)) and not has_digit(text)
        )
        if is_link and not is_question(paragraph.text) and not (self._bullet and styles[0].in_content):
            self._links[self._count] = self._heading
        if (paragraph := with_typed_bullets(paragraph)).text:
            self._nodes.append(paragraph)
        self._gap, self._bullet = next_gap, False

    def _add_table(self, element: LexborNode) -> None:
        table = data_table(element)
        caption = element.css_first("caption")
        if caption is not None and has_words(title := squeezed(caption.text())):
            self._nodes += [Heading(title, TERM_LEVEL, self._count), table, Break(TERM_LEVEL)]
        else:
            self._nodes.append(table)


def _line_text(parts: list[str]) -> str:
    """Joins a line's parts. A price in an element of its own is set apart from the name before it."""
    while parts and not parts[-1].strip():
        parts.pop()
    name, last = squeezed("".join(parts[:-1])), squeezed("".join(parts[-1:]))
    is_glued = len(parts) > 1 and not parts[-2][-1:].isspace() and not parts[-1][:1].isspace()
    ends_in_word = name[-1:].isalpha() or name[-1:] == ")"
    if is_lone_price(last) and ends_in_word and (is_glued or parts[-2] == " ") and is_fragment(name, 10):
        return f"{name}\t{last}"
    return without_leaders(squeezed("".join(parts))).strip()


def _says_something(link: str) -> bool:
    """Tells a link such as "Dogs welcome" from one such as "Book now" or "Gallery"."""
    return word_count(link) > 1 and is_fragment(link, 5) and not mentions("action_words", link)


def _is_copyright(text: str) -> bool:
    """Finds "© 2027 Corner Cafe" and "Site by Example", unless the line has an address or a price too."""
    if len(text) > 200 or re.search(r"@|\d{3}\D?\d{3}|\d{5}", text) or MONEY.search(text):
        return False
    is_credit = mentions("copyright_words", text[-110:]) and (
        not is_sentence(text) or has_digit(text) or word_count(text) < 5
    )
    return "©" in text or text.lower().startswith("copyright") or is_credit


def _styled(style: _Style, element: LexborNode) -> _Style:
    tag = element.tag
    if tag in ("b", "strong", "u"):
        return replace(style, bold=True)
    if tag in ("i", "em", "small"):
        return replace(style, italic=True)
    if tag == "a":
        target = element.attributes.get("href")
        return replace(style, link=target is not None and not target.startswith(("mailto:", "tel:")))
    if tag in ("ul", "ol"):
        return replace(style, depth=style.depth + 1)
    return replace(style, in_content=True) if tag in ("main", "article") else style
