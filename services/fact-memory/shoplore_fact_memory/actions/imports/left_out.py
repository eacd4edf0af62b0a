"""What an import leaves out, where, and why. The file's own words in that are redacted."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from shoplore_common import places
from shoplore_common.contracts.imports import LeftOut
from shoplore_common.i18n import _, join, ngettext
from shoplore_fact_memory.domain.imports import Report
from shoplore_fact_memory.runtime.redaction_queue import RawText, RedactionContext
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.text.readers import Contents, Skip

_MAX_OF_A_KIND = 20
_MAX_NAMES = 60
_MAX_PLACES = 200
_MAX_REASONS = 100
_MAX_ROWS_NAMED = 1000
_RECORDS = _("It looks like people's records. Write down what it shows instead.")


async def describe(
    scope: WorkspaceScope,
    context: RedactionContext,
    report: Report,
    contents: Contents,
    record_blocks: Collection[int],
    skips: Sequence[Skip],
) -> None:
    """Fills in the report's `skipped`, `left_out` and `warnings`."""
    notes, notices = contents.notes[:_MAX_OF_A_KIND], contents.notices[:_MAX_OF_A_KIND]
    blocks = [contents.blocks[place] for place in sorted(record_blocks)]
    parts = [Skip(0, _RECORDS, block.place_name, block.place_detail) for block in blocks]
    # Whole sheets and columns first, so that a long run of rows cannot push them off the list.
    listed = sorted([*parts, *skips], key=lambda skip: bool(skip.row))[:_MAX_PLACES]
    names = [name for notice in notices for name in notice.names[:_MAX_NAMES]]
    raw = sorted({*notes, *names, *(skip.place_name for skip in listed)})
    redacted = dict(
        zip(raw, await scope.app.redaction.many([RawText(text) for text in raw], context), strict=True)
    )

    def quoted(texts: Sequence[str]) -> list[str]:
        return [
            _("“%(name)s”", name=places.marked(redacted[text].text)) for text in texts[:_MAX_NAMES] if text
        ]

    def place(skip: Skip) -> str:
        detail = skip.place_detail or (places.numbered("row", skip.row) if skip.row else "")
        return join(*quoted([skip.place_name]), places.marked(detail), separator=", ")

    report.skipped = sum(bool(skip.row) for skip in skips) + sum(
        r.block in record_blocks for r in contents.rows
    )
    report.left_out = [LeftOut(place=place(skip), reason=skip.reason) for skip in listed]
    report.warnings += [
        *contents.warnings,
        *(notice.naming(join(*quoted(notice.names), separator=", ")) for notice in notices),
        *(
            _(
                "Left out, because it looks like people's records: %(place)s. "
                "Write down what it shows instead.",
                place=place(part),
            )
            for part in parts[:_MAX_OF_A_KIND]
        ),
        *(
            _("The file says: %(note)s", note=redacted[note].text)
            for note in notes
            if not redacted[note].records
        ),
        *_rows_by_reason(
            [
                skip
                for skip in skips
                if skip.row and skip.place_detail in ("", places.numbered("row", skip.row))
            ]
        ),
    ]


def _rows_by_reason(skips: Sequence[Skip]) -> list[str]:
    rows = defaultdict[str, list[int]](list)
    for skip in skips:
        rows[skip.reason].append(skip.row)
    return [_skipped(sorted(numbers), reason) for reason, numbers in list(rows.items())[:_MAX_REASONS]]


def _skipped(numbers: Sequence[int], reason: str) -> str:
    rows = ", ".join(map(str, numbers[:_MAX_ROWS_NAMED]))
    if (more := len(numbers) - _MAX_ROWS_NAMED) > 0:
        return _("Skipped rows %(rows)s and %(more)s more: %(reason)s", rows=rows, more=more, reason=reason)
    return ngettext(
        "Skipped row %(rows)s: %(reason)s",
        "Skipped rows %(rows)s: %(reason)s",
        len(numbers),
        rows=rows,
        reason=reason,
    )
