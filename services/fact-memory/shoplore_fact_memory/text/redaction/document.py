"""What a whole file shows of its rows, which the model reads one at a time."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from .folding import LETTER, fold
from .known_names import KnownNames, sure_names
from .lexicon import ANY_NAME, COMMON_NAME, ORDINARY, Lexicon, Listed
from .redactor import Profile, Redactor
from .result import SURE, Redaction
from .signs import find_price, is_about_people, is_marked_as_person, lists_ingredients, names_a_street
from .spans import Range, Span

# A section is a price list, or a column one of things, if this many rows name nobody, and few name anybody.
_MIN_PLAIN_ROWS = 3
_MAX_SHARE_OF_PEOPLE = 1 / 3
# A column is one of people if this many of its cells are, and most are. Under "Staff", half will do.
_MIN_PEOPLE = 3
_MAX_WORDS_OF_A_NAME = 4
_NAME = re.compile(rf"{LETTER}+(?:[ '-]{LETTER}+){{0,{_MAX_WORDS_OF_A_NAME - 1}}}")
_WORD = re.compile(f"{LETTER}+")
_ITEM_START = re.compile(r"[\W\d]*")
_ITEM_END = re.compile(rf"[.:]| ?(?:\W*\d|(?:{LETTER}{{1,3}}\W+)\d)|$")
_ITEM = re.compile(rf"[\W\d]*(?P<name>{_NAME.pattern})(?=[,:]| \W*\d|$)")


class DocumentRow(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def bare_start(self) -> int:
        """Where its own words start, after its headings."""

    @property
    def section(self) -> tuple[str, ...]: ...

    @property
    def cells(self) -> Sequence[tuple[int, int, str]]:
        """Each cell's start and end in the text, and its column's header."""

    @property
    def page(self) -> str:
        """Empty unless it is from a website."""


@dataclass
class _Row:
    given: DocumentRow
    found: Redaction
    text: str = field(init=False)
    is_in_price_list: bool = False

    def __post_init__(self) -> None:
        self.text = fold(self.given.text)

    def people_in(self, start: int, end: int) -> list[Span]:
        return [s for s in self.found.spans if s.kind == "person" and start < s.end and s.start < end]

    def is_doubtful(self, span: Span) -> bool:
        return self.found.guesses.get(span, 1) < SURE and not self.is_marked(span)

    def is_marked(self, span: Span) -> bool:
        headers = (header for start, end, header in self.given.cells if start <= span.start < end)
        return any(map(is_about_people, headers)) or is_marked_as_person(self.text, span.start, span.end)

    def change(self, *, without: Iterable[Span] = (), more: Iterable[Span] = ()) -> None:
        self.found = self.found.changed(self.given.text, without=set(without), more=more)


def read_together(
    redactor: Redactor, profile: Profile, rows: Sequence[DocumentRow], found: Sequence[Redaction]
) -> list[Redaction]:
    """Corrects what was found in each row alone."""
    all_rows = [_Row(*pair) for pair in zip(rows, found, strict=True)]
    sections = defaultdict[tuple[str, ...], list[_Row]](list)
    for row in all_rows:
        sections[row.given.section].append(row)
        if row.given.page:
            _spare_small_letters(row)

    for section, its_rows in sections.items():
        if any(row.found.spans for row in its_rows):
            for row, (start, end) in _follow_columns(its_rows, redactor.lexicon):
                row.change(more=redactor.unprotected(row.text, profile, [Span(start, end, "person")]))
        if not any(map(is_about_people, section[-1:])):
            _spare_priced_items(its_rows, redactor.lexicon)
        _agree_on_headings(its_rows)

    if names := [name for row in all_rows for name in sure_names(row.text, row.found)]:
        known = KnownNames(names, redactor.lexicon)
        for row in all_rows:
            if again := list(known.find(row.text, is_priced=row.is_in_price_list)):
                row.change(more=redactor.unprotected(row.text, profile, again))
    return [row.found for row in all_rows]


def title_in_row(title: str, row: DocumentRow, found: Redaction) -> Redaction | None:
    """A section's title as it was redacted among a row's headings, if it stands there."""
    start = row.text.find(title, 0, row.bare_start)
    if start < 0:
        return None
    end = start + len(title)
    inside = [span for span in found.spans if start < span.end and span.start < end]
    return Redaction.of(
        title, [Span(max(s.start, start) - start, min(s.end, end) - start, s.kind) for s in inside]
    )


def _spare_small_letters(row: _Row) -> None:
    """A note may say "ring sarah", but a website that uses capitals at all gives its names one."""
    if not row.text.islower():
        people = row.people_in(0, len(row.text))
        words = {span: row.text[span.start : span.end] for span in people}
        small = [span for span, word in words.items() if word.islower() and word.isalpha()]
        if spared := [span for span in small if not row.is_marked(span)]:
            row.change(without=spared)


def _is_mostly_plain(plain: int, total: int) -> bool:
    return plain >= _MIN_PLAIN_ROWS and total - plain <= _MAX_SHARE_OF_PEOPLE * total


def _follow_columns(rows: Sequence[_Row], lexicon: Lexicon) -> Iterator[tuple[_Row, Range]]:
    """Spares the doubtful names in a column of things, and yields the missed ones in a column of people."""
    columns = defaultdict[str | int, list[tuple[_Row, Range]]](list)
    for row in rows:
        for place, (start, end, header) in enumerate(row.given.cells or _first_cell(row)):
            # A sentence may name someone, whatever its column.
            if _NAME.fullmatch(row.text, start, end):
                columns[header or place].append((row, (start, end)))
    for column, cells in columns.items():
        plain = [(row, cell) for row, cell in cells if not row.people_in(*cell)]
        people = len(cells) - len(plain)
        is_expected = any(map(is_about_people, (str(column), *rows[0].given.section[-1:])))
        if people >= (len(plain) if is_expected else max(_MIN_PEOPLE, len(plain) + 1)):
            yield from ((row, cell) for row, cell in plain if _could_be_name(row.text[slice(*cell)], lexicon))
        elif _is_mostly_plain(len(plain), len(cells)):
            for row, cell in cells:
                row.change(
                    without=[s for s in row.people_in(*cell) if _is_doubtful_in(row, s, cell, lexicon)]
                )


def _is_doubtful_in(row: _Row, span: Span, cell: Range, lexicon: Lexicon) -> bool:
    """A given name beside other words, as in "Marisol's cut", is more than a doubt."""
    listed = map(lexicon.exact_flags, _WORD.findall(row.text, span.start, span.end))
    return row.is_doubtful(span) and (span[:2] == cell or not any(map(_is_only_a_name, listed)))


def _first_cell(row: _Row) -> list[tuple[int, int, str]]:
    """A list's lines have one column too: "10:00 Harriet, cut", "Graham £20"."""
    item = _ITEM.match(row.text, row.given.bare_start)
    return [(*item.span("name"), "")] if item else []


