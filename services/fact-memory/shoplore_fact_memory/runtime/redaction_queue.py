"""Runs redaction on threads, which businesses take in turn."""

import asyncio
import os
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar
from uuid import UUID

from shoplore_common.errors import Refusal
from shoplore_common.logs import describe, log
from shoplore_common.workers import Workers
from shoplore_fact_memory.domain.redacted import Redacted
from shoplore_fact_memory.text.contacts import Linker
from shoplore_fact_memory.text.readers import Row
from shoplore_fact_memory.text.records import looks_like_records
from shoplore_fact_memory.text.redaction import (
    Profile,
    Redaction,
    Redactor,
    Repeats,
    in_rounds,
    possible_products,
    read_together,
    redact_answer,
    title_in_row,
    without_own_words,
)

T = TypeVar("T")
Progress = Callable[[float], Awaitable[None]]

_CORES = min(os.cpu_count() or 1, 4)
# Bulk work gives up its thread after about this much text.
_CHARACTERS_PER_TURN = 600
# What follows the model is this much quicker.
_CHARACTERS_PER_QUICK_TURN = 20 * _CHARACTERS_PER_TURN


@dataclass(frozen=True)
class RawText:
    text: str
    # Strings that are known to be people.
    names: Sequence[str] = ()
    # The question that the text answers.
    question: str = ""
    # Text from our own export was redacted when it was saved, so only the fixed-form rules read it again.
    from_export: bool = False
    # It says nothing that was not found plain in other rows of its file.
    is_repeat: bool = False

    @property
    def effort(self) -> int:
        """Its length, or less for a repeat, which mostly skips the model."""
        return len(self.text) // 4 if self.is_repeat else len(self.text)


@dataclass(frozen=True)
class RedactionContext:
    """What redaction needs to know of one business."""

    workspace: UUID
    profile: Profile
    linker: Linker
    # The address and contact details on its Business page.
    place: str
    # Says which of some names its saved facts have as a product, room or supplier.
    products_among: Callable[[Collection[str]], Awaitable[Collection[str]]]


@dataclass(frozen=True)
class RedactedDocument:
    rows: list[Redacted]
    # Each section's title and each place's name, by the file's own words.
    titles: Mapping[str, Redacted]


