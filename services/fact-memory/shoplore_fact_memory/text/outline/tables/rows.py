"""Makes a fact of each row of a table."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline import sentences
from shoplore_fact_memory.text.outline.context import MAX_LABEL, Context
from shoplore_fact_memory.text.outline.entries import NAME_UNKNOWN
from shoplore_fact_memory.text.outline.nodes import CellSpan, FoundTable, Piece, Split, TableRow
from shoplore_fact_memory.text.outline.shapes import (
    MONEY,
    has_digit,
    is_lone_price,
    is_question,
    joined,
    price_start,
    squeezed,
    word_count,
)
from shoplore_fact_memory.text.outline.vocabulary import is_a, keyword, mentions

from .columns import Columns, assign
from .grid import LOOKAHEAD
from .headers import Kind, usual_kind
from .sections import Section

# A row longer than this is spread over several facts.
_LONG_ROW = 400
# Cells longer than this, such as descriptions, then come last.
_LONG_CELL = 150
_MAX_COLUMN_NAME = 80
_TAG = re.compile(r"</?(?:p|br|div|span|strong|b|i|em|ul|ol|li|h\d|a|img|meta)\b[^<>]*+>", re.IGNORECASE)
_DASH = re.compile(r"[-–•·>]+ ")
_HEADER_UNKNOWN = _(
    "The row that was taken for this table's header holds prices. Check what each value is for."
)
_OTHER_HEADER = _("A row above it may be the header of another table. Check what each value is for.")
_ENTITY = re.compile(r"&#?\w{2,8};")


def add_section(section: Section, context: Context, result: Split, *, source: int, keep_all: bool) -> None:
    """Adds a section's facts, and its `FoundTable`, to `result`."""
    if not section.rows:
        return
    header = [squeezed(name)[:_MAX_COLUMN_NAME].rstrip(": ") for name in section.header]
    columns = assign(header, section.rows, keep_all=keep_all)
    dropped = [header[column] for column in columns.dropped if header[column]]
    caption = " ".join((*context.labels, section.caption, *section.categories[0]))
    table = len(result.tables)
    is_first = not result.tables or result.tables[-1].source != source
    result.tables.append(
        FoundTable(
            context.place or section.caption,
            caption,
            header,
            section.rows,
            dropped,
            columns.holds_facts,
            source,
        )
    )
    if section.title and not any(keyword(label) in keyword(section.title) for label in context.labels[-1:]):
        context = context.under(section.title)
    elif word_count(section.title) > word_count(" ".join(context.labels[-1:])) + 2 and is_first:
        # The title repeats the sheet's name, so it is no label. If it says more, as "Wholesale: trade
        # accounts only" does on the sheet "Wholesale", it is kept as a note.
        result.pieces.append(replace(context.piece(section.title, section.rows[0].number), is_note=True))

    contexts: dict[tuple[str, ...], Context] = {}
    # A name cell that is merged from the header down fills the header too, but is no column name.
    is_merged_down = header[columns.name] == squeezed(section.rows[0].cells[columns.name])
    name_label = "" if is_merged_down else _name_label(header[columns.name], columns, context)
    rows = _carried_down(list(_with_parents(section, columns)), columns)
    context = context.doubting(_doubt_about(header))
    figures = [
        column for column in columns.values if usual_kind(section.rows[:LOOKAHEAD], column) is Kind.AMOUNT
    ]
    doubt = ""
    for row, categories in zip(rows, section.categories, strict=True):
        doubt = _OTHER_HEADER if _reads_as_header(row, figures) else doubt
        labels = (
            *categories,
            *(_category(header[column], row.cells[column]) for column in columns.categories),
        )
        if labels not in contexts:
            contexts[labels] = context
            for label in labels:
                contexts[labels] = contexts[labels].under(squeezed(label))
            contexts[labels] = contexts[labels].labelled(name_label)
        pieces = _pieces(row, header, columns, contexts[labels].doubting(row.doubt or doubt))
        result.pieces.extend(
            replace(
                piece, table=table, cells=() if columns.holds_facts else _spans(piece, row, header, columns)
            )
            for piece in pieces
        )


