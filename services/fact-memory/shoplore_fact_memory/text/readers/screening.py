"""Finds the tables and runs of lines in a document that are people's records, or that could be."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from shoplore_fact_memory.text import records
from shoplore_fact_memory.text.outline.nodes import FoundTable, Piece, Split
from shoplore_fact_memory.text.outline.shapes import is_fragment, squeezed

MAX_SAMPLE = 4_000
_SAMPLE_ROWS = 60
_MAX_SAMPLE_CELL = 80
# A list of people has a contact detail at least every few lines.
_MAX_LINES_APART = 4


@dataclass(frozen=True)
class Part:
    place: str
    first: Piece
    sample: str


@dataclass
class Screening:
    # The parts that are plainly records, and the indexes of their pieces.
    skipped: list[Part] = field(default_factory=list)
    left_out: set[int] = field(default_factory=set)
    # The parts that only redaction can judge, and for each of their pieces the part's index.
    suspects: list[Part] = field(default_factory=list)
    block_of: dict[int, int] = field(default_factory=dict)

    def add(self, part: Part, pieces: Sequence[int], verdict: records.Verdict) -> None:
        if verdict == "records":
            self.skipped.append(part)
            self.left_out.update(pieces)
        elif verdict == "maybe":
            self.block_of |= dict.fromkeys(pieces, len(self.suspects))
            self.suspects.append(part)


def screen_diary(pieces: Sequence[Piece], appointments: Mapping[int, bool]) -> Screening:
    """Screens a calendar's one-off events, which may be customers' appointments. Mostly with guests, they
    are.
    """
    screening = Screening()
    indexes = [index for index, piece in enumerate(pieces) if piece.number in appointments]
    if len(appointments) >= records.MIN_TABLE_LINES and indexes:
        titles = (
            pieces[index].text[: pieces[index].key_end].rpartition(": ") for index in indexes[:_SAMPLE_ROWS]
        )
        rows = "".join(f"{day}\t{title[:_MAX_SAMPLE_CELL]}\n" for title, _, day in titles)
        invited = sum(appointments.values())
        is_diary = invited >= records.MIN_LISTED_PEOPLE and 2 * invited > len(appointments)
        part = Part("", pieces[indexes[0]], f"Date\tName\n{rows}"[:MAX_SAMPLE])
        screening.add(part, indexes, "records" if is_diary else "maybe")
    return screening


def screen(found: Split) -> Screening:
    screening, pieces = Screening(), found.pieces
    by_table: dict[int | None, list[int]] = {}
    for index, piece in enumerate(pieces):
        is_row = piece.table is not None and not found.tables[piece.table].holds_facts
        by_table.setdefault(piece.table if is_row else None, []).append(index)
    for number, indexes in by_table.items():
        if number is not None:
            table = found.tables[number]
            rows = [row.cells for row in table.rows[:_SAMPLE_ROWS]]
            part = Part(table.place, pieces[indexes[0]], _table_sample(table))
            screening.add(part, indexes, records.judge_table(table.caption, table.header, rows))
    prose = by_table.get(None, [])
    for run in _runs(pieces, prose):
        first = pieces[run[0]]
        if run[0] in screening.left_out:
            continue
        sample = _text_sample([pieces[index] for index in run[:200]])
        if "@" in sample and records.has_mail_headers(sample):
            # An email's body looks like any text, so all from its headers to the next heading goes with it.
            below = (prose[at] for at in range(bisect_right(prose, run[-1]), len(prose)))
            run += takewhile(lambda index: pieces[index].place == first.place, below)  # noqa: B023
        screening.add(Part(first.place, first, sample), run, records.judge_text(sample))
    return screening


def _table_sample(table: FoundTable) -> str:
    sample = io.StringIO()
    rows = [table.header] * any(table.header) + [row.cells for row in table.rows[:_SAMPLE_ROWS]]
    width = len(table.header)
    csv.writer(sample, delimiter="\t", lineterminator="\n").writerows(
        [squeezed(cell[:_MAX_SAMPLE_CELL]) for cell in row[:width]] for row in rows
    )
    return sample.getvalue()[:MAX_SAMPLE]


def _text_sample(pieces: Sequence[Piece]) -> str:
    """Writes the pieces as their file had them, with each heading once."""
    lines, headings = [], ""
    for piece in pieces:
        if (prefix := piece.text[: piece.bare_start]) != headings:
            lines.append(headings := prefix)
        lines.append(piece.text[piece.bare_start :])
    return "\n".join(filter(None, lines))[:MAX_SAMPLE]


def _runs(pieces: Sequence[Piece], indexes: Sequence[int]) -> Iterator[list[int]]:
    """Yields each run of lines that has a phone number, an email or the like at least every few lines."""
    marked = [at for at, index in enumerate(indexes) if records.has_record_sign(_own_words(pieces[index]))]
    start = 0
    for end in range(1, len(marked) + 1):
        if end < len(marked) and _same_run(pieces, indexes[marked[end - 1] : marked[end] + 1]):
            continue
        first, last = marked[start], marked[end - 1]
        # The first person's name may stand on a line of its own.
        if first and (start == 0 or marked[start - 1] < first - 1) and end - start > 1:
            above, below = pieces[indexes[first - 1]], pieces[indexes[first]]
            is_spaced = marked[start + 1] > first + 1
            first -= is_spaced and above.place == below.place and is_fragment(_own_words(above), 4)
        # The last person may have further lines under their own heading.
        has_own_headings = pieces[indexes[marked[start]]].place != pieces[indexes[last]].place
        stop = min(len(indexes), last + _MAX_LINES_APART, marked[end] if end < len(marked) else len(indexes))
        while (
            has_own_headings
            and last + 1 < stop
            and pieces[indexes[last + 1]].place == pieces[indexes[last]].place
        ):
            last += 1
        yield list(indexes[first : last + 1])
        start = end


def _same_run(pieces: Sequence[Piece], stretch: Sequence[int]) -> bool:
    if len(stretch) > _MAX_LINES_APART + 1:
        return False
    # Each person may have their own heading, so a new one ends the run only if either is about suppliers.
    first, last = pieces[stretch[0]], pieces[stretch[-1]]
    return first.place == last.place or not any(map(records.is_about_suppliers, (first.place, last.place)))


def _own_words(piece: Piece) -> str:
    return piece.text[piece.bare_start :]
