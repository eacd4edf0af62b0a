"""Redacts an answer together with its question. Only after "What is the alarm code?" is "4471" a secret."""

from .redactor import Profile, Redactor
from .result import Redaction
from .spans import Span


def redact_answer(redactor: Redactor, question: str, answer: str, profile: Profile) -> Redaction:
    """Replaces what is found in the answer on its own, and what is found in it after the question."""
    prefix = f"{question.rstrip('?？:. ')}: "
    in_context = [
        Span(max(span.start - len(prefix), 0), span.end - len(prefix), span.kind)
        for span in redactor.redact(prefix + answer, profile).spans
        if span.end > len(prefix)
    ]
    return redactor.redact(answer, profile).changed(answer, more=in_context)
