"""Walks the demo's dashboard in the pseudo-language, where anything in Latin letters is untranslated."""

import inspect
import re
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from shoplore_cli.commands import demo
from tests.harness.callers import Caller
from tests.harness.pages import Shown

LATIN_WORDS = re.compile(r"(?<!\w)[A-Za-z]{2,}(?:[ ’'-][A-Za-z]+)*(?!\w)")
IDS = re.compile(r"[0-9a-f-]{32,36}|\d+")
ADDRESSES = re.compile(r"(?:https?://|www\.)\S+|\S+@\S+|\[[a-z]+\]")
NAMES = "Shoplore DELETE UTC ChatGPT Claude Code Claude Desktop Cursor VS Code Gemini CLI curl"
NOT_PAGES = ("/docs", "/openapi.json", "/api/")
# These would end the walk.
NOT_SENT = ("sign_out", "choose", "leave", "end_sign_in", "change_role")


@pytest.fixture(scope="module")
def accounts(stack):
    result = stack.run("demo")
    assert result.returncode == 0, result.stderr
    return dict(re.findall(r"^  (\w+) +(\S+)$", result.stdout, re.MULTILINE))


def signed_in(stack, accounts, who):
    person = Caller(stack.url, language="en-XA")
    person.post("/api/auth/signin", {"email": accounts[who], "password": accounts["Password"]})
    return person.but(workspace=person.get("/api/workspace")["id"])


@pytest.fixture(scope="module")
def own_words(stack, accounts):
    """What the business itself wrote, which is shown as it is."""
    owner = signed_in(stack, accounts, "Owner")
    texts = [NAMES, inspect.getsource(demo)]
    texts += (fact["text"] for fact in owner.get("/api/memory/export")["facts"])
    texts += (member["name"] for member in owner.get("/api/members")["members"])
    return " ".join(" ".join(texts).split())


def untranslated(page, own_words):
    tree = LexborHTMLParser(page.response.text)
    for node in tree.css("script, code, pre, kbd, textarea, [translate=no], [lang=en], [name=timezone]"):
        node.decompose()
    texts = tree.root.text(separator="\n").splitlines()
    for name in ("title", "alt", "placeholder", "aria-label"):
        texts += [node.attributes[name] or "" for node in tree.css(f"[{name}]")]
    runs = (run for text in texts for run in LATIN_WORDS.findall(ADDRESSES.sub("", text)))
    return {run for run in runs if run not in own_words}


def kind_of(path):
    """Pages that differ only in an id are alike, so one of them is enough."""
    parts = urlsplit(path)
    return IDS.sub("#", parts.path), tuple(sorted(parse_qs(parts.query)))


def walk(person, start):
    """Yields each kind of page that links lead to, then the answer to each kind of form on them."""
    waiting, seen, forms = list(start), set(), {}
    while waiting:
        path = urldefrag(waiting.pop(0)).url
        if kind_of(path) in seen or not path.startswith("/") or path.startswith(NOT_PAGES):
            continue
        seen.add(kind_of(path))
        yield (page := Shown(person, path))
        waiting += [
            urljoin(path, each) for each in (page.location, *(a.get("href") for a in page.links)) if each
        ]
        for _, fields in page.forms:
            if fields.get("do") not in (None, *NOT_SENT):
                forms.setdefault((kind_of(path)[0], fields["do"]), page)
    for (_, do), page in forms.items():
        answer = page.submit(do)
        yield answer.follow() if answer.status == 303 else answer


@pytest.mark.parametrize(("who", "least"), [(None, 6), ("Intern", 15), ("Owner", 60)])
def test_nothing_is_left_in_english(stack, accounts, own_words, who, least):
    person = signed_in(stack, accounts, who) if who else Caller(stack.url, language="en-XA")
    start = [
        "/",
        "/signup",
        "/invite/ended",
        "/reset/ended",
        "/verify/ended",
        "/unsubscribe/ended",
        "/nowhere",
    ]
    pages = [
        page for page in walk(person, start) if "text/html" in page.response.headers.get("Content-Type", "")
    ]

    assert len(pages) >= least
    assert [page.path for page in pages if page.status >= 500] == []
    found = {words: page.path for page in pages for words in untranslated(page, own_words)}
    assert not found, "\n".join(f"{path}: {words}" for words, path in found.items())
