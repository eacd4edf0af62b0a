"""Reads Markdown and plain text into an outline."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from . import lines
from .lines import Line
from .marks import with_raised
from .nodes import INFORMAL_LEVEL, Break, Gap, Heading, Node, Paragraph, Table, TableRow
from .shapes import has_words, is_fragment, is_lead_in, is_price_line, is_question, without_leaders
from .vocabulary import alternatives

ReadHtml = Callable[[str, int], list[Node]]

# Lines that Markdown would misread: "# of chairs is 24" is no heading, and "> 10 guests" no quotation.
_NOT_MARKUP = re.compile(rf"\s*+(?:# (?:{alternatives('count_words')}\b|\d++\s*+(?:[a-z]|$))|>=?\s*+[\d$€£])")
# An invisible character that is put before such a line while it is parsed, to hide its first sign.
_SHIELD = "\ue000"
_RULE = re.compile(r"[-=*_~─━═][-=*_~─━═ ]{2,}+")
_LINK_TARGET = re.compile(r"[a-z]{3,8}:\S|[/#]|\.\.?/|[\w./%-]*[a-z]\.[a-z]{2,5}(?:[/#?]|$)|[\w-]+/\S*$")
_INLINE_MARKUP = re.compile(r"[*_`<\[&\\~]")
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_BOLD = re.compile(r"\*\*(?=\S)([^*]++)\*\*")
_ALL_BOLD = re.compile(r"(?:\*\*[^*]++\*\*|__[^_]++__):?")
_ALL_ITALIC = re.compile(r"\*[^*]++\*|_[^_]++_")
_TAG = re.compile(
    r"</?(?:a|b|i|u|s|p|br|em|strong|span|div|img|font|small|big|su[bp]|mark|center|code|kbd|abbr|del|ins"
    r"|t[dhr]|li|[ou]l|h[1-6]|button|input|label|iframe|details|summary)\b|<!--",
    re.IGNORECASE,
)
_STRIKE_TAG = re.compile(r"</?(?:s|del|strike)\b", re.IGNORECASE)
# "<sup>1</sup>", and Markdown's own footnote mark "[^1]".
_SUPERSCRIPT = re.compile(r"<sup>([^<>]{1,40})</sup>|\[\^(\w{1,2})\]:?")
_STRUCK_NAME = re.compile(r"(?:~~|<(?:s|del|strike)>)[^\W\d]{3}")
_MAX_SHOWN_LINK = 80


@cache
def _parser(typed: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": not typed}).enable(["table", "strikethrough"])
    # `lines` reads lists and indentation. Inline markup is parsed later, and only where there is some.
    parser.disable(["list", "code", "lheading", "hr", "normalize"])
    parser.core.ruler.disable("inline")
    if typed:
        parser.disable(["reference", "fence"])
    # "[phone](mobile)" and "[person]: opens up" are not links.
    parser.validateLink = lambda url: _LINK_TARGET.match(url) is not None  # type: ignore[method-assign]
    return parser


def read(text: str, read_html: ReadHtml | None = None) -> list[Node]:
    """Reads a file's text, or typed text if there is no `read_html`. Typed text keeps its links and tags."""
    return _Reader(text, read_html).nodes()


