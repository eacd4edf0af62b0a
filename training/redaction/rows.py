"""Labelled text: the corpus's markup, and the public sets with their held-out part."""

import html
import json
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple

# A row as the public sets store it: {"text", "spans": [{"start", "end", "label"}]}.
Record = dict[str, Any]

CORPUS = Path(__file__).with_name("corpus")
WORD_LISTS = Path(__file__).parent / "values" / "words"
ANY_LANGUAGE = "any_language"  # The folder of frames that have no words of their own.
_MARKUP = re.compile(r"\[\[(\w+)(?:\|(.*?))?\]\](?!\])")
_UNIT = re.compile(r"[\s>?]*(?:#|(?:apt|apartment|suite|ste|unit|flat|floor|box)\b)", re.I)


class Part(NamedTuple):
    """A stretch of a row. Plain text has the label "", and a slot to fill has the text ""."""

    label: str
    text: str


Row = list[Part]


def parse_markup(line: str) -> Row:
    r"""Reads `[[label|value]]` as a labelled value, `[[slot]]` as a slot, and `\n` as a line break."""
    pieces = _MARKUP.split(line.replace(r"\n", "\n"))
    row = [Part("", pieces[0])]
    for label, value, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        row += [Part(label, value or ""), Part("", after)]
    return row


def read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def word_lists(file_name: str) -> dict[str, list[str]]:
    """Reads a file of values/words/. Each line is "list: one|two|three", and lines of one list add up."""
    lists: dict[str, list[str]] = {}
    for line in read_lines(WORD_LISTS / f"{file_name}.txt"):
        name, _, words = line.partition(": ")
        lists.setdefault(name, []).extend(words.split("|"))
    return lists


def read_records(path: Path) -> list[Record]:
    return [json.loads(line) for line in read_lines(path)]


def read_corpus(language: str, *, frames: bool) -> list[Row]:
    """Reads one language's notes, or its frames: the files whose lines are mostly slots."""
    paths = sorted((CORPUS / language).glob("*.txt"))
    chosen = [path for path in paths if path.name.startswith("frames") == frames]
    return [parse_markup(line) for path in chosen for line in read_lines(path)]


def is_held_out(record: Record) -> bool:
    """Whether a public row is one of the two in ten that are kept for measuring.

    Generated rows go by template, so that no wording is on both sides. Others go by their letters alone, so
    that another spacing of the same sentence falls on the same side.
    """
    letters = re.sub("[^a-z]", "", html.unescape(record["text"]).lower())
    key = str(record.get("template", letters or record["text"]))
    return zlib.crc32(key.encode()) % 10 < 2


def to_row(record: Record) -> Row:
    row: Row = []
    text, position = record["text"], 0
    for span in sorted(record["spans"], key=lambda span: span["start"]):
        start, end = span["start"], span["end"]
        if start >= position:
            row += [Part("", text[position:start]), Part(span["label"], text[start:end])]
            position = end
    return [*row, Part("", text[position:])]


def street_length(address: str) -> int:
    """How much of an address is its street, number and unit. The town and what follows it may stay."""
    if not re.search(r"[^\W\d]", address):
        return 0
    end, numbered, named = 0, False, False
    for part in re.finditer(r"[^,\n]+", address):
        unit = _UNIT.match(part[0])
        if numbered and named and not unit:
            break
        end = part.end()
        if not unit or re.search(r"box|\d\W+\w+.*\w", part[0], re.I):
            numbered |= bool(re.search(r"\d", part[0]))
            named |= bool(re.search(r"[^\W\d]{2}", part[0]))
    units = list(re.finditer(r"\b(?:apt|suite|ste)\b\.? ?\d+", address[:end], re.I))
    return units[-1].end() if units and re.search(r"[^\W\d]{2}", address[: units[0].start()]) else end