def _spans(piece: Piece, row: TableRow, header: Sequence[str], columns: Columns) -> tuple[CellSpan, ...]:
    """Finds where each of the row's cells stands in the fact's text. A cell that was cut up is skipped."""
    spans, done = [], piece.prefix_end
    for column in (columns.name, *columns.variants, *columns.values):
        if value := plain_cell(row.cells[column]):
            labelled = piece.text.find(phrase := _phrase(header[column], value), done)
            start = labelled + len(phrase) - len(value) if labelled >= 0 else piece.text.find(value, done)
            if start >= 0:
                done = start + len(value)
                spans.append(CellSpan(start, done, header[column]))
    return tuple(spans)


def _name_label(name: str, columns: Columns, context: Context) -> str:
    """Returns the header of the names' column if it says something, as "Zone" does and "Item" does not."""
    is_said = any(keyword(name) in keyword(label) for label in context.labels[-1:])
    is_plain = is_a("generic_columns", name) or is_a("common_columns", name)
    return "" if columns.holds_facts or is_said or is_plain else name


def _category(name: str, cell: str) -> str:
    """Gives a category that means nothing alone its column's name: "2" under "Floor" gives "Floor 2"."""
    return f"{name} {cell}" if (cell and len(cell) < 3) or cell.isdigit() else cell


def _reads_as_header(row: TableRow, figures: Sequence[int]) -> bool:
    """Says whether a row may be another table's header: it has differing words where figures belong."""
    cells = [cell for column in figures if (cell := row.cells[column])]
    are_names = all(
        cell[0].isupper() and not has_digit(cell) and not is_a("value_words", cell) for cell in cells
    )
    return are_names and len(set(cells)) > 1


def _doubt_about(header: Sequence[str]) -> str:
    has_prices = sum(MONEY.match(name) is not None or price_start(name) == 0 for name in header[1:])
    return _HEADER_UNKNOWN if has_prices and any(header[:1]) else ""


def _with_parents(section: Section, columns: Columns) -> Iterator[TableRow]:
    """Gives an indented name its parent's: "under 10kg" or "- under 10kg" below "Spay" is
    "Spay, under 10kg".
    """
    parents: list[tuple[int, str]] = []
    category = None
    for row, categories in zip(section.rows, section.categories, strict=True):
        if categories != category:
            parents, category = [], categories
        name = row.cells[columns.name]
        if not name or columns.holds_facts or (any(row.cells[: columns.name]) and not row.indent):
            yield row
            continue
        own = name.lstrip("-–•·> ") if _DASH.match(name) else name
        indent = row.indent + (own != name)
        while parents and parents[-1][0] >= indent:
            parents.pop()
        # One space before a name is a slip of the hand.
        is_nested = parents and (indent - parents[-1][0] > 1 or own != name)
        whole = f"{parents[-1][1]}, {own}" if is_nested else own
        parents.append((indent, whole))
        yield replace(row, cells=[*row.cells[: columns.name], whole, *row.cells[columns.name + 1 :]])


def _carried_down(rows: Sequence[TableRow], columns: Columns) -> Iterator[TableRow]:
    """Fills the empty cells that mean "as above", such as the name on an item's second size."""
    above: dict[int, str] = {}
    for row in rows:
        cells = list(row.cells)
        # A row without a name is another variant of the item above, and shares its categories.
        is_variant = not any(
            cells[column] for column in (columns.name, *columns.values) if column <= columns.name
        )
        carried = (
            columns.carried + columns.categories
            if is_variant and not columns.holds_facts
            else [column for column in columns.carried if column != columns.name]
        )
        for column in carried:
            cells[column] = cells[column] or above.get(column, "")
        if not columns.holds_facts and not any(
            row.cells[column] for column in (columns.name, *columns.variants, *columns.values)
        ):
            cells = [""] * len(cells)
        else:
            above |= {column: cells[column] for column in (*columns.carried, *columns.categories)}
        # A row of nothing but prices has no size or the like to show that it is a variant, so that is a
        # guess.
        own = [cell for cell in row.cells if cell]
        is_guess = is_variant and cells[columns.name] and own and all(map(is_lone_price, own))
        yield replace(row, cells=cells, doubt=NAME_UNKNOWN if is_guess else row.doubt)


