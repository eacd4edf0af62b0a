"""Whether a new fact changes or contradicts an older one.

`statements` cuts each fact into a list's items, a row's cells or a sentence's clauses, and `rule` compares
them. Values are compared in one unit, so 8am equals 08:00. A supplier, a tool and a contact count as values.
A fact that announces a change ("now", "no longer") may word its subject more freely. No model is used, only
each language's `conflicts.txt`.

A conflict marks both facts as not settled, so the rule is strict, and leaves doubtful pairs to the writer.
It misses pairs that have no topic in common or need knowledge of the world, and a new colour, material or
person unless the fact says that it changed. It wrongly flags some pairs that differ only in a verb, such as
"Tyres are stored for free" and "Tyres are fitted for €15".
"""

from collections.abc import Mapping

from shoplore_fact_memory.text.lexical import known_language

from .lexicon import load_lexicon
from .rule import is_conflict
from .statements import forget_texts, parse

__all__ = ["announces_change", "conflicting", "contradicts", "forget_texts", "warm_up"]


def contradicts(old: str, new: str, language: str | None = None) -> bool:
    """True when the two give one thing different values of one kind, or one plainly denies the other."""
    return bool(conflicting(new, {0: old}, language))


def conflicting(new: str, candidates: Mapping[int, str], language: str | None = None) -> list[int]:
    """The keys of the candidates that `new` contradicts, in their order."""
    statements = parse(new, language)
    return [
        key for key, old in candidates.items() if old != new and is_conflict(parse(old, language), statements)
    ]


def announces_change(text: str, language: str | None = None) -> bool:
    """Whether it has words such as "goes up" or "has moved"."""
    return any("CHANGE" in statement.marks for statement in parse(text, language))


def warm_up(language: str | None = None) -> None:
    """Load a language's word lists, which its first comparison would otherwise do."""
    load_lexicon(known_language(language))
    parse("", language)
