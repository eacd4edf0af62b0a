"""Compares lines of the Business page with facts. It stores nothing: see `actions/page` for that."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from heapq import nlargest
from operator import itemgetter
from typing import Self

from shoplore_common.contracts.page_lines import Line, LineChange
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.page import History
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps.superseding import Plan
from shoplore_fact_memory.stores import facts
from shoplore_fact_memory.stores.transaction import Transaction
from shoplore_fact_memory.text import updates
from shoplore_fact_memory.text.search import Index

_NEIGHBOURS = 5
# More than a full page has, unless it is written to be slow.
_MAX_SEARCHES = 600
# More than the prices that one line of a page holds.
_CHANGES_PER_LINE = 30
# How many replacements are followed from a fact to the one that holds today.
_MAX_CHAIN = 20


@dataclass(frozen=True)
class Disagreement:
    history: History
    # True if the line holds what the fact used to say. Otherwise it only seems to contradict the fact.
    is_known: bool


@dataclass(frozen=True)
class Comparison:
    """Made by `load`. It runs no query after that, so it can be used in a thread."""

    scope: WorkspaceScope
    today: date
    # For each line, the facts nearest to it that hold today.
    near: Mapping[Line, Sequence[Fact]]
    reader: updates.PageReader

    @classmethod
    async def load(cls, scope: WorkspaceScope, lines: Collection[Line]) -> Self:
        def search(index: Index) -> dict[Line, list[int]]:
            queries = [(line, query) for line in lines for query in updates.subjects(line.text, line.heading)]
            found: dict[Line, list[int]] = {line: [] for line in lines}
            for line, query in queries[:_MAX_SEARCHES]:
                found[line] += index.neighbours(query, limit=_NEIGHBOURS)
            return found

        today, reader = scope.workspace.today(), updates.PageReader(scope.workspace.language)
        if not lines:
            return cls(scope, today, {}, reader)
        numbers = await (await scope.index()).use(search, characters=sum(len(line.text) for line in lines))
        async with scope.read_transaction() as tx:
            found = await facts.by_numbers(tx, {number for each in numbers.values() for number in each})
        usable = {n: fact for n, fact in found.items() if holds_on(fact, today) and fact.source != "system"}
        near = {
            line: [usable[n] for n in dict.fromkeys(each) if n in usable] for line, each in numbers.items()
        }
        return cls(scope, today, near, reader)

    def most_like(self, line: Line, histories: Iterable[History]) -> list[History]:
        """The few that could bear on the line, oldest first: those of its nearest facts, and the changes
        that have most in common with it."""
        near = {fact.number for fact in self.near[line]}
        nearest, scored = [], []
        for history in histories:
            if history.first.number in near:
                nearest.append(history)
            elif history.former:
                formers = map(self.scope.fill_in, history.former)
                scored.append(
                    (max(self.reader.overlap(line.text, line.heading, each) for each in formers), history)
                )
        best = [history for score, history in nlargest(_CHANGES_PER_LINE, scored, key=itemgetter(0)) if score]
        return sorted([*nearest, *best], key=lambda history: history.first.number)

    def disagreements(self, line: Line, histories: Iterable[History]) -> list[Disagreement]:
        """Those of the histories that would each change the line. Those that are certain come first."""
        found = []
        for history in histories:
            if self._follow(line, line.text, history) != line.text:
                found.append(Disagreement(history, is_known=True))
            elif self._agree(line, line.text, history) != line.text:
                found.append(Disagreement(history, is_known=False))
        return sorted(found, key=lambda each: not each.is_known)

    def change(self, line: Line, histories: Sequence[History]) -> LineChange | None:
        """The line as it should read after all of these. None if it is right as it is."""
        text = line.text
        for history in histories:
            texts = map(self.scope.fill_in, [*history.former, history.current or ""])
            if any(self.reader.overlap(line.text, line.heading, each) for each in texts):
                text = self._agree(line, self._follow(line, text, history), history)
        if text == line.text:
            return None
        return LineChange(section=line.section, heading=line.heading, old=line.text, new=text)

    def changes(self, histories: Sequence[History]) -> list[LineChange]:
        return [change for line in self.near if (change := self.change(line, histories))]

    def fact_after(self, line: Line, fact: Fact) -> str | None:
        """The fact as it should read if the line is right."""
        return self.reader.fact_after(line.text, line.heading, self.scope.fill_in(fact.text))

    def _follow(self, line: Line, text: str, history: History) -> str:
        if not history.former:
            return text
        fill_in, chain = self.scope.fill_in, (history.first.number, history.last.number)
        near = [fact for fact in self.near[line] if fact.number not in chain]
        # A fact that was told later may have the new value. It is no reason to keep the old: "Tom has left".
        later = [fact for fact in near if fact.created_at > history.first.created_at]
        successors = [fill_in(fact.text) for fact in later if _may_succeed(fact, history.first)]
        others = [fill_in(fact.text) for fact in near if fact.document_id or fact not in later]
        may_be_told = history.last.visibility != "owners" or history.first.visibility == "owners"
        current = fill_in(history.current) if history.current and may_be_told else None
        for former in history.former:
            text = self.reader.follow(
                text, line.heading, fill_in(former), successors, others, current=current
            )
        return text

    def _agree(self, line: Line, text: str, history: History) -> str:
        fact = history.last
        if history.current is None or (_is_temporary(fact) and not fact.document_id):
            return text
        # Customers read the page. What an oil change costs the owner is no correction of its price there.
        if fact.visibility == "owners":
            return text
        fill_in = self.scope.fill_in
        near = [other for other in self.near[line] if other.number != fact.number]
        # A file may hold last year's prices beside this year's. The line need agree with only one.
        peers = [
            fill_in(each.text) for each in near if each.document_id and each.document_id == fact.document_id
        ]
        others = [fill_in(each.text) for each in near]
        return self.reader.agree(text, line.heading, fill_in(history.current), peers, others)


async def histories(tx: Transaction, starts: Iterable[Fact]) -> list[History]:
    """Leaves out the facts that do not bear on the page today: those to come, and those only interrupted."""
    chains = [[fact] for fact in starts]
    for _ in range(_MAX_CHAIN):
        ended = [chain for chain in chains if not chain[-1].is_live(tx.today) and chain[-1].replacement_id]
        following = await facts.by_ids(tx, [id_ for chain in ended if (id_ := chain[-1].replacement_id)])
        if not (by_id := {fact.id: fact for fact in following}):
            break
        for chain in ended:
            chain += [by_id[id_]] if (id_ := chain[-1].replacement_id) in by_id else []
    return [history for chain in chains if (history := _history(chain, tx.today))]


def if_reworded(fact: Fact, words: str | None) -> History:
    """What the fact's history would be if it took these words, or with None if it were withdrawn."""
    return History(fact, fact, (fact.text,), words)


def if_replaced(old: Fact, new: Fact, plan: Plan) -> History:
    return History(old, new, (old.text,), plan.row or "\n".join(filter(None, [plan.rest, new.text])))


def holds_on(fact: Fact, day: date) -> bool:
    return fact.is_live(day) and (fact.valid_from or day) <= day


def bears_on_page(new: Fact, old: Fact, today: date) -> bool:
    """A change that starts later reaches the page on its first day. A week's offer never does."""
    return holds_on(new, today) and (_is_temporary(old) or not _is_temporary(new))


def _history(chain: Sequence[Fact], today: date) -> History | None:
    first, last = chain[0], chain[-1]
    said = [text for fact in chain for text in (*(text for text, _ in fact.wordings or ()), fact.text)]
    if not last.is_live(today):
        return History(first, last, tuple(said), None)
    return History(first, last, tuple(said[:-1]), last.text) if bears_on_page(last, first, today) else None


def _may_succeed(fact: Fact, former: Fact) -> bool:
    return not _is_temporary(fact) and (fact.visibility != "owners" or former.visibility == "owners")


def _is_temporary(fact: Fact) -> bool:
    return (fact.own_last_day or fact.valid_until or date.max) != date.max
