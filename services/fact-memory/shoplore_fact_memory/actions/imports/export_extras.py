"""Imports what a Shoplore export has besides facts: the Business page, keep list, contacts and sources."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from typing import Any
from uuid import UUID

from shoplore_common.contracts.business import TITLES, SectionsChange
from shoplore_common.contracts.contacts import MAX_CONTACTS, NewContact
from shoplore_common.contracts.documents import MAX_DOCUMENTS
from shoplore_common.contracts.sources import ANSWER_KEY, MAX_ANSWERS, MAX_KEEP_TERMS
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_fact_memory.actions.imports.redacting import FileRedaction
from shoplore_fact_memory.domain import document_match
from shoplore_fact_memory.domain.contacts import new_contact
from shoplore_fact_memory.domain.fact import Fact
from shoplore_fact_memory.domain.imports import Extras, Import, StagedRow
from shoplore_fact_memory.domain.keep_list import distinct
from shoplore_fact_memory.domain.plan import Plan
from shoplore_fact_memory.domain.rows import Line, RedactedRow
from shoplore_fact_memory.domain.sources import Answer, Brief, TypedSource
from shoplore_fact_memory.domain.visibility import from_file
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import typed_sources
from shoplore_fact_memory.steps.editions.adopt import adopt_lines
from shoplore_fact_memory.steps.editions.apply import Applied
from shoplore_fact_memory.stores import contacts, documents, fact_writes, facts, keep_lists, lines, sources
from shoplore_fact_memory.stores.transaction import WriteTransaction
from shoplore_fact_memory.text.contacts import Contact
from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.text.readers import Contents, ExportedDocument
from shoplore_fact_memory.text.redaction import RedactedText, is_card_number


async def redaction_for(scope: WorkspaceScope, contents: Contents, *, is_signed: bool) -> FileRedaction:
    """Returns a redaction that already uses the keep list, contacts and address that the
    file itself brings.
    """
    scope = replace(scope, directory=scope.directory.extended(_new_contacts(scope, contents)))
    context = await scope.redaction_context()
    terms = distinct([*context.profile.keep, *(term for term in contents.keep if not is_card_number(term))])
    profile = replace(context.profile, keep=tuple(terms[:MAX_KEEP_TERMS]))
    its_place = contents.sections.get("place")
    place = "\n".join([context.place, *(its_place.values() if isinstance(its_place, dict) else ())])
    return FileRedaction(scope, replace(context, profile=profile, place=place), is_signed)


async def take_in(
    scope: WorkspaceScope, import_: Import, contents: Contents, redaction: FileRedaction
) -> Import:
    """Returns the import with an export's extras, to wait for approval. Call it after `redaction.rows`."""
    if contents.format != "shoplore":
        return import_
    warnings, extras = import_.report.warnings, await _redacted_sources(redaction, contents)
    here = {contact.id for contact in scope.directory.visible("owners")}
    everyone = redaction.scope.directory.visible("owners")
    extras.contacts = [contact for contact in everyone if contact.id not in here]
    names = {contact.name.casefold() for contact in everyone}
    if any(str(given.get("name")).casefold() not in names for given in contents.contacts):
        warnings.append(_("Some of the file's contacts are left out: they could not be read, or do not fit."))
    kept, terms = (await scope.redaction_context()).profile.keep, redaction.context.profile.keep
    if len(terms) == MAX_KEEP_TERMS and not set(contents.keep) <= set(terms):
        warnings.append(_("The keep list is full, so some of the file's terms are left out."))
    sections = _fitting_sections(contents.sections, warnings)
    return replace(import_, sections=sections, keep=list(terms[len(kept) :]), extras=extras)


async def save_terms_and_contacts(tx: WriteTransaction, import_: Import) -> WriteTransaction:
    """Returns the transaction with the new contacts in its directory."""
    if import_.keep:
        await keep_lists.save(tx, distinct([*await keep_lists.read(tx), *import_.keep])[:MAX_KEEP_TERMS])
    if new := import_.extras.contacts:
        if len(await contacts.read_all(tx)) + len(new) > MAX_CONTACTS:
            raise Refusal(
                "memory_full",
                _("Team and suppliers would have over %(limit)s entries. Delete some.", limit=MAX_CONTACTS),
            )
        await contacts.save(tx, new)
    return replace(tx, directory=tx.directory.extended(new))


async def save_sources(
    tx: WriteTransaction, import_: Import, planned: Plan, applied: Applied, staged: Sequence[StagedRow]
) -> list[Fact]:
    """Ties the added facts to their sources. Returns the facts whose words became live, as they are now."""
    extras = import_.extras
    brought: list[TypedSource] = [sources.interview_from(extras.answers)] if extras.answers else []
    if extras.brief:
        brought.append(Brief(RedactedText.stored(extras.brief), extras.brief_visibility))
    for source in brought:
        # The export's interview or brief is taken only if this business has none yet.
        if not (await sources.read(tx, source.kind)).author:
            await typed_sources.adopt(tx, source, extras.brief_corrections, applied.live)

    fact_of = {step.row.origin_mark: applied.added.get(step.index, step.twin) for step in planned.steps}
    added_by_row = {s.row.number: applied.added[s.index] for s in planned.steps if s.index in applied.added}
    rows_of = defaultdict[UUID, list[RedactedRow]](list)
    for each in staged:
        if each.row.placement:
            rows_of[UUID(each.row.placement.document)].append(each.row)
    live = {fact.number: fact for fact in applied.live}
    for document in extras.documents:
        placed = await _save_document(tx, import_, document, rows_of[UUID(document.id)], fact_of, live)
        live |= {fact.number: fact for fact in placed}
        live |= await _place_stand_ins(tx, rows_of[UUID(document.id)], fact_of, added_by_row, live)
    return list(live.values())


