"""Reads the source for sentences that a person would meet in English, also where no other test goes."""

import ast
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from jinja2 import nodes

from shoplore_gateway.dashboard.templating import environment

ROOT = Path(__file__).parents[3]
SOURCES = sorted([*ROOT.glob("libs/*/shoplore_*/**/*.py"), *ROOT.glob("services/*/shoplore_*/**/*.py")])
DASHBOARD = ROOT / "services/gateway/shoplore_gateway/dashboard"

MARKERS = {"_": 1, "gettext": 1, "ngettext": 2, "pgettext": 2}
REFUSALS = ("Refusal", "of_field", "FieldProblem")
PLACEHOLDER = re.compile(r"%\((\w+)\)s")
# The API reference is for developers, and stays English with the API.
ENGLISH_PAGES = {"reference.html", "reference.py"}
# Only programs are refused here.
FOR_PROGRAMS = re.compile(
    r"/(api|connector|oauth)/|/(identity|middleware|probes|http|paging|idempotency/\w+)\.py$"
)
PROGRAMS_ALONE_ARE_TOLD = re.compile(
    r"The token is missing|This key may write only|Leave this out|A project key must|Give at least one of"
)
NAMES = re.compile(r"Shoplore|DELETE|SHOPLORE_\w+|https?://\S+|\S+@\S+")


def name_of(path):
    return str(path.relative_to(ROOT)).partition("shoplore_")[2]


class Words(HTMLParser):
    """Collects the words that a browser would show or read aloud."""

    SPOKEN = ("title", "alt", "placeholder", "aria-label")
    VERBATIM = ("code", "pre", "kbd", "script")

    def __init__(self, html):
        super().__init__()
        self.found, self._verbatim = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if tag in self.VERBATIM or ("translate", "no") in attrs:
            self._verbatim.append(tag)
        else:
            for name, value in attrs:
                if name in self.SPOKEN:
                    self.handle_data(value or "")

    def handle_endtag(self, tag):
        if self._verbatim[-1:] == [tag]:
            self._verbatim.pop()

    def handle_data(self, data):
        if not self._verbatim and re.search(r"[A-Za-z]{2}", NAMES.sub("", data)):
            self.found.append(" ".join(data.split()))


def is_marker(node):
    return isinstance(node, nodes.Call) and getattr(node.node, "name", None) in MARKERS


def reads_as_prose(text):
    return bool(re.search(r"^\W*[A-Z][a-z]+(\s|[.,:?!…]?$)|[a-z]+ [a-z]+[.?!]$", NAMES.sub("", text)))


@pytest.mark.parametrize("name", sorted(set(environment.list_templates()) - ENGLISH_PAGES))
def test_a_template_has_no_unmarked_words(name):
    tree = environment.parse((DASHBOARD / "templates" / name).read_text())
    calls = [call for call in tree.find_all(nodes.Call) if is_marker(call)]
    marked = {id(argument) for call in calls for argument in call.args}
    constants = [
        each.value
        for each in tree.find_all(nodes.Const)
        if isinstance(each.value, str) and id(each) not in marked
    ]
    html = "".join(
        part.data if isinstance(part, nodes.TemplateData) else " "
        for output in tree.find_all(nodes.Output)
        for part in output.nodes
    )

    assert Words(html).found + [each for each in constants if reads_as_prose(each)] == []
    for call in calls:
        texts = [argument.value for argument in call.args[: MARKERS[call.node.name]]]
        assert_fits(call.node.name, texts, {keyword.key for keyword in call.kwargs})


def assert_fits(marker, texts, given):
    if marker == "ngettext":
        given |= {"count"}
    for text in texts:
        assert set(PLACEHOLDER.findall(text)) <= given, text
        assert "%" not in PLACEHOLDER.sub("", text).replace("%%", ""), text


def called(node):
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", None) or getattr(node.func, "attr", None)
    return None


def unmarked_prose(node):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or called(node) in (*MARKERS, "for_programs", "compile"):
        return
    if isinstance(node, ast.JoinedStr):
        parts = (part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        node = ast.Constant("".join(parts))
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and reads_as_prose(node.value):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from unmarked_prose(child)


@pytest.mark.parametrize("path", SOURCES, ids=name_of)
def test_a_module_marks_what_a_person_reads(path):
    tree = ast.parse(path.read_text())
    if path.is_relative_to(DASHBOARD) and path.name not in ENGLISH_PAGES:
        assert [each for each in unmarked_prose(tree) if " " in each] == []
    elif not FOR_PROGRAMS.search(str(path)):
        refusals = [each for each in ast.walk(tree) if called(each) in REFUSALS]
        assert [
            text
            for each in refusals
            for text in unmarked_prose(each)
            if not PROGRAMS_ALONE_ARE_TOLD.match(text)
        ] == []

    calls = [each for each in ast.walk(tree) if called(each) in MARKERS and isinstance(each.func, ast.Name)]
    for call in calls:
        texts = [ast.literal_eval(argument) for argument in call.args[: MARKERS[called(call)]]]
        # With `**values`, the names are known only when it runs.
        if all(each.arg for each in call.keywords):
            assert_fits(called(call), texts, {each.arg for each in call.keywords})
    if any(called(each) == "_" for each in calls):
        names = [each for each in ast.walk(tree) if isinstance(each, ast.Name)]
        stored = [each.id for each in names if isinstance(each.ctx, ast.Store)]
        assert "_" not in stored, "A throwaway `_` would hide the function. Give it a name."
