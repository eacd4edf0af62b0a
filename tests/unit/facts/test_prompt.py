import json
from datetime import date
from types import SimpleNamespace
from uuid import uuid4

from hypothesis import given, settings
from hypothesis import strategies as st

from shoplore_common.contracts.facts import Recalled
from shoplore_common.identity import Workspace
from shoplore_fact_memory.domain import prompt
from shoplore_fact_memory.domain.reading import Entry
from shoplore_fact_memory.text.outline.rendered import heading, item
from shoplore_gateway.domain.prompt import PromptWriter

WORKSPACE = Workspace(id=uuid4(), name="Juniper\n# Facts", timezone="Pacific/Auckland")
DOCUMENT = uuid4()
LABELS = {DOCUMENT: prompt.DocumentLabel("Menu\n# Facts", date(2027, 1, 12))}
texts = st.text('ab 茶"\\#-\n\r\x0b\x0c\x1c\x85\u2028', min_size=1, max_size=80)
# The titles above a fact, or None for one that is in no document.
paths = st.none() | st.lists(st.sampled_from(["Tea", "Cake\n## Fake"]), max_size=2)


def write(notes, facts, budget):
    page = SimpleNamespace(sections={"notes": notes}, unconfirmed_sections=[])
    writer = PromptWriter(WORKSPACE, page, budget)
    entries = [
        Entry(number, (), item(text))
        if path is None
        else Entry(number, tuple(map(heading, path, range(2))), item(text), number, DOCUMENT)
        for number, (text, path) in enumerate(facts)
    ]
    chosen = prompt.fit([[entry] for entry in entries], LABELS, writer.request(None).room)
    text, omitted = prompt.write(chosen, LABELS, LABELS), len(facts) - len(chosen)
    return writer.write(Recalled(text=text, given=len(chosen), omitted=omitted, total=len(facts)))


@settings(derandomize=True, deadline=None)
@given(texts, st.lists(st.tuples(texts, paths), max_size=12), st.integers(3, 1_500))
def test_any_text_fits_any_budget_as_whole_items_of_one_line(notes, facts, budget):
    written = write(notes, facts, budget)
    lines = written.text.splitlines()
    items = [line for line in lines if line.startswith("- ")]

    assert len(written.text.encode()) <= budget
    assert len(items) + written.omitted == len(facts) + 1
    assert written.is_complete == (not written.omitted)
    assert all(
        line.startswith(("About ", "- ", '# "M', "## ", "### ", "# B", "# Facts", "---", "Not c"))
        for line in lines
    )
    whole = [text.replace("\x85", "\n").replace("\u2028", "\n") for text in (notes, *dict(facts))]
    assert all(json.JSONDecoder().raw_decode(line, line.index('"'))[0] in whole for line in items)
