"""Writing facts. Text gets in only as `RedactedText`, and each write stamps its version for search."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from uuid import UUID, uuid4

from pydantic_core import to_jsonable_python

from shoplore_common.contracts.facts import MAX_FACTS
from shoplore_common.database import LONG_TIMEOUT
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_common.identity import Visibility, readable_with
from shoplore_fact_memory.domain.fact import Draft, Fact, fingerprint, origin_mark
from shoplore_fact_memory.stores.facts import COLUMNS
from shoplore_fact_memory.stores.transaction import WriteTransaction, as_json
from shoplore_fact_memory.text.lexical import PLAIN_PLACEHOLDER
from shoplore_fact_memory.text.redaction import RedactedText

_UPDATE_BATCH = 500


class MemoryFull(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "memory_full",
            _("The memory holds %(limit)s facts at most. Erase some to make room.", limit=MAX_FACTS),
        )


async def insert(tx: WriteTransaction, drafts: Sequence[Draft], *, imported: bool = False) -> list[Fact]:
    """Inserts all of them, in order, or raises `MemoryFull`."""
    if not drafts:
        return []
    rows = [_new_row(tx, draft, imported) for draft in drafts]
    columns = ", ".join(rows[0])
    inserted = await tx.fetch(
        f"""
        WITH counted AS (
            UPDATE memories SET last_number = last_number + $2, fact_count = fact_count + $2
            WHERE workspace_id = $1 AND fact_count + $2 <= {MAX_FACTS} RETURNING last_number - $2 AS before
        )
        INSERT INTO facts (workspace_id, number, {columns})
        SELECT $1, before + ordinality, {columns}
        FROM counted, json_populate_recordset(NULL::facts, $3) WITH ORDINALITY
        RETURNING {COLUMNS}
        """,
        len(rows),
        as_json(rows),
    )
    if not inserted:
        raise MemoryFull
    new = sorted(map(Fact._make, inserted), key=lambda fact: fact.number)
    tx.written.inserted += new
    return new


async def correct(tx: WriteTransaction, fact: Fact, text: RedactedText) -> Fact:
    """Gives the fact new words, and keeps the old ones as an earlier wording."""
    await tx.insert("wordings", [_wording(tx, fact)])
    return await _change(tx, fact, text=text, fingerprint=fingerprint(tx.workspace, text), corrected=True)


async def rewrite(tx: WriteTransaction, fact: Fact, text: RedactedText) -> Fact:
    """Changes the words in place, with no earlier wording: for a risen count, or a name that is filled in."""
    words = {"text": text, "fingerprint": fingerprint(tx.workspace, text)}
    return await _update(tx, fact, words | {"updated_at": tx.now})


async def set_dates(
    tx: WriteTransaction, fact: Fact, valid_from: date | None, valid_until: date | None
) -> Fact:
    # A last day that someone chooses is the fact's own, even while a replacement is planned.
    is_chosen = fact.own_last_day and valid_until != fact.valid_until
    own_last_day = (valid_until or date.max) if is_chosen else fact.own_last_day
    return await _change(tx, fact, valid_from=valid_from, valid_until=valid_until, own_last_day=own_last_day)


async def set_replacement(tx: WriteTransaction, fact: Fact, replacement: Fact) -> Fact:
    """For a fact that is about to be withdrawn for its replacement."""
    await take_place(tx, fact, replacement)
    return await _update(tx, fact, {"replaced_by": replacement.number} | _with_own_last_day(fact))


async def plan_replacement(
    tx: WriteTransaction, fact: Fact, replacement: Fact, last_day: date, own_last_day: date
) -> Fact:
    await take_place(tx, fact, replacement)
    return await _change(
        tx, fact, replaced_by=replacement.number, valid_until=last_day, own_last_day=own_last_day
    )


async def call_off_replacement(tx: WriteTransaction, fact: Fact) -> Fact:
    await tx.execute(
        "UPDATE facts SET former_replacement = replaced_by WHERE workspace_id = $1 AND number = $2",
        fact.number,
    )
    return await _change(tx, fact, replaced_by=None, **_with_own_last_day(fact))


async def confirm(tx: WriteTransaction, fact: Fact) -> Fact:
    return await _update(tx, fact, {"confirmed_at": tx.now})


async def restore(tx: WriteTransaction, fact: Fact) -> Fact:
    """A replacement that is planned for a later day stays planned."""
    unlinked = {} if fact.own_last_day else {"replaced_by": None}
    return await _change(
        tx, fact, withdrawn_at=None, withdraw_reason=None, withdrawn_by_source=False, **unlinked
    )


async def withdraw(
    tx: WriteTransaction, numbers: Collection[int], reason: RedactedText | None, *, by_source: bool
) -> list[int]:
    """Returns the numbers of those that were not withdrawn already."""
    values = {"withdrawn_at": tx.now, "withdraw_reason": reason, "withdrawn_by_source": by_source}
    return await _update_many(tx, numbers, "withdrawn_at IS NULL", values | _attribution(tx))


async def set_visibility(tx: WriteTransaction, numbers: Collection[int], visibility: Visibility) -> list[int]:
    """The owner's choice, which outlives changes to a fact's source. Returns the numbers that changed."""
    numbers = [*numbers, *await _more_widely_known_successors(tx, numbers, visibility)]
    await _update_many(tx, numbers, "true", {"own_visibility": visibility})
    return await _update_many(tx, numbers, "visibility <> $4", {"visibility": visibility})


async def _more_widely_known_successors(
    tx: WriteTransaction, numbers: Collection[int], visibility: Visibility
) -> list[int]:
    """Hiding a wage must also hide the rise that is planned to replace it."""
    rows = await tx.fetch(
        """
        WITH RECURSIVE chain (number) AS (
            SELECT unnest($2::bigint[])
            UNION SELECT (
                SELECT replaced_by FROM facts
                WHERE workspace_id = $1 AND number = chain.number AND withdrawn_at IS NULL
            ) FROM chain WHERE number IS NOT NULL
        )
        SELECT number FROM facts
        WHERE workspace_id = $1 AND number = ANY (ARRAY(SELECT number FROM chain))
            AND number <> ALL ($2) AND visibility = ANY ($3) AND valid_from > $4
        """,
        *(list(numbers), readable_with(visibility)[:-1], tx.today),
    )
    return [row["number"] for row in rows]


async def narrow_former_rows(tx: WriteTransaction, document: UUID, visibility: Visibility) -> None:
    """Makes the facts that have no row in the document any more at least as private as it is now."""
    await tx.execute(
        """
        UPDATE facts SET visibility = $3, version = $5
        WHERE workspace_id = $1 AND document_id = $2 AND visibility = ANY ($4) AND NOT EXISTS (
            SELECT FROM source_lines l
            WHERE l.workspace_id = $1 AND l.number = coalesce(facts.stands_in_for, facts.number)
                AND l.made AND l.state = 'current'
        )
        """,
        *(document, visibility, readable_with(visibility)[:-1], tx.stamp_change()),
        timeout=LONG_TIMEOUT,
    )


async def forget_origins(tx: WriteTransaction, numbers: Collection[int]) -> None:
    """Lets the export that brought these facts bring them again."""
    await tx.execute(
        """
        UPDATE facts SET origin_business = NULL, origin_id = NULL, origin_mark = gen_random_uuid()
        WHERE workspace_id = $1 AND number = ANY ($2) AND origin_id IS NOT NULL
        """,
        list(numbers),
        timeout=LONG_TIMEOUT,
    )


async def update_each(tx: WriteTransaction, values: Mapping[int, Mapping[str, object]]) -> list[Fact]:
    """Sets the same columns of many facts, each to values of its own. `values` is by the facts' numbers."""
    updated: list[Fact] = []
    numbers = list(values)
    for start in range(0, len(numbers), _UPDATE_BATCH):
        batch = numbers[start : start + _UPDATE_BATCH]
        columns = ", ".join(values[batch[0]])
        # Each fact looks its values up by key. A join could be planned as every fact against every row.
        rows = await tx.fetch(
            f"""
            UPDATE facts SET version = $3, ({columns}) = (
                SELECT {columns} FROM jsonb_populate_record(NULL::facts, $4::jsonb -> facts.number::text)
            )
            WHERE workspace_id = $1 AND number = ANY ($2) RETURNING {COLUMNS}
            """,
            *(batch, tx.stamp_change(), to_jsonable_python({number: values[number] for number in batch})),
        )
        updated += [Fact._make(row) for row in rows]
    return updated


