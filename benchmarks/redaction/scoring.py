"""Scores a redactor from its output text alone, so that any two can be compared.

A token is a run of letters or of digits, or one Japanese or Chinese character. Personal data is caught when
none of its identifying tokens survives, and a business term is kept when all of its tokens do. The
placeholder's kind does not count.
"""

import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from shoplore_fact_memory.text.redaction import PLACEHOLDER
from shoplore_fact_memory.text.redaction.folding import END, LETTER, START, UNSPACED
from training.redaction.rows import street_length

Case = dict[str, Any]

PERSONAL = {"person", "email", "phone", "card", "id", "address", "must_go"}
_TOKEN = re.compile(rf"{LETTER}+|\d+|(?=\w)[{UNSPACED}]")
_TITLES = re.compile(
    "mr|mrs|ms|miss|mx|dr|doctor|prof|professor|sir|dame|lord|lady|herr|herrn|frau|jr|sr|ii|iii|iv|md|dds|dmd|do"
    r"|phd|dvm|esq|aunt|uncle|president|de|del|la|van|von|der|bin|al|the|and|of"
    f"|{LETTER}"
    "|familie|sra|srta|señora?|don|doña|dra|dona|senhora?|seu|sig|ra|signora?|dott|ssa|avv|mme|mlle|monsieur"
    "|madame|meneer|mevrouw|mevr|dhr"
)
_STREET_WORDS = re.compile(
    "street|st|str|avenue|ave|road|rd|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|pl|square|sq|circle"
    "|parkway|highway|terrace|apt|apartment|suite|ste|unit|flat|floor|box|po|north|south|east|west"
    r"|the|of|and|corner|at|on|nd|th"
    f"|{LETTER}"
)
_HARMLESS_TOKENS = {"person": [_TITLES], "address": [_STREET_WORDS], "must_go": [_TITLES, _STREET_WORDS]}


class Result(NamedTuple):
    """One thing judged: a labelled value, or under the label "word" any token that is not personal."""

    label: str
    value: str
    right: bool


class Rate(NamedTuple):
    percent: float
    cases: int

    def __str__(self) -> str:
        return f"{self.percent:.1f} of {self.cases}"


def score(case: Case, output: str) -> Iterator[Result]:
    """Judges each labelled value of the case, and each other word."""
    text = case["text"]
    found = list(_TOKEN.finditer(text))
    tokens = _tokens(text)
    alive = _survivors(tokens, _tokens(PLACEHOLDER.sub(" ", output)))
    ordinary = set(range(len(tokens)))
    for start, end, label in _spans(case):
        inside = [i for i, token in enumerate(found) if token.start() < end and start < token.end()]
        if label in PERSONAL or label == "ignore":
            ordinary -= set(inside)
        if label == "address":
            street_end = start + street_length(text[start:end])
            inside = [i for i in inside if found[i].start() < street_end]
        if inside and label in PERSONAL:
            identifying = [
                i for i in inside if not any(p.fullmatch(tokens[i]) for p in _HARMLESS_TOKENS.get(label, []))
            ]
            yield Result(label, text[start:end], alive.isdisjoint(identifying or inside))
        elif inside and label != "ignore":
            yield Result(label, text[start:end], alive.issuperset(inside))
    yield from (Result("word", tokens[i], i in alive) for i in sorted(ordinary))


def _tokens(text: str) -> list[str]:
    return [unicodedata.normalize("NFKC", token).casefold() for token in _TOKEN.findall(text)]


def _spans(case: Case) -> list[tuple[int, int, str]]:
    if "spans" in case:
        return [(span["start"], span["end"], span["label"]) for span in case["spans"]]
    spans: list[tuple[int, int, str]] = []
    for label in ("must_stay", "must_go"):
        others = list(spans)
        for value in case[label]:
            whole = list(re.finditer(START + re.escape(value) + END, case["text"]))
            # Arabic and Turkish join other words to a name.
            for match in whole or re.finditer(re.escape(value), case["text"]):
                if not any(start <= match.start() < end for start, end, _ in others):
                    spans.append((*match.span(), label))
    return spans


def _survivors(before: list[str], after: list[str]) -> set[int]:
    """Where only some copies of a token are left, counts say how many and an alignment says which."""
    had, has = Counter(before), Counter(after)
    alive = {i for i, token in enumerate(before) if has[token] >= had[token]}
    if thinned := {token for token in had if 0 < has[token] < had[token]}:
        for block in difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
            alive.update(range(block.a, block.a + block.size))
        for token in thinned:
            copies = [i for i, other in enumerate(before) if other == token]
            unplaced = has[token] - len(alive.intersection(copies))
            alive.update([i for i in copies if i not in alive][:unplaced])
    return alive


def rate(results: list[list[Result]], *labels: str) -> Rate:
    """The share of right results with these labels, or without labels the share of wholly right cases."""
    if labels:
        outcomes = [result.right for case in results for result in case if result.label in labels]
    else:
        outcomes = [all(result.right for result in case) for case in results]
    return Rate(100 * sum(outcomes) / len(outcomes) if outcomes else math.nan, len(outcomes))
