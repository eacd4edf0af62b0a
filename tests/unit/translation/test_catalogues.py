"""Each catalogue has every message in the source, translated, with its placeholders and markup."""

import ast
import re
import subprocess
import sys
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from shoplore_gateway.translation import LANGUAGES

ROOT = Path(__file__).parents[3]
# What a translation must carry over exactly: placeholders, literal per cent signs, tags and entities.
CARRIED_OVER = re.compile(r'%\(\w+\)s|%%?|<[^>]*>|&\w+;|[<>"]')


def read(path):
    with path.open("rb") as file:
        return read_po(file)


def identities(catalogue):
    return {(message.context, message.id) for message in catalogue if message.id}


def forms(message):
    """Pairs each English form with its translation."""
    if message.pluralizable:
        return list(zip(message.id, message.string, strict=True))
    return [(message.id, message.string)]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    template = tmp_path_factory.mktemp("messages") / "messages.pot"
    extract = ["extract", "--mapping-file", "pyproject.toml", "--output-file", template, "libs", "services"]
    subprocess.run([Path(sys.executable).with_name("pybabel"), "--quiet", *extract], cwd=ROOT, check=True)
    return read(template)


@pytest.fixture(scope="module", params=sorted(set(LANGUAGES) - {"en"}))
def catalogue(request):
    return read(files("shoplore_gateway.translation") / "locales" / f"{request.param}.po")


def test_the_extractor_misses_no_call(source):
    """Babel skips a call that holds an f-string, and says so only in a warning."""
    for path in [*ROOT.glob("libs/**/*.py"), *ROOT.glob("services/**/*.py")]:
        for call in ast.walk(ast.parse(path.read_text())):
            match call:
                case ast.Call(func=ast.Name(id="_" | "ngettext"), args=[ast.Constant(value=text), *_]):
                    assert text in source, path
                case ast.Call(func=ast.Name(id="pgettext"), args=[context, text]):
                    assert source.get(text.value, context.value), path


def test_it_is_not_stale(source, catalogue):
    assert identities(catalogue) == identities(source), "Run `make translations`."
    assert not catalogue.obsolete


def test_every_message_is_translated(catalogue):
    messages = [message for message in catalogue if message.id]
    assert [each.id for each in messages if each.fuzzy or not all(text for _, text in forms(each))] == []


def test_no_placeholder_or_tag_is_lost_or_added(catalogue):
    def carried(text):
        return Counter(CARRIED_OVER.findall(text))

    def fits(message, english, translated):
        # "A minute" has no number, but French also uses its singular for zero and may want one.
        allowed = [english, message.id[1]] if message.pluralizable else [english]
        return carried(translated) in map(carried, allowed)

    assert [
        (english, translated)
        for message in catalogue
        for english, translated in forms(message)
        if message.id and translated and not fits(message, english, translated)
    ] == []


def test_no_sentence_was_left_in_english(catalogue):
    assert [
        english
        for message in catalogue
        for english, translated in forms(message)
        if english == translated and len(re.findall(r"\b[a-z]{2,}\b", CARRIED_OVER.sub("", english))) > 3
    ] == []