def _could_be_name(cell: str, lexicon: Lexicon) -> bool:
    """True of "Hope" and "Tendai", and not of "Closed", "TBC" or "off"."""

    def could_be(word: str) -> bool:
        listed = lexicon.flags(word)
        if listed & COMMON_NAME and not listed & Listed.IN_PART:
            return not (word.islower() and listed & Listed.ENGLISH_WORD)
        return word.istitle() and not listed & (ORDINARY | Listed.BRAND)

    return all(map(could_be, _WORD.findall(cell)))


def _spare_priced_items(rows: Sequence[_Row], lexicon: Lexicon) -> None:
    prices = ((row, find_price(row.text)) for row in rows)
    priced = [(row, price) for row, price in prices if price or lists_ingredients(row.text)]
    plain = sum(not row.people_in(row.given.bare_start, len(row.text)) for row, _ in priced)
    if not _is_mostly_plain(plain, len(priced)):
        return
    for row, price in priced:
        row.is_in_price_list = True
        row.change(without=[span for span in row.found.guesses if _is_product(row, span, price, lexicon)])


def _is_product(row: _Row, span: Span, price: Range | None, lexicon: Lexicon) -> bool:
    written = row.text[span.start : span.end]
    if span.kind == "address":
        takes_price = price is not None and span.end > price[0] and span.start < price[1]
        return (takes_price or row.is_doubtful(span)) and not names_a_street(written)
    if span.kind != "person" or row.is_marked(span):
        return False
    listed = [lexicon.exact_flags(word) for word in _WORD.findall(written)]
    if row.is_doubtful(span) and not any(map(_is_only_a_name, listed)):
        return True
    if all(flags & Listed.FOOD for flags in listed) or not any(flags & ANY_NAME for flags in listed):
        return any(flags & ORDINARY for flags in listed) or _is_whole_item(row, span)
    # A lone name that is the whole item is a cake or a rose. Beside an item, it is whoever does the work.
    return len(listed) == 1 and _is_whole_item(row, span)


def _is_only_a_name(listed: int) -> bool:
    """True of "Marisol", and not of "Rose"."""
    return bool(listed & Listed.COMMON_GIVEN_NAME and not listed & (Listed.ENGLISH_WORD | Listed.FOOD))


def _is_whole_item(row: _Row, span: Span) -> bool:
    own_start = row.given.bare_start
    opens_row = span.start >= own_start and _ITEM_START.fullmatch(row.text, own_start, span.start)
    return bool(opens_row and _ITEM_END.match(row.text, span.end))


def _agree_on_headings(rows: Sequence[_Row]) -> None:
    """The same headings read the same in every row: a doubt goes by the majority."""
    under = defaultdict[str, list[_Row]](list)
    for row in rows:
        under[row.text[: row.given.bare_start]].append(row)
    for headings, alike in under.items():
        found = [(row, span) for row in alike for span in row.found.spans if span.end <= len(headings)]
        votes = Counter(span for _, span in found)
        going = {span for row, span in found if 2 * votes[span] >= len(alike) or not row.is_doubtful(span)}
        for row in alike if votes else ():
            row.change(without=votes.keys() - going, more=going)
