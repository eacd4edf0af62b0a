"""Runs redaction on threads, which businesses take in turn."""

import asyncio
import os
from collections import Counter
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
    Range,
    Redaction,
    Redactor,
    Repeats,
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
_ROWS_PER_PROGRESS_REPORT = 100


@dataclass(frozen=True)
class RawText:
    text: str
    # Strings that are known to be people.
    names: Sequence[str] = ()
    # The question that the text answers.
    question: str = ""
    # Text from our own export was redacted when it was saved, so only the fixed-form rules read it again.
    from_export: bool = False
    # The parts that its file repeats, and that were found to be plain in other rows.
    plain: Sequence[Range] = ()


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
        find = partial(_guarded, partial(self._find_details, raw, context.profile))
        [redacted] = await self._finish([raw], [await self.workers.run(find, key=context.workspace)], context)
        return redacted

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
        found: dict[int, Redaction] = {}

        async def read(batch: Mapping[int, RawText]) -> None:
            indexes = list(batch)
            for start in range(0, len(indexes), _ROWS_PER_PROGRESS_REPORT):
                some = indexes[start : start + _ROWS_PER_PROGRESS_REPORT]
                found.update(
                    zip(some, await self._find([batch[index] for index in some], context), strict=True)
                )
                if progress:
                    await progress(len(found) / len(rows))

        repeats = await self._run(partial(Repeats, rows), context)
        await read({index: texts[index] for index in repeats.samples})
        plain = await self._run(partial(repeats.known_parts, list(found.values())), context)
        await read({at: replace(raw, plain=plain[at]) for at, raw in enumerate(texts) if at not in found})
        return [found[index] for index in range(len(rows))]

    async def _run(self, work: Callable[[], T], context: RedactionContext) -> T:
        return await self.workers.run(partial(_guarded, work), key=context.workspace, never_refuse=True)

    async def _find(self, texts: Sequence[RawText], context: RedactionContext) -> list[Redaction]:
        work = [(len(raw.text), partial(self._find_details, raw, context.profile)) for raw in texts]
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
        turns, results = list(_turns(work, per_turn)), list[T]()
        for start in range(0, len(turns), _CORES):
            running = (
                self.workers.run(partial(_run_all, turn), key=context.workspace, never_refuse=True)
                for turn in turns[start : start + _CORES]
            )
            results += [result for turn in await asyncio.gather(*running) for result in turn]
        return results

    def _find_details(self, raw: RawText, profile: Profile) -> Redaction:
        if raw.from_export:
            return self._redactor.redact_fixed_forms(raw.text, profile)
        if raw.question:
            return redact_answer(self._redactor, raw.question, raw.text, profile)
        return self._redactor.redact(raw.text, profile, raw.names, plain=raw.plain)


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
    return list(map(_guarded, turn))


def _turns(work: Iterable[tuple[int, T]], per_turn: int) -> Iterator[list[T]]:
    turn, total = list[T](), 0
    for size, piece in work:
        turn.append(piece)
        if (total := total + size) >= per_turn:
            yield turn
            turn, total = [], 0
    if turn:
        yield turn
