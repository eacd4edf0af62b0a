"""Keeping facts in step with the source that they came from."""

import asyncio
from dataclasses import replace

from shoplore_common.identity import Actor, Caller
from shoplore_fact_memory.facts import changes
from shoplore_fact_memory.facts import store as facts
from shoplore_fact_memory.facts.fact import Draft, Fact
from shoplore_fact_memory.redaction import RedactedText
from shoplore_fact_memory.sources import store
from shoplore_fact_memory.sources.documents import Document
from shoplore_fact_memory.sources.store import Link
from shoplore_fact_memory.transaction import Change


async def follow(tx: Change, document: Document) -> list[Fact]:
    """Corrects the facts of changed lines, withdraws those of removed ones, and gives those of new ones."""
    lines, old = document.lines(), await store.links(tx, document.kind)
    removed = {key: link.text for key, link in old.items() if key not in lines}
    added = {key: text for key, text in lines.items() if key not in old}
    earlier_key = await asyncio.to_thread(document.rewordings, removed, added)

    links: dict[str, Link] = {}
    for key, text in lines.items():
        link = old.get(earlier_key.get(key, key))
        if link and (link.text == text or await _reword(tx, link, text)):
            links[key] = replace(old.pop(link.key), key=key, text=text)
    await changes.withdraw(tx, [link.number for link in old.values() if link.made])

    fresh = {key: text for key, text in lines.items() if key not in links}
    outcomes = await changes.add(tx, [Draft(text, document.kind) for text in fresh.values()])
    for (key, text), saved in zip(fresh.items(), map(changes.saved, outcomes), strict=True):
        links[key] = Link(key, text, saved.fact.number, made=not saved.duplicate)
    await store.save_links(tx, document.kind, links.values())
    return changes.new_facts(outcomes)


async def refill(tx: Change) -> None:
    """Fills a memory that was just turned on. The facts are their authors', whoever's call came first."""
    sources, count = await store.read(tx), 0
    for kind, author in sorted(sources.authors.items()):
        actor = Actor(kind="user", id=author, holder=author, role="admin")
        tx = replace(tx, caller=Caller(workspace=tx.caller.workspace, actor=actor))
        count += len(await follow(tx, sources.of_kind(kind)))
    if count:
        await changes.record(tx, "fact.add", count=count)


async def erase_lines(tx: Change, fact: Fact) -> None:
    for kind, key in await store.unlink(tx, fact.number):
        sources = await store.read(tx)
        await store.save(tx, sources.of_kind(kind).without(key), sources.authors[kind])


async def _reword(tx: Change, link: Link, text: RedactedText) -> bool:
    """Corrects the line's fact, unless it is not this source's to correct or another fact says that now."""
    fact = (await facts.by_numbers(tx, [link.number]))[link.number]
    if not link.made or not fact.is_live(tx.today) or await changes.live_twin(tx, fact, text):
        return False
    await changes.correct(tx, fact, text)
    return True
