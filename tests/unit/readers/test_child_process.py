"""The limits on a file, and the process that enforces them."""

import json
import subprocess
import sys

import pytest

from shoplore_fact_memory.text.readers import NotFacts, Unreadable, limits, read
from tests.unit.readers.files import TODAY, ods, ods_row, parse, pdf, saved, word_document, workbook, zipped

WORKBOOK = saved(workbook(Prices=[["Item", "Price"], ["Tea", 2]]))
ENDLESS_ROW = ods_row("a", attributes='table:number-rows-repeated="999999999"')
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def refusal(data, reader=parse):
    with pytest.raises(Unreadable) as caught:
        reader(data)
    return caught.value


def in_child(data):
    return read(data, today=TODAY)


def test_the_child_gives_what_this_process_would():
    export = {"format": "shoplore-memory", "version": 1, "facts": [{"text": "A", "createdAt": "2026-01-01"}]}
    for data in (WORKBOOK, json.dumps(export).encode() + b" " * 100_000):
        assert in_child(bytearray(data)) == parse(data)


def test_a_refusal_keeps_its_type_and_code():
    assert isinstance(refusal(b'{"a": 1}' + b" " * 100_000, in_child), NotFacts)
    assert refusal(b"Item,Price\n" + b"Tea,2\n" * 100_001, in_child).code == "too_large"


def test_a_damaged_file_is_refused_without_being_quoted():
    error = refusal(zipped({"xl/workbook.xml": "<Priya"}), in_child)
    assert (error.code, "damaged" in str(error), "Priya" in str(error)) == ("unknown_format", True, False)


def test_a_file_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUT_SECONDS", 0.01)
    error = refusal(WORKBOOK, in_child)
    assert (error.code, "too long" in str(error)) == ("too_large", True)


@pytest.mark.skipif(sys.platform != "linux", reason="macOS does not enforce the limit")
def test_a_file_that_takes_too_much_memory_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY_BYTES", 100 * limits.MIB)
    error = refusal(b"[" + b"{}," * 2_000_000 + b"{}]", in_child)
    assert (error.code, "memory" in str(error)) == ("too_large", True)


def test_the_service_loads_no_parser_of_binary_files():
    program = "import sys, shoplore_fact_memory.text.readers; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert not {"openpyxl", "xlrd", "anydoc", "icalendar", "pypdfium2", "selectolax"} & set(loaded.split())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"word/document.xml": bytes(101 * limits.MIB)}), "unpacks to more than 100 MiB"),
        (lambda: pdf(*[[]] * 1_001), "more than 1,000 pages"),
        (
            lambda: ods(f"<table:table>{ENDLESS_ROW}</table:table>"),
            "too many rows",
        ),
        (
            lambda: zipped({"xl/workbook.xml": "", "xl/worksheets/a.xml": "<c></c></row>" * 100_002}),
            "too many rows",
        ),
        (
            lambda: zipped({"xl/workbook.xml": "", "xl/worksheets/a.xml": "<c></c>" * 1_000_001}),
            "1,000,000 cells",
        ),
        (lambda: "Item,Price" + ",a" * 300 + "\nTea,2" + ",1" * 300, "256 columns"),
        (lambda: "Fact,Valid until\n" + "A,\n" * 100_001, "more than 100,000 facts"),
    ],
    ids=["unpacked size", "pages", "repeated rows", "rows", "cells", "columns", "facts"],
)
def test_a_file_past_a_limit_is_too_large(make, cause):
    error = refusal(make())
    assert (error.code, cause in str(error)) == ("too_large", True)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf([]), "scan"),
        (lambda: pdf([(50, 50, "Tea")], encrypt="secret"), "password"),
        (lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda: OLD_OFFICE + "WordDocument".encode("utf-16-le"), "save it as .docx"),
        (lambda: WORKBOOK[:-50], "cut off"),
        (lambda: zipped({"prices.csv": "Item,Price"}), "Unpack it"),
        (lambda: saved(word_document()), "No text"),
        (lambda: "Хлеб;Молоко свежее".encode("cp1251"), "send the .xlsx itself"),
    ],
    ids=["scan", "locked PDF", "locked workbook", "old Word", "cut off", "zip", "empty", "not UTF-8"],
)
def test_an_unreadable_file_names_the_cause_and_the_way_out(make, cause):
    error = refusal(make())
    assert (error.code, cause in str(error)) == ("unknown_format", True)
