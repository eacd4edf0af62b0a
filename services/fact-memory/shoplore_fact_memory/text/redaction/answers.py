"""Redacts an answer together with its question. Only after "What is the alarm code?" is "4471" a secret."""

import re

from ..lexical import is_full_weekday, month_named
from .folding import END, fold
from .language_data import any_word
from .redactor import Profile, Redactor
from .result import Redaction
from .spans import Span

_ASKS_WHEN = re.compile(rf"\W*{any_word('asks_when')}{END}", re.I)
_TIME_WORD = re.compile(any_word("times", "between_times"), re.I)


def redact_answer(redactor: Redactor, question: str, answer: str, profile: Profile) -> Redaction:
    """Replaces what is found in the answer on its own, and what is found in it after the question."""
    if _only_says_when(question, answer):
        return Redaction.of(answer, [])
    prefix = f"{question.rstrip('?？:. ')}: "
    in_context = [
        Span(max(span.start - len(prefix), 0), span.end - len(prefix), span.kind)
        for span in redactor.redact(prefix + answer, profile).spans
        if span.end > len(prefix)
    ]
    return redactor.redact(answer, profile).changed(answer, more=in_context)


def _only_says_when(question: str, answer: str) -> bool:
    """Alone, "Montag" and "Natale" read as names. After "Which days are you closed?" they are not."""
    return bool(_ASKS_WHEN.match(fold(question))) and all(
        is_full_weekday(word) or month_named(word) or _TIME_WORD.fullmatch(word)
        for word in re.findall(r"[^\s,]+", fold(answer).rstrip(".!"))
    )