async def correct_for_source(
    tx: WriteTransaction, wanted: Sequence[tuple[Fact, RedactedText, date | None]]
) -> list[Fact]:
    """`correct` for many facts, each with its last day. Nobody will be told that a person did it."""
    earlier = [_wording(tx, fact) | {"by_source": True} for fact, text, _until in wanted if text != fact.text]
    await tx.insert("wordings", earlier)
    return await update_each(
        tx,
        {
            fact.number: _attribution(tx)
            | {"text": text, "fingerprint": fingerprint(tx.workspace, text), "valid_until": last_day}
            | {"corrected": fact.corrected or text != fact.text}
            for fact, text, last_day in wanted
        },
    )


async def restore_for_source(tx: WriteTransaction, numbers: Collection[int]) -> list[Fact]:
    restored = _attribution(tx) | {"withdrawn_at": None, "withdrawn_by_source": False}
    return await update_each(tx, dict.fromkeys(numbers, restored))


async def take_place(tx: WriteTransaction, old: Fact, new: Fact) -> None:
    """If `old` says a row of a source, `new` is read in that row's place, unless it has a row of its own."""
    await tx.execute(
        """
        UPDATE facts SET stands_in_for = $3, document_id = $4, peer_group = $5, place = $6,
            own_visibility = CASE WHEN visibility = $7 THEN $8 ELSE visibility END
        WHERE workspace_id = $1 AND number = $2 AND number <> $3 AND stands_in_for IS NULL
            AND EXISTS (SELECT FROM source_lines WHERE workspace_id = $1 AND number = $3)
            AND NOT EXISTS (SELECT FROM source_lines WHERE workspace_id = $1 AND number = $2 AND made)
        """,
        *(new.number, old.stands_in_for or old.number, old.document_id, old.peer_group, old.place),
        *(old.visibility, old.own_visibility),
    )