class RedactionQueue:
    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        # One business can use every core. The spare thread lets another start at once beside it.
        self.workers = Workers("redaction", threads=_CORES + 1, threads_per_key=_CORES, max_waiting=64)

    async def one(self, raw: RawText, context: RedactionContext) -> Redacted:
        def redact() -> Redacted | Redaction:
            found = self._find_details(raw, context.profile)
            # Most texts have no name to look up among the facts, and so need no second turn.
            return found if _doubtful_names(raw, found) else _redacted(raw, found, (), context)

        result = await self.workers.run(partial(_guarded, redact), key=context.workspace)
        return result if isinstance(result, Redacted) else (await self._finish([raw], [result], context))[0]

    async def many(self, texts: Sequence[RawText], context: RedactionContext) -> list[Redacted]:
        """For texts that have nothing to do with each other."""
        return await self._finish(texts, await self._find(texts, context), context)

    async def document(
        self,
        rows: Sequence[Row],
        context: RedactionContext,
        *,
        from_export: bool = False,
        progress: Progress | None = None,
    ) -> RedactedDocument:
        """For all the rows of one file, each of which is read in the light of the others."""
        texts = [RawText(row.text, row.names, from_export=from_export) for row in rows]
        found = await self._find_in_rows(rows, texts, context, progress)
        if not from_export:
            found = await self._run(
                partial(read_together, self._redactor, context.profile, rows, found), context
            )

        titles = await self._run(partial(_titles, rows, found), context)
        alone = [RawText(title, from_export=from_export) for title, each in titles.items() if each is None]
        titles |= zip((raw.text for raw in alone), await self._find(alone, context), strict=True)
        texts += [RawText(title, from_export=from_export) for title in titles]
        done = await self._finish(texts, [*found, *filter(None, titles.values())], context)
        return RedactedDocument(done[: len(rows)], dict(zip(titles, done[len(rows) :], strict=True)))

    async def _find_in_rows(
        self,
        rows: Sequence[Row],
        texts: Sequence[RawText],
        context: RedactionContext,
        progress: Progress | None,
    ) -> list[Redaction]:
        """Reads them in rounds. What one round finds plain, the later ones need not read."""
        repeats, found = Repeats(), dict[int, Redaction]()

        def mark_repeats(indexes: range) -> list[RawText]:
            return [replace(texts[at], is_repeat=rows[at] in repeats) for at in indexes]

        def learn(indexes: range, marked: Sequence[RawText]) -> None:
            for at, raw in zip(indexes, marked, strict=True):
                if not (raw.is_repeat or raw.from_export):
                    repeats.learn(rows[at], found[at])

        for indexes in in_rounds(len(rows)):
            marked = await self._run(partial(mark_repeats, indexes), context)
            found.update(zip(indexes, await self._find(marked, context), strict=True))
            await self._run(partial(learn, indexes, marked), context)
            if progress:
                await progress(len(found) / len(rows))
        return [found[index] for index in range(len(rows))]

    async def _run(self, work: Callable[[], T], context: RedactionContext) -> T:
        return await self.workers.run(partial(_guarded, work), key=context.workspace, never_refuse=True)

    async def _find(self, texts: Sequence[RawText], context: RedactionContext) -> list[Redaction]:
        work = [(raw.effort, partial(self._find_details, raw, context.profile)) for raw in texts]
        return await self._in_turns(work, _CHARACTERS_PER_TURN, context)

    async def _finish(
        self, texts: Sequence[RawText], found: Sequence[Redaction], context: RedactionContext
    ) -> list[Redacted]:
        pairs = list(zip(texts, found, strict=True))
        doubts = [(len(raw.text), partial(_doubtful_names, raw, each)) for raw, each in pairs if each.guesses]
        names = set[str]().union(*await self._in_turns(doubts, _CHARACTERS_PER_QUICK_TURN, context))
        products = await context.products_among(names) if names else ()
        work = [(len(raw.text), partial(_redacted, raw, each, products, context)) for raw, each in pairs]
        return await self._in_turns(work, _CHARACTERS_PER_QUICK_TURN, context)

    async def _in_turns(
        self, work: Sequence[tuple[int, Callable[[], T]]], per_turn: int, context: RedactionContext
    ) -> list[T]:
        """Each piece of work comes with its size. Only a turn per core is queued at a time, so the
        business's own single writes get in between."""
        turns, results = deque(enumerate(_turns(work, per_turn))), dict[int, list[T]]()

        async def take_turns() -> None:
            while turns:
                place, turn = turns.popleft()
                results[place] = await self._run(partial(_run_all, turn), context)

        await asyncio.gather(*(take_turns() for _ in range(min(_CORES, len(turns)))))
        return [result for place in sorted(results) for result in results[place]]

    def _find_details(self, raw: RawText, profile: Profile) -> Redaction:
        if raw.from_export:
            return self._redactor.redact_fixed_forms(raw.text, profile)
        if raw.question:
            return redact_answer(self._redactor, raw.question, raw.text, profile)
        return self._redactor.redact(raw.text, profile, raw.names, is_repeat=raw.is_repeat)


def total_counts(texts: Iterable[Redacted]) -> dict[str, int]:
    """How many of each kind were replaced in all of them."""
    total = Counter[str]()
    for text in texts:
        total.update(text.counts)
    return dict(total)


def _titles(rows: Sequence[Row], found: Sequence[Redaction]) -> dict[str, Redaction | None]:
    """Each title as a row has it among its headings. None for one that no row has."""
    titles: dict[str, Redaction | None] = {}
    for row, each in zip(rows, found, strict=True):
        for title in (*row.section, row.place_name):
            titles[title] = titles.get(title) or title_in_row(title, row, each)
    return titles


def _doubtful_names(raw: RawText, found: Redaction) -> set[str]:
    return {raw.text[start:end] for start, end, _ in possible_products(raw.text, found)}


def _redacted(
    raw: RawText, found: Redaction, products: Collection[str], context: RedactionContext
) -> Redacted:
    found = without_own_words(raw.text, found, products, context.place)
    links = context.linker.link(raw.text, found.spans, context.profile, from_export=raw.from_export)
    # The team and its suppliers are no customer list, so their details are not counted.
    contacts = [link.span for link in links if link.token]
    strangers = tuple(
        span
        for span in found.spans
        if not any(span.start < contact.end and contact.start < span.end for contact in contacts)
    )
    records = None if raw.from_export else looks_like_records(raw.text, Redaction(found.text, strangers))
    return Redacted.of(raw.text, links, records, context.workspace)


def _guarded(work: Callable[[], T]) -> T:
    try:
        return work()
    except Exception as error:
        log.error("redaction.failed", **describe(error))
        raise Refusal.unavailable("redaction") from None


def _run_all(turn: Iterable[Callable[[], T]]) -> list[T]:
    return [work() for work in turn]


def _turns(work: Iterable[tuple[int, T]], per_turn: int) -> Iterator[list[T]]:
    turn, total = list[T](), 0
    for size, piece in work:
        turn.append(piece)
        if (total := total + size) >= per_turn:
            yield turn
            turn, total = [], 0
    if turn:
        yield turn