async def _place_stand_ins(
    tx: WriteTransaction,
    rows: Sequence[RedactedRow],
    fact_of: Mapping[UUID | None, Fact | None],
    added_by_row: Mapping[int, Fact],
    added: Mapping[int, Fact],
) -> dict[int, Fact]:
    """Ties each replacement, such as next month's price, to its row's fact again. Returns the facts that
    changed.
    """
    changed: set[int] = set()
    for row in rows:
        assert row.placement
        found = fact_of.get(row.origin_mark) if row.origin_mark else None
        if not (found and (first := added.get(found.number))):
            continue
        others = list(filter(None, map(added_by_row.get, row.placement.stand_ins)))
        for other in others:
            await fact_writes.take_place(tx, first, other)
            changed |= {first.number, other.number}
        # The row has no last day, but its fact ends the day before another starts. So it ends only because of
        # that replacement, and must go on if the replacement is cancelled.
        if (eve := first.valid_until) and first.text == row.text and not row.valid_until:
            planned = [other for other in others if other.valid_from and (other.valid_from - eve).days == 1]
            if planned:
                await fact_writes.plan_replacement(tx, first, planned[0], eve, date.max)
    return await facts.by_numbers(tx, changed) if changed else {}


async def _save_document(
    tx: WriteTransaction,
    import_: Import,
    exported: ExportedDocument,
    rows: Sequence[RedactedRow],
    fact_of: Mapping[UUID | None, Fact | None],
    added: Mapping[int, Fact],
) -> list[Fact]:
    """Saves an exported document and its lines. Returns the added facts that now belong to it.

    The document keeps its id, so that a later export adds its new rows to the same one.
    """
    id_, names = UUID(exported.id), await documents.names(tx)
    adopted, own = list[Line](), dict[int, Mapping[str, object]]()
    for row in rows:
        assert row.placement
        fact = fact_of.get(row.origin_mark) if row.origin_mark else None
        made = bool(
            fact and row.placement.made and fact.number in added and not added[fact.number].document_id
        )
        line = Line(row, fact.number if fact else None, made, row.visibility or "public", row.placement.state)
        if made or id_ not in names:
            adopted.append(replace(line, row=replace(row, visibility=None)))
        if fact and made:
            chosen = fact.visibility if row.visibility else None
            own[fact.number] = {
                "document_id": id_,
                "peer_group": id_,
                "place": row.place,
                "own_visibility": chosen,
            }
    if not own or (id_ not in names and len(names) >= MAX_DOCUMENTS):
        return []
    if id_ not in names:
        name = RedactedText.stored(document_match.unused_name(exported.name, names.values()))
        await documents.insert(tx, name, from_file(exported.visibility), id_)
        import_.report.started.append(id_)
    visibility, before = (await documents.get(tx, id_)).visibility, await lines.read(tx, exported.id)
    chosen_for = {path: from_file(choice) for path, choice in exported.sections}
    await adopt_lines(tx, exported.id, visibility, [*before, *adopted], chosen_for)
    return await fact_writes.update_each(tx, own)


def _new_contacts(scope: WorkspaceScope, contents: Contents) -> list[Contact]:
    """Returns the export's contacts whose names are not here yet, as many as there is room for."""
    here = scope.directory.visible("owners")
    names, readable = {contact.name.casefold() for contact in here}, list[Contact]()
    for given in contents.contacts[:MAX_CONTACTS]:
        with suppress(Refusal):
            readable.append(new_contact(NewContact.parse(NewContact.known_in(given))))
    return [contact for contact in readable if contact.name.casefold() not in names][
        : MAX_CONTACTS - len(here)
    ]


async def _redacted_sources(redaction: FileRedaction, contents: Contents) -> Extras:
    async def redacted(*texts: str) -> list[RedactedText]:
        return [each.text for each in await redaction.texts(texts)]

    extras = Extras(brief_visibility=from_file(contents.brief_visibility))
    [extras.brief] = await redacted(contents.brief)
    for line in contents.brief_corrections:
        before, now = await redacted(*line)
        extras.brief_corrections[normalized(before)] = now
    by_key = {
        each.key: each for each in contents.interview if re.fullmatch(ANSWER_KEY, each.key) and each.text
    }
    for each in list(by_key.values())[:MAX_ANSWERS]:
        question, text = await redacted(each.question, each.text)
        extras.answers.append(asdict(Answer(each.key, question, text, from_file(each.visibility))))
    for document in contents.documents[:MAX_DOCUMENTS]:
        [name], paths = (
            await redacted(document.name),
            ((redaction.path(p), own) for p, own in document.sections),
        )
        chosen = tuple((path, own) for path, own in paths if path is not None)
        extras.documents.append(replace(document, name=name, sections=chosen))
    return extras


def _fitting_sections(sections: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    """The sections that hold text, and that the Business page would accept."""
    fitting: dict[str, Any] = {}
    for name, title in TITLES.items():
        try:
            if any(SectionsChange.parse({name: sections.get(name)}).texts().values()):
                fitting[name] = sections[name]
        except Refusal:
            warnings.append(
                _("The section “%(title)s” does not fit the Business page, so it is left out.", title=title)
            )
    return fitting