async def reindex_mentions(tx: WriteTransaction, token: str) -> None:
    """Has search index again the facts that refer to a contact."""
    await tx.execute(
        "UPDATE facts SET version = $2 WHERE workspace_id = $1 AND strpos(text, $3) > 0",
        tx.stamp_change(),
        f":{token}]",
        timeout=LONG_TIMEOUT,
    )


async def erase(tx: WriteTransaction, fact: Fact, row_texts: Collection[str]) -> list[UUID]:
    """Deletes the fact and its wordings. Returns the one-way marks that are left of them and of its rows."""
    rows = await tx.fetch(
        """
        WITH fact AS (DELETE FROM facts WHERE workspace_id = $1 AND number = $2 RETURNING *),
             earlier AS (DELETE FROM wordings WHERE workspace_id = $1 AND number = $2 RETURNING *),
             reads AS (DELETE FROM system_reads WHERE workspace_id = $1 AND number = $2),
             counted AS (UPDATE memories SET fact_count = fact_count - 1 WHERE workspace_id = $1)
        INSERT INTO erasures (workspace_id, mark, number, version, may_read_otherwise)
        SELECT $1, mark, $2, $3, $5 OR (
            SELECT $6 < applied_at FROM migrations WHERE name = '0101_editions.sql'
        ) FROM (
            SELECT fingerprint FROM fact UNION SELECT origin_mark FROM fact
            UNION SELECT fingerprint FROM earlier UNION SELECT unnest($4::uuid[])
        ) AS marks (mark)
        RETURNING mark
        """,
        fact.number,
        tx.stamp_change(),
        [fingerprint(tx.workspace, text) for text in row_texts],
        bool(PLAIN_PLACEHOLDER.search(fact.text)),
        fact.created_at,
    )
    return [row["mark"] for row in rows]


