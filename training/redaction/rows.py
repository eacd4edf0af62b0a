"""Labelled text: the corpus's markup, and the public sets with their held-out part."""

import json
import re
import zlib
from pathlib import Path
from typing import Any

Row = list[tuple[str, str]]  # (label, text) in order; plain text has the label "".

CORPUS = Path(__file__).with_name("corpus")
PUBLIC_SETS = ("ewt", "wnut17", "sgd", "synth", "german")
_MARKUP = re.compile(r"\[\[(\w+)(?:\|(.*?))?\]\](?!\])")


def parsed(line: str) -> Row:
    r"""`[[label|value]]` is a labelled value, `[[maker]]` one for `Values` to make, and `\n` a line break."""
    parts = _MARKUP.split(line.replace(r"\n", "\n"))
    row = [("", parts[0])]
    for label, value, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        row += [(label, value or ""), ("", after)]
    return row


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def corpus() -> list[Row]:
    return [parsed(line) for path in sorted(CORPUS.glob("*.txt")) for line in lines_of(path)]


def is_held_out(record: dict[str, Any]) -> bool:
    """Three rows in ten. Generated rows go by template, so that no wording is on both sides."""
    return zlib.crc32(str(record.get("template", record["text"])).encode()) % 10 < 3


def public(folder: Path, name: str) -> list[Row]:
    records = [
        record for record in map(json.loads, lines_of(folder / f"{name}.jsonl")) if not is_held_out(record)
    ]
    if (more := folder / "more" / f"{name}.jsonl").exists():
        records += map(json.loads, lines_of(more))
    return [_row(record) for record in records]


def _row(record: dict[str, Any]) -> Row:
    row: Row = []
    text, position = record["text"], 0
    for span in sorted(record["spans"], key=lambda span: span["start"]):
        if span["start"] >= position:
            row += [("", text[position : span["start"]]), (span["label"], text[span["start"] : span["end"]])]
            position = span["end"]
    return [*row, ("", text[position:])]
