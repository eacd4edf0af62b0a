"""Redacts a file's rows and their sections' titles. The raw text is never stored."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from shoplore_fact_memory.actions.imports import left_out
from shoplore_fact_memory.domain import system_reads
from shoplore_fact_memory.domain.imports import Report
from shoplore_fact_memory.domain.redacted import Redacted
from shoplore_fact_memory.domain.rows import RedactedRow, as_uuid
from shoplore_fact_memory.domain.sections import Path
from shoplore_fact_memory.domain.visibility import from_file
from shoplore_fact_memory.runtime.redaction_queue import (
    Progress,
    RawText,
    RedactedDocument,
    RedactionContext,
    total_counts,
)
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.text.readers import Contents, Row, Skip

_MAX_PLACE_NAME = 100
# The fields of a row that hold none of the file's words. Any other is redacted below, or left empty.
_HARMLESS = {
    "number",
    "valid_from",
    "valid_until",
    "created_at",
    "source",
    "place_detail",
    "is_note",
    "doubt",
    "page",
}


@dataclass
class FileRedaction:
    scope: WorkspaceScope
    context: RedactionContext
    # True for this installation's own export, whose text was redacted when it was saved.
    is_signed: bool
    # The redacted form of each raw title, and how many different titles have had each redacted form.
    _titles: dict[str, str] = field(default_factory=dict)
    _title_uses: Counter[str] = field(default_factory=Counter)

    async def texts(self, texts: Iterable[str]) -> list[Redacted]:
        raw = [RawText(text, from_export=self.is_signed) for text in texts]
        return await self.scope.app.redaction.many(raw, self.context)

    async def document(self, rows: Sequence[Row], progress: Progress | None = None) -> RedactedDocument:
        named = [replace(r, text=system_reads.name_in(r.text)) if r.source == "system" else r for r in rows]
        queue = self.scope.app.redaction
        return await queue.document(named, self.context, from_export=self.is_signed, progress=progress)

    async def record_blocks(self, contents: Contents) -> dict[int, Redacted]:
        """The blocks that are people's records, by their indexes."""
        samples = await self.texts(block.sample for block in contents.blocks)
        return {index: sample for index, sample in enumerate(samples) if sample.records}

    async def rows(self, contents: Contents, report: Report, progress: Progress) -> list[RedactedRow]:
        """The rows that may be stored. What was replaced or left out goes into the report."""
        blocks, skips = await self.record_blocks(contents), list(contents.skipped)
        usable = [row for row in contents.rows if row.block not in blocks]
        distinct = await asyncio.to_thread(_without_repeats, usable)
        done = await self.document([*distinct, *contents.lines], progress)
        for title, redacted in done.titles.items():
            # The sheets "Ann" and "Bo" stay two sections: "[person]" and "[person] (2)".
            self._title_uses[redacted.text] += 1
            uses = self._title_uses[redacted.text]
            self._titles[title] = redacted.text if uses == 1 else f"{redacted.text} ({uses})"
        pairs = list(zip([*distinct, *contents.lines], done.rows, strict=True))
        for row, text in pairs[: len(distinct)]:
            if refusal := text.refusal("text"):
                skips.append(Skip(row.number, refusal.problem.message, row.place_name, row.place_detail))
        report.repeated, report.redacted = (
            len(usable) - len(distinct),
            total_counts(done.rows[: len(distinct)]),
        )
        await left_out.describe(self.scope, self.context, report, contents, blocks, skips)
        return await asyncio.to_thread(
            lambda: [self._row(row, text) for row, text in pairs if not text.records]
        )

    def path(self, titles: Path) -> Path | None:
        """Returns a section's titles, redacted. None if no row is under one of them. Call it after `rows`."""
        known = tuple(self._titles[title] for title in titles if title in self._titles)
        return known if len(known) == len(titles) else None

    def _row(self, row: Row, redacted: Redacted) -> RedactedRow:
        has_origin, place_name = row.origin and row.id, self._titles[row.place_name]
        return RedactedRow(
            **{name: getattr(row, name) for name in _HARMLESS},
            text=system_reads.with_name(row.text, redacted.text) if row.source == "system" else redacted.text,
            key_end=redacted.offset(row.key_end),
            bare_start=redacted.offset(row.bare_start),
            place_name=place_name if len(place_name) <= _MAX_PLACE_NAME else "",
            section=self.path(row.section) or (),
            visibility=from_file(row.visibility) if row.visibility else None,
            origin=str(as_uuid(row.origin)) if has_origin and row.origin else None,
            id=str(as_uuid(row.id)) if has_origin and row.id else None,
            placement=row.placement,
            aliases=redacted.aliases,
        )


def _without_repeats(rows: Sequence[Row]) -> list[Row]:
    """Drops repeated rows. It compares raw words, since two shifts of a rota may differ only in a name."""
    first: dict[object, Row] = {}
    for row in rows:
        words = row.section, normalized(row.text), row.visibility
        first.setdefault((row.origin, row.id) if row.origin and row.id else words, row)
    return list(first.values())
