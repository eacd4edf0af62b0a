"""Until the owner settles a conflict, the likelier of its facts is recalled first."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import pairwise

from shoplore_fact_memory.domain.fact import Fact


def settle(ranked: Sequence[Fact], conflicts: Iterable[Sequence[int]]) -> list[Fact]:
    """The ranking, with each fact moved up ahead of any that it takes precedence over."""
    facts = {fact.number: fact for fact in ranked}
    ahead: dict[int, list[Fact]] = {}
    for numbers in conflicts:
        rivals = sorted((facts[number] for number in numbers if number in facts), key=_precedence)
        for loser, winner in pairwise(rivals):
            ahead.setdefault(loser.number, []).append(winner)

    ordered: dict[int, Fact] = {}
    waiting = list(reversed(ranked))
    while waiting:
        fact = waiting[-1]
        if first := [winner for winner in ahead.pop(fact.number, []) if winner.number not in ordered]:
            waiting += sorted(first, key=_precedence)
        else:
            ordered.setdefault(fact.number, waiting.pop())
    return list(ordered.values())


def _precedence(fact: Fact) -> tuple[bool, datetime, int]:
    """What the owner wrote, corrected or approved in a file comes before an agent's. Then the newer."""
    is_the_owners = fact.corrected or fact.source in ("owner", "interview", "brief", "import")
    return is_the_owners, fact.updated_at, fact.number
