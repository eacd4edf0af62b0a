"""In every format, all that a person can see is in a fact or listed as left out. Nothing unseen is stored."""

import random
import re
from itertools import count

import pytest

from shoplore_fact_memory.text.outline import rendered
from tests.unit.readers.files import parse, pdf
from tests.unit.readers.writers import WRITERS, runs, written

SEEDS = range(20)
WORD = re.compile(r"zq[a-j]+x", re.IGNORECASE)


class Maker:
    """Makes a random document in which every word and price is unique, so that each can be looked for."""

    def __init__(self, seed, looks):
        self.random, self.numbers = random.Random(seed), count(100)
        self.looks = sorted(looks - {"raised"})

    def word(self):
        return "Zq" + "".join("abcdefghij"[int(digit)] for digit in str(next(self.numbers))) + "x"

    def price(self):
        return f"£{next(self.numbers)}.50"

    def words(self, most=3):
        text = " ".join([self.word(), *(self.word().lower() for _ in range(self.random.randrange(most)))])
        has_unseen = self.looks and self.random.random() < 0.15
        return f"{text}{{{self.random.choice(self.looks)}: {self.word()}}}" if has_unseen else text

    def several(self, make):
        return [block for _ in range(self.random.randint(1, 4)) for block in make()]

    def table(self):
        width, constant = self.random.randint(1, 3), self.word()
        rows = [["Item", *(self.word() for _ in range(width)), "Notes"]]
        for _ in range(self.random.randint(1, 5)):
            if self.random.random() < 0.2:
                rows.append([self.word().upper(), *[""] * (width + 1)])
            rows.append([self.words(), *(self.price() for _ in range(width)), constant])
        return [("table", rows)]

    def document(self):
        pieces = [
            lambda: [("heading", self.words())],
            lambda: [("text", f"{self.words(30)}.")],
            lambda: [("text", f"{self.words()}:"), *self.several(lambda: [("item", self.words())])],
            lambda: [("text", f"{self.words()}?"), ("text", f"{self.words(9)}.")],
            lambda: self.several(lambda: [("text", f"{self.words()} {self.price()}")]),
            lambda: self.several(
                lambda: [("text", self.words()), ("text", f"{self.words(9)}."), ("text", self.price())]
            ),
            lambda: self.several(lambda: [("text", self.price()), ("text", self.words())]),
            lambda: self.several(lambda: [("text", f"{self.random.choice('☐☒')} {self.words()}")]),
            lambda: [("text", f"{self.word()}* {self.price()}"), ("text", f"* {self.words(6)}.")],
            self.table,
            self.table,
        ]
        blocks = [block for _ in range(self.random.randint(1, 6)) for block in self.random.choice(pieces)()]
        return [*blocks, ("text", f"{self.word()} is open."), ("footer", self.words(6))]


def lines_of(blocks):
    for kind, content in blocks:
        yield from map(" ".join, content) if kind == "table" else [content]


def check(blocks, contents):
    stored = " ".join(text for row in contents.rows for text in (row.text, *row.section)).casefold()
    unseen = [words for line in lines_of(blocks) for look, words in runs(line) if look]
    assert [word for word in unseen if word.strip().casefold() in stored] == []
    reasons = [skip.reason for skip in contents.skipped]
    listed_unseen = [reason for reason in reasons if "hidden" in reason or "struck" in reason]
    assert bool(listed_unseen) == bool(unseen)

    shown = ["".join(words for look, words in runs(line) if not look) for line in lines_of(blocks)]
    missing = [
        line
        for line in shown
        if any(word.casefold() not in stored for word in re.findall(rf"{WORD.pattern}|£[\d.]+0", line, re.I))
    ]
    # A slide is one place, however many of its lines are left out.
    places = min(len(missing), 1) if contents.format in ("odp", "pptx") else len(missing)
    assert places <= len(reasons) - len(listed_unseen), (missing, contents.skipped)
    # Only a title, a label or an option that was not ticked may be left out: never a price or a sentence.
    assert [line for line in missing if "£" in line or line.endswith(".")] == []
    assert all(skip.place_detail or skip.row for skip in contents.skipped)


@pytest.mark.parametrize("name", WRITERS)
def test_everything_visible_is_in_a_fact_or_listed(name):
    for seed in SEEDS:
        blocks = Maker(seed, WRITERS[name][1]).document()
        check(blocks, parse(written(name, *blocks)))


def test_everything_on_a_pdfs_page_is_in_a_fact_or_listed():
    for seed in SEEDS:
        # The standard fonts have no tick boxes, and a long line would run off the page.
        blocks = [
            block
            for block in Maker(seed, set()).document()
            if block[1][0] not in ("☐", "☒") and len(block[1]) < 90
        ]
        rows = [row for kind, content in blocks for row in (content if kind == "table" else [[content]])]
        page = [
            (40 + (column and 80 + 90 * column), 60 + 14 * line, text)
            for line, row in enumerate(rows)
            for column, text in enumerate(row)
        ]
        check(blocks, parse(pdf(page)))


@pytest.mark.parametrize("name", ["docx", "html", "xlsx"])
def test_a_document_read_out_and_sent_back_gives_the_same_facts(name):
    for seed in SEEDS:
        rows = parse(written(name, *Maker(seed, set()).document())).rows
        lines = []
        for row in rows:
            lines += [rendered.heading(title, depth) for depth, title in enumerate(row.section)]
            lines += [rendered.END_OF_SECTIONS] * bool(lines and not row.section)
            lines.append(rendered.item(row.text[row.bare_start :]))
        again = parse("\n".join(lines)).rows
        assert [(row.text, row.section) for row in again] == [(row.text, row.section) for row in rows]
