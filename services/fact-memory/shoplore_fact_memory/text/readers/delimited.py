"""Reads CSV and TSV, as spreadsheets save them and as people type them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, dropwhile, islice

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.nodes import Table, TableRow
from shoplore_fact_memory.text.outline.notes import reads_as_note
from shoplore_fact_memory.text.outline.shapes import BULLET, has_digit, has_words, is_sentence, word_count
from shoplore_fact_memory.text.outline.tables.columns import fact_column
from shoplore_fact_memory.text.outline.tables.headers import is_column_name
from shoplore_fact_memory.text.outline.vocabulary import alternatives, is_a, keyword, mentions

from . import limits
from .contents import Skip, Unreadable
from .document import Document

_SEPARATORS = "\t;,|"
# A list of one column is read with a separator that no text has, so that "Tea, coffee" stays one fact.
_ONE_COLUMN = "\x1f"
_NOTE_COLUMNS = ("memories", "note", "notes", "notizen")
_SAMPLE_LINES = 60
_MAX_LINE_LENGTH = 100_000
# Text is a table if at least this share of its lines read as rows.
_MIN_SHARE_OF_ROWS = 0.5
_MARKDOWN = re.compile(r"#{1,6}\s|[-=*_~][-=*_~ ]{2,}+$|[|: ]*+-[-: ]*+\|[-|: ]*+$")
# The commas of "€ 7,00", of "7,00 €" and of a list of codes such as "(1,3,8)" separate no cells.
_DECIMAL_COMMA = re.compile(
    r"(?:(?<=\s)|(?<=[$€£]))\d++(?:,\d{3})*+,?\d{0,2}+(?![\d,])|\d,\d\d(?= ?€)|\(\w{1,3}(?:,\w{1,3})++\)"
)
# A comment or "sep=;" line above the header. "#,Item" and "# of guests,Price" are headers, not comments.
_COMMENT = re.compile(rf"(?:sep=.\s*$|\"?#(?![#,;\t|\"]| ?{alternatives('count_words')}\b))", re.IGNORECASE)


@dataclass(frozen=True)
class _FactHeader:
    """The header of a list of whole facts, which is read more strictly than other tables."""

    index: int
    separator: str
    names: list[str]


def read(text: str) -> Document | None:
    """Returns None for text that is not a table."""
    lines = text.split("\n")
    filled = ((index, line[:_MAX_LINE_LENGTH]) for index, line in enumerate(lines) if line.strip(" ,;\t"))
    sample = dict(islice(filled, _SAMPLE_LINES))
    if header := _find_fact_header(sample):
        return _read_facts(lines, header)
    texts = list(dropwhile(_is_comment, sample.values()))
    shares = {separator: _share_of_rows(texts, separator) for separator in _SEPARATORS}
    separator = max(shares, key=shares.__getitem__)
    return _read_table(lines, separator) if shares[separator] >= _MIN_SHARE_OF_ROWS else None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def _is_markdown(line: str) -> bool:
    text = line.strip()
    return bool(_MARKDOWN.match(text) or BULLET.match(text))


def _find_fact_header(sample: dict[int, str]) -> _FactHeader | None:
    texts = list(sample.values())
    for place, (index, line) in enumerate(islice(sample.items(), 30)):
        above, below = texts[:place], texts[place + 1 :]
        if _is_markdown(line) or is_sentence(line):
            continue
        for separator in "\t;,":
            names = [name.strip() for name in _cells(line, separator)]
            if len(names) > 1 and (column := fact_column(names)) is not None:
                # "Call, text, email" seems to have a column "text". So the lines below must have the same
                # width, unless there is a "Valid until" column too.
                is_certain = is_a("fact_columns", names[column]) and any(
                    is_a("until_columns", name) for name in names
                )
                if is_certain or _lines_up(names, separator, below):
                    return _FactHeader(index, separator, names)
        # "Notes" is a header only on the first line. Further down, it is a heading in a text.
        is_named = is_a("fact_columns", line) or (keyword(line) in _NOTE_COLUMNS and not above)
        is_at_top = len(above) <= 3 and not any(map(is_sentence, above))
        if is_named and is_at_top and line.strip(' "').isalpha() and not any(map(_is_markdown, below)):
            return _FactHeader(index, _ONE_COLUMN, ["Fact"])
    return None


def _lines_up(header: Sequence[str], separator: str, below: Sequence[str]) -> bool:
    if not below or any(word_count(name) > 4 for name in header):
        return False
    fitting = [line for line in below if len(_cells(line, separator)) == len(header)]
    # Sentences with as many commas still differ from rows: each comma has a space after it.
    prose = [line for line in fitting if is_sentence(line) and line.count(", ") == line.count(separator)]
    return 2 * (len(fitting) - len(prose)) >= len(below) or any(line.startswith('"') for line in below)


def _share_of_rows(lines: Sequence[str], separator: str) -> float:
    """Scores a separator by the share of lines that it makes into rows of one width. A header adds to it."""
    marked = [line for line in lines if _is_markdown(line) and (separator not in line or separator == "|")]
    # "|---|---|" stands below the header of a Markdown table.
    if len(marked) > len(lines) // 10 or any("|" in line and not has_words(line) for line in marked):
        return 0
    rows = list(csv.reader((line + "\n" for line in lines[:30] if len(line) < 4_000), delimiter=separator))
    rows = [row for row in rows if row] or [_cells(line, separator) for line in lines]
    wide = [row for row in rows if len(row) > 1]
    if len(wide) < 2:
        return 0
    [(width, fitting)] = Counter(map(len, wide)).most_common(1)
    has_header = any(
        sum(is_column_name(cell) for cell in row) >= 2 and not is_sentence(row[-1]) and len(row) >= width
        for row in wide[:5]
    )
    is_sentences = _is_prose(wide, separator) and 2 * sum(is_sentence(row[-1]) for row in wide) >= len(wide)
    if has_header and len(wide) >= 0.3 * len(rows) and not is_sentences:
        return _MIN_SHARE_OF_ROWS + len(wide) / len(rows)
    # A price list pasted with tabs has no header, and reads well as lines.
    if _is_prose(wide, separator) or (separator in "\t|" and width == 2 and has_digit(wide[0][1])):
        return 0
    return fitting / len(rows) if fitting > 1 else 0


def _is_prose(rows: Sequence[list[str]], separator: str) -> bool:
    """Says whether the separators are only punctuation, as in "Tea, coffee" and "€ 7,00"."""

    def is_line(row: list[str]) -> bool:
        line = separator.join(row)
        line = _DECIMAL_COMMA.sub("", line) if separator == "," else line
        return line.count(separator) == line.count(separator + " ")

    return separator in ",;" and 2 * sum(map(is_line, rows)) >= len(rows)


def _read_table(lines: Sequence[str], separator: str) -> Document:
    rows, skipped, cells_seen, header_seen = [], [], 0, False
    for number, cells, indent in _records(lines, separator, 1):
        if cells is None:
            skipped.append(_overlong(number))
        elif not header_seen and _is_comment(line := lines[number - 1]):
            remark = line.strip('"#,;\t ')
            if reads_as_note(remark) or mentions("qualifiers", remark):
                rows.append(TableRow([remark], number))
            elif not line.startswith("sep="):
                skipped.append(Skip(number, _("It is a comment above the header row.")))
        elif any(cells):
            header_seen = True
            while not cells[-1]:
                cells.pop()
            cells_seen += len(cells) - cells.count("")
            rows.append(TableRow(cells, number, indent=indent))
            limits.check_grid(len(rows), cells_seen, len(cells))
    return Document("csv", [Table(rows, is_sheet=True)], skipped)


def _read_facts(lines: Sequence[str], header: _FactHeader) -> Document:
    skipped = [
        Skip(number, _("It is above the header row."))
        for number, line in enumerate(lines[: header.index], 1)
        if is_sentence(line.rstrip(' ,;\t"'))
    ]
    width, text = len(header.names), fact_column(header.names) or 0
    conditions = [
        at
        for at, name in enumerate(header.names)
        if is_a("until_columns", name) or is_a("status_columns", name)
    ]
    rows, live = [TableRow(header.names, header.index + 1)], 0
    for number, cells, _indent in _records(lines[header.index + 1 :], header.separator, header.index + 2):
        if cells is None:
            skipped.append(_overlong(number))
        elif any(cells[width:]):
            skipped.append(
                Skip(number, _("It has more cells than the header. Put a fact that holds commas in quotes."))
            )
        elif any(cells):
            cells += [""] * (width - len(cells))
            rows.append(TableRow(cells[:width], number))
            live += cells[text] not in ("", header.names[text]) and not any(cells[at] for at in conditions)
            if live > limits.MAX_FACTS:
                raise limits.too_many_facts()
            if len(rows) > limits.MAX_ROWS + 1:
                raise limits.too_many_rows()
    return Document("csv", [Table(rows, has_header=True, is_sheet=True)], skipped)


def _overlong(number: int) -> Skip:
    return Skip(
        number, _("It is over %(limit)s characters. Split it into shorter facts.", limit=_MAX_LINE_LENGTH)
    )


def _records(lines: Sequence[str], separator: str, first: int) -> Iterator[tuple[int, list[str] | None, int]]:
    """Yields each row's number as a spreadsheet shows it, its cells (None if overlong) and its indent."""
    reader = csv.reader(
        (line + "\n" if len(line) <= _MAX_LINE_LENGTH else "\n" for line in lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    for number in count(first):
        start = reader.line_num
        if start == len(lines):
            return
        try:
            cells = next(reader)
        except csv.Error:
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise Unreadable(
                    _(
                        "A quotation mark in row %(row)s is never closed, or the file is cut off there. "
                        "Close or remove it, then send the file again.",
                        row=str(number),
                    )
                ) from None
            # The quotes were typed as punctuation, as in: "Happy hour" starts at 5.
            cells = lines[start].split(separator)
        overlong = any(len(line) > _MAX_LINE_LENGTH for line in lines[start : reader.line_num])
        opening = lines[start].removeprefix('"')
        indent = len(opening) - len(opening.lstrip(" \xa0"))
        yield number, None if overlong else [cell.strip() for cell in cells], indent
