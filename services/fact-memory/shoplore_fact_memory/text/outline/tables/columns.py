"""Decides what each column of a table holds: a category, the name, a variant, a value, or nothing useful."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from shoplore_fact_memory.text.outline.nodes import TableRow
from shoplore_fact_memory.text.outline.shapes import price_start, starts_with_day
from shoplore_fact_memory.text.outline.vocabulary import is_a, keyword, mentions

from .headers import Kind, usual_kind

# A column is judged by this many rows, so that a long table costs little more than a short one.
_SAMPLE = 300
# A table this wide with a column of ids comes from a till or a web shop.
_MIN_EXPORT_WIDTH = 8
# A cell that means nothing to a reader: a long id or hash, a barcode, or JSON.
_TOKEN = re.compile(
    r"#?(?=.*\d)(?=.*[A-Za-z])(?:[0-9A-Za-z_+/=]{16,}|[0-9a-fA-F-]{32,})|\d{12,}|[\[{]\s*[\"{\[].*", re.S
)
_IMAGE = re.compile(r"\S+\.(?:jpe?g|png|gif|webp|svg)\b", re.IGNORECASE)
_CODE = re.compile(r"(?=.*[\d-])[A-Z\d][A-Z\d._/-]{0,15}")
_OPTION_NAME = re.compile(r"((?:option|attribute)\d*)name(\d*)")


@dataclass
class Columns:
    """Column indexes by role. The categories, the name and the variants identify a row."""

    name: int = 0
    categories: list[int] = field(default_factory=list)
    variants: list[int] = field(default_factory=list)
    values: list[int] = field(default_factory=list)
    dropped: list[int] = field(default_factory=list)
    # For a column such as "Option1 Value", the column that holds its label.
    labelled_by: dict[int, int] = field(default_factory=dict)
    # Columns in which an empty cell means "as above".
    carried: list[int] = field(default_factory=list)
    # The "Valid until" and "Status" columns of a list of facts.
    until: int | None = None
    status: int | None = None
    # The table is a list of facts: the `name` column holds finished sentences.
    holds_facts: bool = False


def assign(header: Sequence[str], rows: Sequence[TableRow], *, keep_all: bool) -> Columns:
    """Gives each column its role. `keep_all` drops no column, as a table in typed text requires."""
    columns = Columns()
    used = list(range(len(header)))
    if (fact := fact_column(header)) is not None:
        columns.name, columns.holds_facts = fact, True
        if not keep_all:
            columns.until = _find("until_columns", header, used)
            columns.status = _find("status_columns", header, used)
        used = [column for column in used if column not in (columns.until, columns.status)]
    if not keep_all:
        columns.labelled_by = _option_pairs(header)
        useless = _useless(header, rows) - {fact, *columns.labelled_by}
        used = [column for column in used if column not in columns.labelled_by.values()]
        if not useless.issuperset(used):
            columns.dropped = [column for column in used if column in useless]
            used = [column for column in used if column not in useless]
    if fact is None:
        columns.name = _name_column(header, rows, used)
        columns.carried = [columns.name, *columns.labelled_by.values()]
    others = [column for column in used if column != columns.name]
    columns.categories = _category_columns(header, rows, others, columns)
    others = [column for column in others if column not in columns.categories]
    if fact is None:
        columns.variants = _variant_columns(header, rows, others, columns)
    columns.values = [column for column in others if column not in columns.variants]
    return columns


def _find(name: str, header: Sequence[str], among: Sequence[int]) -> int | None:
    return next((column for column in among if is_a(name, header[column])), None)


def _cells(rows: Sequence[TableRow], column: int) -> list[str]:
    return [cell for row in rows if (cell := row.cells[column])]


def fact_column(header: Sequence[str]) -> int | None:
    """Finds the column of finished facts: one headed "Fact", or the only one beside "Valid until".

    In a table that has an "Item" column and no "Valid until", "Fact" is an ordinary column.
    """
    everything = range(len(header))
    fact = _find("fact_columns", header, everything)
    if fact is None:
        others = [
            column for column in everything if header[column] and not is_a("until_columns", header[column])
        ]
        return (
            others[0] if len(others) == 1 and _find("until_columns", header, everything) is not None else None
        )
    has_items = any(
        is_a("generic_columns", name) and not is_a("description_columns", name) for name in header
    )
    return None if has_items and _find("until_columns", header, everything) is None else fact


def _option_pairs(header: Sequence[str]) -> dict[int, int]:
    """Maps a web shop's "Option1 Value" column to the "Option1 Name" column before it, which labels it."""
    return {
        column + 1: column
        for column, name in enumerate(header[:-1])
        if (pair := _OPTION_NAME.fullmatch(keyword(name))) and keyword(header[column + 1]).startswith(pair[1])
    }


def _useless(header: Sequence[str], rows: Sequence[TableRow]) -> set[int]:
    """Finds the columns that are empty, or only for machines such as a till."""
    filled = [_cells(rows, column) for column in range(len(header))]
    machine = {
        column for column, cells in enumerate(filled) if _is_for_machines(header[column], cells[:_SAMPLE])
    }
    flags = {
        column
        for column, cells in enumerate(filled)
        if cells and all(is_a("flag_values", cell) for cell in set(cells[:_SAMPLE]))
    }
    settings = {column for column, name in enumerate(header) if mentions("export_columns", name)}
    is_export = (bool(machine) and len(header) >= _MIN_EXPORT_WIDTH) or len(settings & flags) >= 2
    useless = set(machine)
    for column, cells in enumerate(filled):
        name = header[column]
        is_price = mentions("price_columns", name) and column not in flags
        matters = is_price or mentions("vital_columns", name) or is_a("category_columns", name)
        is_setting = column in flags or column in settings or (cells and "://" in cells[0][:8])
        if not cells or (is_export and not matters and is_setting):
            useless.add(column)
    return useless