class _Reader:
    def __init__(self, text: str, read_html: ReadHtml | None) -> None:
        self._source = f"{text}\n".split("\n")
        self._read_html = read_html
        self._typed = read_html is None
        self._parser = _parser(self._typed)
        self._references: dict[str, Any] = {}
        self._nodes: list[Node] = []
        self._pending: list[Line] = []

    def nodes(self) -> list[Node]:
        shielded = "\n".join(_SHIELD + line if _NOT_MARKUP.match(line) else line for line in self._source)
        tokens = self._parser.parse(shielded, self._references)
        html: list[Token] = []
        for index, token in enumerate(tokens):
            if token.type == "html_block":
                html.append(token)
                continue
            self._add_html(html)
            first = token.map[0] + 1 if token.map else 0
            if token.type == "heading_open":
                self._add_heading(tokens[index + 1].content, int(token.tag[1]), first)
            elif token.type == "paragraph_open":
                self._add_lines(tokens[index + 1].content, first)
            elif token.type == "fence":
                self._add_lines(token.content, first + 1)
            elif token.type == "table_open":
                self._add_table(tokens, index)
        self._add_html(html)
        self._flush()
        return self._nodes

    def _add(self, *nodes: Node) -> None:
        self._flush()
        self._nodes += nodes

    def _add_heading(self, markup: str, level: int, number: int) -> None:
        if has_words(text := self._plain(markup)):
            self._add(Heading(text, level, number))

    def _add_html(self, blocks: list[Token]) -> None:
        """Reads successive blocks as one, because a blank line inside a table starts a new block."""
        if blocks and self._read_html:
            first = blocks[0].map[0] + 1 if blocks[0].map else 0
            nodes = self._read_html("\n".join(block.content for block in blocks), first)
            for node in nodes:
                # Site generators also render the Markdown that follows a tag.
                if (
                    isinstance(node, Paragraph)
                    and not node.name_end
                    and ("](" in node.text or "**" in node.text)
                ):
                    node.text = self._plain(node.text) or node.text
            self._add(*nodes)
            blocks.clear()

    def _add_lines(self, content: str, first: int) -> None:
        for number, text in enumerate(content.split("\n"), first):
            if number == first and self._source[number - 1].strip() == text.strip():
                text = self._source[number - 1]  # The parser strips the first line's indentation.
            text = text.removeprefix(_SHIELD)
            if _RULE.fullmatch(text.strip()):
                self._add_rule(text.strip()[0], number)
                continue
            after_blank = number > 1 and not self._source[number - 2].strip(" \t>")
            line = lines.line_of(text, number, Gap.BLANK if after_blank else Gap.LINE)
            if line.text:
                self._pending.append(line)

    def _add_rule(self, mark: str, number: int) -> None:
        """Reads a line such as "-----" as the underline of a heading above it, or else as a break."""
        above = self._pending[-1] if self._pending else None
        if above and above.number == number - 1 and not above.bullet and has_words(above.text):
            alone = len(self._pending) == 1 or above.gap is Gap.BLANK
            if is_fragment(above.text, 10 if alone else 6) and (alone or not self._typed):
                self._pending.pop()
                self._add_heading(above.text, 1 if mark in "=═" else 2, above.number)
                return
        self._add(Break())

    def _add_table(self, tokens: Sequence[Token], start: int) -> None:
        rows: list[TableRow] = []
        struck_rows: list[TableRow] = []
        for token in _until(tokens, start, "table_close"):
            if token.type == "tr_open" and token.map:
                rows.append(TableRow([], token.map[0] + 1, strong=True))
            elif token.type == "inline":
                cell = self._plain(token.content.lstrip(_SHIELD)).replace("\n", " ")
                if not rows[-1].cells:
                    rows[-1].indent = token.content.count("&nbsp;", 0, 24) + 2 * token.content.startswith(
                        "&emsp;"
                    )
                    struck_rows += [rows[-1]] * (not cell and bool(_STRUCK_NAME.match(token.content)))
                rows[-1].cells.append(cell)
                rows[-1].strong &= not token.content or _ALL_BOLD.fullmatch(token.content) is not None
        # The parser takes every line up to the next blank one for a row, even without a "|", and drops cells
        # past the header's width. Both are undone here.
        count = next(
            (at for at, row in enumerate(rows) if "|" not in self._source[row.number - 1]), len(rows)
        )
        for row in rows[1:count]:
            if "\\|" not in (line := self._source[row.number - 1]):
                row.cells += map(self._plain, line.strip(" \t|>").split("|")[len(row.cells) :])
        self._add(Table([row for row in rows[:count] if row not in struck_rows], has_header=True))
        for row in rows[count:]:
            self._add_lines(self._source[row.number - 1], row.number)

    def _flush(self) -> None:
        for paragraph in lines.paragraphs(self._pending, typed=self._typed):
            self._nodes += self._styled(paragraph)
        self._pending = []

    def _styled(self, paragraph: Paragraph) -> Iterator[Node]:
        markup = paragraph.text
        paragraph.bold = _ALL_BOLD.fullmatch(markup) is not None
        paragraph.italic = _ALL_ITALIC.fullmatch(markup) is not None
        text = self._plain(markup)
        if self._typed:
            is_heading = paragraph.bold and not paragraph.depth and is_fragment(text)
            if is_heading and not is_lead_in(text) and not is_question(text):
                yield Heading(text, INFORMAL_LEVEL, paragraph.number)
            elif has_words(text):
                yield replace(paragraph, text=text)
            return
        if _STRUCK_NAME.match(markup) and is_price_line(text):
            return  # "~~Scone~~ £2.80" is dropped whole, or its price would pass to the item above.
        for index, part in enumerate(without_leaders(text).split("\n")):
            if part := part.strip():
                yield replace(paragraph, text=part, gap=Gap.LINE if index else paragraph.gap)

    def _plain(self, markup: str) -> str:
        """Drops inline markup. A `<br>` gives a line break."""
        if self._typed:
            return _BOLD.sub(r"\1", markup).strip()
        if not _INLINE_MARKUP.search(markup):
            return markup.strip()
        markup = _SUPERSCRIPT.sub(_raised, markup)
        tokens: list[Token] = []
        self._parser.inline.parse(_TIMES.sub(r"\\*", markup), self._parser, self._references, tokens)
        return "".join(_visible(tokens)).strip()


def _raised(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 20) : found.start()]
    return with_raised(before, found[1])[len(before) :] if found[1] else with_raised("", found[2])


def _until(tokens: Sequence[Token], start: int, kind: str) -> Iterator[Token]:
    for index in range(start, len(tokens)):
        if tokens[index].type == kind:
            return
        yield tokens[index]


def _visible(tokens: Sequence[Token]) -> Iterator[str]:
    """Yields the text that a reader would see, with a short web address after its link."""
    target, label, struck = "", "", False
    for token in tokens:
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif token.type == "link_open":
            target, label = str(token.attrs["href"]), ""
        elif token.type == "link_close":
            if target.startswith("http") and len(target) <= _MAX_SHOWN_LINK and label and label not in target:
                yield f" ({target})"
        elif token.type == "html_inline" and _STRIKE_TAG.match(token.content):
            struck = not token.content.startswith("</")
        elif token.type == "html_inline" and _TAG.match(token.content):
            yield "\n" if token.content.lower().startswith("<br") else ""
        elif token.type != "image" and not struck:
            label += token.content
            yield token.content