async def mark_erased_too(tx: WriteTransaction, erased_as: UUID, text: str) -> None:
    """Adds the mark of the words that an erased row is read as now."""
    await tx.execute(
        """
        INSERT INTO erasures (workspace_id, mark, number, version)
        SELECT $1, $3, number, version FROM erasures WHERE workspace_id = $1 AND mark = $2
        ON CONFLICT DO NOTHING
        """,
        erased_as,
        fingerprint(tx.workspace, text),
    )


async def erase_wording(tx: WriteTransaction, fact: Fact, text: RedactedText) -> None:
    """Deletes the earlier wordings of the fact that have these words."""
    await tx.execute(
        "DELETE FROM wordings WHERE workspace_id = $1 AND number = $2 AND fingerprint = $3",
        fact.number,
        fingerprint(tx.workspace, text),
    )


def _with_own_last_day(fact: Fact) -> dict[str, object]:
    """The columns that undo an end which was set for a replacement."""
    last_day = fact.own_last_day or fact.valid_until
    return {"valid_until": None if last_day == date.max else last_day, "own_last_day": None}


def _new_row(tx: WriteTransaction, draft: Draft, imported: bool) -> dict[str, object]:
    id_, created_at = uuid4(), min(draft.created_at or tx.now, tx.now)
    return {
        "id": id_,
        "version": tx.version,
        "text": draft.text,
        "fingerprint": fingerprint(tx.workspace, draft.text),
        "source": draft.source,
        "visibility": draft.visibility,
        "own_visibility": draft.own_visibility,
        "adder_kind": tx.actor.kind,
        "adder_id": tx.actor.id,
        "adder_member": tx.actor.holder,
        "valid_from": draft.valid_from,
        "valid_until": draft.valid_until,
        "document_id": draft.document_id,
        "place": draft.place,
        "peer_group": draft.peer_group,
        "origin_business": draft.origin_business,
        "origin_id": draft.origin_id,
        "origin_mark": draft.origin_mark or origin_mark(tx.workspace, id_),
        "imported_at": tx.now if imported else None,
        "created_at": created_at,
        "updated_at": created_at,
    }


def _wording(tx: WriteTransaction, fact: Fact) -> dict[str, object]:
    return {"number": fact.number, "text": fact.text, "fingerprint": fact.fingerprint, "replaced_at": tx.now}


def _attribution(tx: WriteTransaction) -> dict[str, object]:
    return {"updated_at": tx.now, "changer_kind": tx.actor.kind, "changer_id": tx.actor.id}


async def _change(tx: WriteTransaction, fact: Fact, **values: object) -> Fact:
    """An update that counts as someone's change to the fact."""
    return await _update(tx, fact, values | _attribution(tx))


async def _update(tx: WriteTransaction, fact: Fact, values: Mapping[str, object]) -> Fact:
    [row] = await tx.fetch(
        f"""
        UPDATE facts SET {_assignments(values)} WHERE workspace_id = $1 AND number = $2 RETURNING {COLUMNS}
        """,
        fact.number,
        tx.stamp_change(),
        *values.values(),
    )
    return Fact._make(row)


async def _update_many(
    tx: WriteTransaction, numbers: Collection[int], condition: str, values: Mapping[str, object]
) -> list[int]:
    if not numbers:
        return []
    rows = await tx.fetch(
        f"""
        UPDATE facts SET {_assignments(values)}
        WHERE workspace_id = $1 AND number = ANY ($2) AND {condition} RETURNING number
        """,
        list(numbers),
        tx.stamp_change(),
        *values.values(),
        timeout=LONG_TIMEOUT,
    )
    return [row["number"] for row in rows]


def _assignments(values: Mapping[str, object]) -> str:
    """`version = $3`, then each column with the next parameter."""
    return ", ".join(f"{column} = ${place}" for place, column in enumerate(["version", *values], start=3))
