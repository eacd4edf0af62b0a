from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoplore_common.text import clean
from shoplore_fact_memory.text.readers import Unreadable, read
from tests.harness.samples import SAMPLES

TODAY = date(2027, 1, 15)
FILES = {path.name: path.read_bytes() for path in sorted(SAMPLES.iterdir()) if path.is_file()}
PIECES = [
    *'\n\n\n,,;\t""[]{}:|-#*>\\ \0é\r',
    *["Fact", "Valid until", "Status", "01/02/2027", "31.12.99", "1 May 2030", "72836", "```", "---", "1. "],
    *['"facts"', '"text"', '"memory"', '"observations"', "null", "We open at 9.", "\\ud800", "**"],
]
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def assert_read_or_refused(data):
    try:
        contents = read(data, today=TODAY)
    except Unreadable as refusal:
        message = str(refusal)
    else:
        for row in contents.rows:
            assert 0 < len(row.text) <= 2000
            assert row.text == clean(row.text)
            assert row.valid_until is None or row.valid_until >= TODAY
        message = " ".join([*contents.warnings, *(skip.reason for skip in contents.skipped)])
    assert "Priya" not in message
    assert "café" not in message


@pytest.mark.parametrize(
    ("name", "format", "facts"),
    [
        ("facts.csv", "csv", 4),
        ("mcp-memory.jsonl", "mcp-memory", 5),
        ("mem0.json", "mem0", 4),
        ("notes.md", "text", 4),
        ("other-export.json", "json", 3),
    ],
)
@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"```\n" + data + b"\n```\n",
    ],
    ids=["clean", "windows", "old-mac", "fenced"],
)
def test_samples(name, format, facts, saved):
    contents = read(saved(FILES[name]), today=TODAY)
    assert (contents.format, len(contents.rows)) == (format, facts)
    assert contents.rows[0].text.endswith("The café opens at 7:30 on weekdays.")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n\t", "empty"),
        (b"PK\x03\x04\x14\x00", "Excel"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "picture is damaged"),
        (bytes(range(32)) * 10, "UTF-8"),
        ("Хлеб;50\nМолоко свежее;80\nСыр;100".encode("cp1251"), "UTF-8"),
        ("Fact\nWe open at 9.".encode("utf-16-le"), "UTF-8"),
        (b"a\n" * 100_001, "more than 100,000 facts"),
        (b"\n" * 2_000_001 + b"a", "too many rows"),
        (b"[" + b"[]," * 4_000_001, "too many rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(data, today=TODAY)


def test_a_full_memory_fits():
    assert len(read(b"Fact\n" + b"a\n" * 100_000, today=TODAY).rows) == 100_000


def test_repr_holds_no_text():
    assert "Priya" not in repr(read(FILES["mcp-memory.jsonl"], today=TODAY))


@seeded
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda parts: "".join(parts).encode())
)
def test_any_bytes_are_read_or_refused(data):
    assert_read_or_refused(data)


@seeded
@given(
    st.sampled_from(list(FILES.values())), st.integers(0, 900), st.integers(0, 40), st.sampled_from(PIECES)
)
def test_a_damaged_sample_is_read_or_refused(sample, at, removed, piece):
    assert_read_or_refused(sample[:at] + piece.encode() + sample[at + removed :])