def plain_cell(cell: str) -> str:
    """Drops the markup that a web shop's export leaves in its descriptions."""
    if "<" in cell:
        cell = _TAG.sub(" ", cell)
    if _ENTITY.search(cell):
        cell = html.unescape(cell)
    return joined([line for line in map(squeezed, cell.replace("\\n", "\n").split("\n")) if line])


def _labelled(
    row: TableRow, header: Sequence[str], columns: Columns, among: Sequence[int]
) -> list[tuple[str, str]]:
    found = []
    for column in among:
        label = row.cells[columns.labelled_by[column]] if column in columns.labelled_by else header[column]
        if (value := plain_cell(row.cells[column])) and not is_a("no_values", value):
            found.append(("" if is_a("unlabelled_columns", label) else label[:_MAX_COLUMN_NAME], value))
    return found


def _phrase(label: str, value: str) -> str:
    return f"{label} {value}" if label.endswith("?") else f"{label}: {value}" if label else value


def _pieces(row: TableRow, header: Sequence[str], columns: Columns, context: Context) -> Iterator[Piece]:
    # Cells past the header's width have no label. `sections` puts a description from the row below there.
    values = _labelled(row, header, columns, columns.values) + [
        ("", cell) for cell in row.cells[len(header) :]
    ]
    if columns.holds_facts:
        yield from _whole_fact(row, columns, values, context)
        return
    name = plain_cell(row.cells[columns.name])
    # A name that is merged across columns is repeated in each, and must not be read as their values.
    if row.merged or not any(header):
        values = [(label, value) for label, value in values if value != name]
    variants = [_phrase(*pair) for pair in _labelled(row, header, columns, columns.variants)]
    key = joined([part for part in (name, *variants) if part])
    if len(key) > MAX_LABEL:
        key, values = "", [("", key), *values]
    if key and not any(header) and values and not is_question(key):
        cells = [value for _column, value in (dict.fromkeys(values) if row.merged else values)]
        key, values = key.rstrip(":") + ":", [("", ", ".join(cells))]

    whole = joined([part for part in (key, *(_phrase(*pair) for pair in values)) if part])
    if not whole:
        return
    if len(context.prefix) + len(whole) <= _LONG_ROW:
        yield context.piece(whole, row.number, name_end=len(key))
    else:
        yield from _long_row(key, values, row.number, context)


def _long_row(key: str, values: list[tuple[str, str]], number: int, context: Context) -> Iterator[Piece]:
    """Spreads a row over several facts, each of which starts with the row's key."""
    opening = joined([key, ""]) if key else ""
    room = sentences.MAX_LENGTH - len(context.prefix) - len(opening)
    if room < _LONG_CELL + _MAX_COLUMN_NAME + 2:
        context = Context(
            place=context.place, parents=context.parents, section=context.section, doubt=context.doubt
        )
        room = sentences.MAX_LENGTH - len(opening)
    parts: list[str] = []
    for label, value in sorted(
        values, key=lambda pair: (len(pair[1]) > _LONG_CELL, not mentions("price_columns", pair[0]))
    ):
        for cut in sentences.packed(value, sentences.MAX_LENGTH - room + len(label) + 2):
            phrase = _phrase(label, cut)
            if parts and len(parts[-1]) + 2 + len(phrase) <= min(room, _LONG_ROW - len(opening)):
                parts[-1] = joined([parts[-1], phrase])
            else:
                parts.append(phrase)
    for part in parts or [""]:
        yield context.piece((opening + part).strip(), number, name_end=len(key))


def _whole_fact(
    row: TableRow, columns: Columns, values: list[tuple[str, str]], context: Context
) -> Iterator[Piece]:
    """Reads a row of a list of facts. The fact is kept as written, and is never cut."""
    fact = row.cells[columns.name]
    if is_a("fact_columns", fact):
        return
    until = None if columns.until is None else (row.dates or {}).get(columns.until, row.cells[columns.until])
    status = None if columns.status is None else row.cells[columns.status]
    if fact:
        piece = context.piece(joined([fact, *(_phrase(*pair) for pair in values)]), row.number)
    else:
        piece = Piece("", number=row.number)
    yield replace(piece, until=until, status=status)
