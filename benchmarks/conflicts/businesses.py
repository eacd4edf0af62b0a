"""Whole businesses whose facts all hold at once, with later statements that make one of them out of date.

In a `businesses.txt`, "# language name" starts a business and each further line is a fact. Below a fact,
"  = " starts a plain change of its price, time or day, and "  ~ " a contradiction in other words.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

PLAIN, REWORDED, COMPATIBLE = "plain change", "reworded contradiction", "compatible"
_MARKS = {"  = ": PLAIN, "  ~ ": REWORDED}
# A file of pairs gives each language a memory of at least this many facts.
_MIN_MEMORY_SIZE = 100


@dataclass(frozen=True)
class Statement:
    kind: str
    old: str
    new: str


@dataclass
class Business:
    language: str | None
    facts: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    is_consistent: bool = True


def load(path: Path) -> list[Business]:
    return {".txt": _written, ".jsonl": _pairs, ".json": _collections}[path.suffix](path)


def _written(path: Path) -> list[Business]:
    businesses: list[Business] = []
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            businesses.append(Business(line.split()[1]))
        elif kind := _MARKS.get(line[:4]):
            businesses[-1].statements.append(Statement(kind, businesses[-1].facts[-1], line[4:]))
        else:
            businesses[-1].facts.append(line)
    return businesses


def _pairs(path: Path) -> list[Business]:
    """Lines of {old, new, label, language}. A language's old facts make one memory, filled up with others."""
    pairs = [json.loads(line) for line in path.read_bytes().splitlines()]
    by_language = defaultdict(list)
    for pair in pairs:
        kind = REWORDED if pair["label"] == "conflict" else COMPATIBLE
        by_language[pair.get("language")].append(Statement(kind, pair["old"], pair["new"]))
    businesses = []
    for language, statements in by_language.items():
        own = dict.fromkeys(statement.old for statement in statements)
        facts = list(own | dict.fromkeys(pair["old"] for pair in pairs))[: max(len(own), _MIN_MEMORY_SIZE)]
        businesses.append(Business(language, facts, statements, is_consistent=False))
    return businesses


def _collections(path: Path) -> list[Business]:
    """A set of the search benchmark."""
    return [
        Business(each.get("language"), list(dict.fromkeys(fact["text"] for fact in each["facts"])))
        for each in json.loads(path.read_bytes())["collections"]
    ]
