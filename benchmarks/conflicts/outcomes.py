"""The service's steps: search finds the five nearest facts, and the rule judges them."""

from collections.abc import Callable, Iterator

from shoplore_fact_memory.text.conflicts import conflicting
from shoplore_fact_memory.text.search import Index

from .businesses import COMPATIBLE, Business

FALSE_CONFLICT, SHOWN = "false conflict", "outdated fact shown"

# What was measured, whether it happened, and the two facts.
Outcome = tuple[str, bool, str, str]


def outcomes(business: Business, redact: Callable[[str], str] = str) -> Iterator[Outcome]:
    facts, index = list(map(redact, business.facts)), Index(business.language)

    def check(text: str) -> tuple[list[str], list[str]]:
        similar = {key: facts[key] for key in index.neighbours(text)}
        return list(similar.values()), [facts[key] for key in conflicting(text, similar, business.language)]

    for key, fact in enumerate(facts):
        if business.is_consistent:
            _, rivals = check(fact)
            yield FALSE_CONFLICT, bool(rivals), " | ".join(rivals), fact
        index.put(key, fact)
    for statement in business.statements:
        old, new = redact(statement.old), redact(statement.new)
        similar, rivals = check(new)
        yield statement.kind, old in rivals, old, new
        if statement.kind != COMPATIBLE:
            yield SHOWN, old in similar, old, new
