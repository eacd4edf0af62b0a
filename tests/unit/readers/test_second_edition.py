"""In every format, a second edition differs from the first in its real changes alone."""

import pytest

from shoplore_fact_memory.domain.pairing import pair
from shoplore_fact_memory.domain.rows import RedactedRow
from tests.unit.readers.files import parse, pdf, saved, word_document, workbook

FIRST = {
    "Rye": "£6.80",
    "Baguette": "£3.10",
    "Scone": "£2.40",
    "Brownie": "£3.60",
    "Tart": "£4.00",
    "Bun": "£2.90",
}
# Two prices change, the tart goes, a flapjack comes, and the first and last items swap.
SECOND = {
    "Bun": "£2.90",
    "Baguette": "£3.30",
    "Flapjack": "£2.20",
    "Scone": "£2.60",
    "Brownie": "£3.60",
    "Rye": "£6.80",
}


def table(items):
    return [["Item", "Price"], *map(list, items)]


def lines(template, items):
    return "".join(template.format(*item) for item in items)


def placed(rows):
    return [
        (x, 150 + 20 * at, cell)
        for at, row in enumerate(rows)
        for x, cell in zip((50, 300), row, strict=True)
    ]


FORMATS = {
    "csv": lambda items: lines("{},{}\n", table(items)),
    "xlsx": lambda items: saved(workbook(Counter=table(items))),
    "docx table": lambda items: saved(word_document(("Heading 1", "Counter"), table(items))),
    "docx lines": lambda items: saved(word_document(("bold", "Counter"), *map("\t".join, items))),
    "pdf table": lambda items: pdf(placed(table(items))),
    "pdf menu": lambda items: pdf([(50, 120, "Counter", 14), *placed(items)]),
    "html": lambda items: (
        "<html><h2>Counter</h2>" + lines('<div class="c"><h3>{}</h3><p>{}</p></div>', items)
    ),
    "markdown": lambda items: "## Counter\n" + lines("- {} {}\n", items),
    "text": lambda items: "COUNTER\n" + lines("{} ...... {}\n", items),
}


def edition(data):
    return [
        RedactedRow(0, row.text, key_end=row.key_end, bare_start=row.bare_start, section=row.section)
        for row in parse(data).rows
    ]


@pytest.mark.parametrize("make", FORMATS.values(), ids=FORMATS)
def test_only_the_four_changes_show(make):
    old, new = edition(make(FIRST.items())), edition(make(SECOND.items()))
    old_of = pair(old, new)

    changes = [(row, "new") for index, row in enumerate(new) if index not in old_of]
    changes += [(row, "removed") for index, row in enumerate(old) if index not in old_of.values()]
    changes += [(new[index], "changed") for index, was in old_of.items() if new[index].text != old[was].text]

    assert {next(name for name in FIRST | SECOND if name in row.text): kind for row, kind in changes} == {
        "Baguette": "changed",
        "Scone": "changed",
        "Flapjack": "new",
        "Tart": "removed",
    }
