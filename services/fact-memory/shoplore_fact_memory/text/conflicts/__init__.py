"""Whether a new fact changes or contradicts an older one. Pure; keeps nothing of the facts."""

from collections.abc import Mapping

from shoplore_fact_memory.text.lexical import known_language

from .lexicon import load_lexicon
from .rule import is_conflict
from .statements import parse

__all__ = ["conflicting", "contradicts", "warm_up"]


def contradicts(old: str, new: str, language: str | None = None) -> bool:
    """True when the two give one thing different values of one kind, or one plainly denies the other."""
    return bool(conflicting(new, {0: old}, language))


def conflicting(new: str, candidates: Mapping[int, str], language: str | None = None) -> list[int]:
    """The keys of the candidates that `new` contradicts, in their order."""
    statements = parse(new, language)
    return [
        key for key, old in candidates.items() if old != new and is_conflict(parse(old, language), statements)
    ]


def warm_up(language: str | None = None) -> None:
    """Load a language's word lists, which its first comparison would otherwise do."""
    load_lexicon(known_language(language))
    parse("", language)
