"""Whatever a reader says about a file can be translated, also after it has been stored."""

import ast
import json
import re
from datetime import date

import pytest

from shoplore_common import i18n, places
from shoplore_common.i18n import Translatable, _, join
from shoplore_common.site_archive import PROBLEMS, Part, SiteArchive
from shoplore_fact_memory.domain.imports import Report
from shoplore_fact_memory.text.readers import Unreadable, child, formats
from tests.harness.samples import SAMPLES
from tests.unit.readers.files import zipped
from tests.unit.translation.test_marking import SOURCES, name_of, unmarked_prose

TODAY = date(2026, 12, 31)
# Pictures take seconds each to read. Their sentences are checked in the source, below.
FILES = [
    path
    for path in sorted(SAMPLES.rglob("*"))
    if path.is_file() and path.parent.name != "golden" and path.suffix not in (".jpg", ".png")
]
PAGE = b"<nav><a href=/>Home page</a></nav><h1>Cafe</h1><p>Tea is 2.50.</p><p hidden>Tea was 2.00.</p>"
FAULTS = {
    "empty": b"",
    "not text": bytes(range(32)) * 10,
    "damaged picture": b"\x89PNG\r\n\x1a\n",
    "zip": zipped({"a.txt": "We open at nine."}),
    "open quotation": b'Fact,Status\n"We open at nine,current\nWe close at five,current\n',
    "ambiguous date": b"Fact,Valid until\nWe open at nine.,01/02/2027\n",
    "dead rows": b"Fact,Valid until,Status\nA is 1.,2020-01-31,\nB is 2.,,withdrawn\nC is 3.,soon,\n",
    "long row": b"Fact,Status\nWe open at nine.,current\n" + b"long " * 500 + b",current\n",
    "wide table": b"\n".join([b",".join([b"a1"] * 300)] * 3),
    "newer export": b'{"format": "shoplore-memory", "version": 99, "facts": []}',
    "calendar": b"BEGIN:VCALENDAR\nBEGIN:VEVENT\nEND:VEVENT\nBEGIN:VTODO\nEND:VTODO\nEND:VCALENDAR\n",
    "clutter": PAGE,
    "site": SiteArchive(
        [Part("html", "/", PAGE), Part("pdf", "/menu.pdf", b"%PDF-1.7\n")],
        [(f"/{problem}", problem) for problem in PROBLEMS],
    ).pack(),
}
READERS = [path for path in SOURCES if re.search(r"/text/(readers|outline)/|/imports/", str(path))]
# Errors that only a developer sees.
INTERNAL = {"The process that reads files exited with status x.", "The result holds an unexpected type."}


def said_about(data, parse=formats.parse):
    try:
        contents = parse(data, TODAY)
    except Unreadable as refusal:
        return [refusal.message]
    parts = (*contents.rows, *contents.skipped, *contents.blocks)
    return [
        *contents.warnings,
        *(row.doubt for row in contents.rows if row.doubt),
        *(skip.reason for skip in contents.skipped),
        *(places.marked(part.place_detail) for part in parts if part.place_detail),
        *(notice.naming("1") for notice in contents.notices),
    ]


def unmarked(text):
    """Returns the words in it that no catalogue could change. A column's letters are no words."""
    if isinstance(text, Translatable):
        return [words for value in text.template.values.values() for words in unmarked(value)]
    return [text] if isinstance(text, str) and re.search("[a-z]", text) else []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_all_that_is_said_of_a_sample_is_marked_even_if_it_is_cut_off(path):
    data = path.read_bytes()
    # A calendar's parser raises an error of its own, which only the reading process turns into a sentence.
    cut_off = said_about(data[: len(data) // 2], child.parse if path.suffix == ".ics" else formats.parse)
    assert unmarked(join(*said_about(data), *cut_off)) == []


@pytest.mark.parametrize("name", FAULTS)
def test_all_that_is_said_of_a_faulty_file_is_marked(name):
    said = said_about(FAULTS[name])
    assert said
    assert unmarked(join(*said)) == []


@pytest.mark.parametrize("name", ["ambiguous date", "dead rows"])
def test_templates_come_back_from_the_process_that_reads(name):
    assert i18n.dump(said_about(FAULTS[name], child.parse)) == i18n.dump(said_about(FAULTS[name]))


@pytest.mark.parametrize("path", READERS, ids=name_of)
def test_a_reader_has_no_unmarked_sentence(path):
    prose = unmarked_prose(ast.parse(path.read_text()))
    assert {each for each in prose if re.fullmatch(r"[A-Z].* .*\.", each)} <= INTERNAL


def test_a_report_is_stored_with_its_templates_and_an_older_one_still_opens():
    warning = _("The file says: %(note)s", note="Tea")
    stored = Report(warnings=[warning]).model_dump_json(context=i18n.WITH_TEMPLATES)
    assert Report(**json.loads(stored)).warnings[0].template == warning.template

    older = Report(warnings=["It has expired."], left_out=[{"place": "row 2", "reason": "It is hidden."}])
    assert (older.warnings, older.left_out[0].reason) == (["It has expired."], "It is hidden.")


def test_rewriting_a_sentence_leaves_the_old_words_in_none_of_its_values():
    said = join(_("The file says: %(note)s", note=["Ask Priya", 3]), "Priya")
    rewritten = i18n.rewrite(said, lambda text: text.replace("Priya", "the baker"))
    assert rewritten == "The file says: Ask the baker and 3 the baker"
    assert "Priya" not in json.dumps(i18n.dump(rewritten))
    assert Translatable.of(rewritten.template) == rewritten


@pytest.mark.parametrize(
    ("place", "own_words"),
    [("row 1200", []), ("Drinks, table 2, row 4", ["Drinks"]), ("Front row 4", ["Front row 4"]), ("", [])],
)
def test_a_stored_place_is_marked_except_for_the_files_own_words(place, own_words):
    assert places.marked(place) == place
    assert unmarked(places.marked(place)) == own_words
