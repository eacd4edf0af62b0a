"""Each sample file's facts, kept beside it, so that a change to a rule shows everything that it changes.

To accept a change, set `REGENERATE` to True, run this file, read the diff, and set it back.
"""

import json
from datetime import date
from functools import cache

import pytest

from benchmarks.documents import engines
from benchmarks.documents.__main__ import holds, score_folder
from shoplore_fact_memory.text.readers import Unreadable, formats
from tests.harness.samples import SAMPLES

REGENERATE = False

DOCUMENTS = SAMPLES / "documents"
FILES = [
    path
    for folder in ("businesses", "awkward")
    for path in sorted((DOCUMENTS / folder).iterdir())
    if path.suffix not in (".json", ".jsonl")
]
EXPECTED = [
    json.loads(line) for line in (DOCUMENTS / "awkward/expected.jsonl").read_text("utf-8").splitlines()
]


@cache
def contents_of(path):
    return formats.parse(path.read_bytes(), date(2026, 12, 31))


def report(path):
    try:
        contents = contents_of(path)
    except Unreadable as refusal:
        return f"Refused as {refusal.code}\n"
    lines, section = [], ()
    for row in contents.rows:
        if row.section != section:
            lines.append(f"# {' > '.join(section := row.section)}".strip())
        signs = ["note"] * row.is_note + [f"until {row.valid_until}"] * bool(row.valid_until) + [row.doubt]
        lines.append(" ".join([row.text, *(f"[{sign}]" for sign in signs if sign)]))
    lines += (f"Left out, {skip.place_detail or skip.row}: {skip.reason}" for skip in contents.skipped)
    lines += (notice.naming(", ".join(notice.names)) for notice in contents.notices)
    return "".join(f"{line}\n" for line in (*lines, *contents.warnings))


def test_regenerating_is_off():
    assert not REGENERATE


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_sample_gives_its_golden_facts(path):
    golden = DOCUMENTS / "golden" / f"{path.name}.txt"
    if REGENERATE:
        golden.write_text(report(path), "utf-8")
    assert report(path) == golden.read_text("utf-8")


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_an_awkward_file_is_read_right(case):
    """Regenerating cannot accept these faults again."""
    facts = [row.text for row in contents_of(DOCUMENTS / "awkward" / case["file"]).rows]

    assert [strings for strings in case["holds"] if not any(holds(fact, strings) for fact in facts)] == []
    assert [fact for fact in facts if any(holds(fact, strings) for strings in case["never"])] == []


def test_the_sample_businesses_questions_are_answered():
    misses = []
    total = score_folder(DOCUMENTS / "businesses", engines.in_process(redact=True), report=misses.append)

    assert total["answered"] >= 0.98 * total["questions"] > 100, misses
    assert (total["never"], total["wrong verdicts"]) == (0, 0), misses