def _is_for_machines(name: str, cells: Sequence[str]) -> bool:
    if name.startswith("_") or is_a("machine_columns", name) or mentions("machine_words", name):
        return True
    if (is_a("index_columns", name) or name == "#") and all(
        cell == str(at) for at, cell in enumerate(cells, 1)
    ):
        return True
    opaque = sum(1 for cell in cells if _TOKEN.fullmatch(cell[:200]) or _IMAGE.match(cell[:300]))
    return 5 * opaque >= 4 * len(cells) > 0 and not mentions("contact_columns", name)


def _is_codes(name: str, cells: Sequence[str]) -> bool:
    if is_a("code_columns", name) or is_a("index_columns", name) or name == "#":
        return True
    return not name and all(_CODE.fullmatch(cell) for cell in cells)


def _repeats(rows: Sequence[TableRow], column: int) -> bool:
    """Says whether a column's values repeat as categories do: at most two different ones for three rows."""
    cells = _cells(rows, column)
    return len(rows) > 2 and 3 * len(set(cells)) <= 2 * len(rows)


def _is_chart_column(header: Sequence[str], rows: Sequence[TableRow], column: int) -> bool:
    """Says whether a column is one of many alike, such as a rota's "Monday" or a column of yes and no."""
    is_day = starts_with_day(header[column]) or (not header[0] and bool(header[column]))
    return is_day or all(is_a("flag_values", cell) for cell in _cells(rows, column))


def _name_column(header: Sequence[str], rows: Sequence[TableRow], used: Sequence[int]) -> int:
    """Finds the column "Item" or the like, or else the first that is no code, category or price."""
    sample = rows[:_SAMPLE]
    named = (
        column
        for column in used
        if (is_a("generic_columns", header[column]) and not is_a("description_columns", header[column]))
        and usual_kind(sample, column) is not Kind.AMOUNT
    )
    if (name := next(named, None)) is not None:
        return name
    # The columns of text that could hold the name. In a rota, staff's names under "Monday" do not count.
    wordy = [
        column
        for column in used
        if usual_kind(sample, column) is Kind.TEXT
        and (column == used[0] or not _is_chart_column(header, sample, column))
    ]
    for column in used:
        has_next = any(other > column for other in wordy)
        if is_a("name_columns", header[column]):
            return column
        is_group = is_a("category_columns", header[column]) and (len(used) > 2 and column + 1 in wordy)
        is_group = is_group or (
            column in wordy and column + 1 in wordy and len(used) > 2 and _repeats(rows, column)
        )
        is_amount = mentions("price_columns", header[column]) and usual_kind(sample, column) is Kind.AMOUNT
        is_remark = mentions("note_columns", header[column]) and not is_a(
            "description_columns", header[column]
        )
        if not (
            has_next
            and (is_group or is_amount or is_remark or _is_codes(header[column], _cells(sample, column)))
        ):
            return column
    return used[0]


def _category_columns(
    header: Sequence[str], rows: Sequence[TableRow], others: Sequence[int], columns: Columns
) -> list[int]:
    wordy = [column for column in others if usual_kind(rows[:_SAMPLE], column) in (Kind.TEXT, Kind.MEASURE)]
    short = [column for column in wordy if all(len(cell) <= 80 for cell in _cells(rows[:_SAMPLE], column))]
    found = [column for column in short if is_a("category_columns", header[column])] or [
        column
        for column in short
        if column < columns.name
        and not _is_codes(header[column], _cells(rows[:_SAMPLE], column))
        and not any(
            mentions(words, header[column]) for words in ("note_columns", "vital_columns", "price_columns")
        )
        and rows[0].cells[column]
    ]
    # A category that is never repeated is written only on its first row, and holds for the empty cells below.
    for column in found[:2]:
        cells = _cells(rows, column)
        if column < columns.name and len(set(cells)) == len(cells):
            columns.carried.append(column)
    return found[:2]


def _variant_columns(
    header: Sequence[str], rows: Sequence[TableRow], others: Sequence[int], columns: Columns
) -> list[int]:
    """Finds the columns that tell apart rows of one name, such as a size."""
    sample = rows[:_SAMPLE]

    def are_distinct(extra: Sequence[int]) -> bool:
        named = (*columns.categories, columns.name, *extra)
        keys = {tuple(row.cells[column] for column in named) for row in rows}
        return len(keys) == len(rows) and (bool(extra) or all(row.cells[columns.name] for row in rows))

    def has_prices(column: int) -> bool:
        cells = _cells(sample, column)
        return mentions("price_columns", header[column]) or any(price_start(cell) == 0 for cell in cells)

    variants = [
        column
        for column in others
        if (is_a("variant_columns", header[column]) and not has_prices(column))
        or (column in columns.labelled_by and not are_distinct(()))
    ]
    # If "Massage" still names two rows, a next column such as "Duration" may tell them apart. The last
    # column never does, because a row must keep a value.
    for column in [other for other in others if other not in variants][:-1][:2]:
        cells = _cells(sample, column)
        is_unnamed_amount = usual_kind(sample, column) is Kind.AMOUNT and not mentions(
            "common_columns", header[column]
        )
        if (
            are_distinct(variants)
            or has_prices(column)
            or is_unnamed_amount
            or _is_codes(header[column], cells)
            or starts_with_day(header[column])
        ):
            break
        if any(len(cell) > 40 for cell in cells):
            break
        variants.append(column)
    return variants
