"""Whether a new fact seems to change or contradict an older one."""

import re
from collections.abc import Mapping

__all__ = ["conflicting", "contradicts"]

_WORD = re.compile(r"[^\W\d_]{3,}")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_NEGATION = re.compile(r"\b(?:no|not|never|nicht|kein\w*)\b|n['’]t\b")


def contradicts(old: str, new: str) -> bool:
    """True when both facts use the same words but other numbers, or only one is negated."""
    return bool(conflicting(new, {0: old}))


def conflicting(new: str, candidates: Mapping[int, str]) -> list[int]:
    """The keys of the candidates that `new` contradicts, in their order."""
    words, claim = _analyse(new)
    others = {key: _analyse(text) for key, text in candidates.items()}
    return [
        key
        for key, (other_words, other_claim) in others.items()
        if claim != other_claim and len(words & other_words) > 0.7 * len(words | other_words)
    ]


def _analyse(text: str) -> tuple[set[str], tuple[bool, set[str]]]:
    plain, negations = _NEGATION.subn(" ", text.casefold())
    return set(_WORD.findall(plain)), (negations > 0, set(_NUMBER.findall(plain)))
