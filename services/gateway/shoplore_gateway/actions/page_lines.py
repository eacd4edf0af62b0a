"""The Business page as lines, for fact-memory to compare facts with.

The page works without facts, and facts without the page. So an outage of either stops nothing here.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import islice
from typing import Literal

from shoplore_common.contracts import page_lines as contract
from shoplore_common.contracts.business import READ, Business, ReadBusiness, Section, Sections
from shoplore_common.contracts.facts import PageLine
from shoplore_common.contracts.page_lines import Line, LineChange, Page, lines_of
from shoplore_common.errors import Refusal
from shoplore_common.identity import SYSTEM, Caller
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context

_MAX_SENTENCES = 200
_READ_TIMEOUT = 1.5
_COMPARE_TIMEOUT = 4
# A line break, or the end of a sentence.
_BREAK = re.compile(r"\n|(?<=\w\w\w[.!?])\s+(?=[^\Wa-z\d])|(?<=\d[.!?])\s+(?=[^\Wa-z\d])")

_OUT_OF_DATE = "[Not settled: by a newer fact, this line should read: {}]"
_ENDED = "[Not settled: by a newer fact, this line no longer holds.]"
_AHEAD = "[Not settled: an older fact says otherwise.]"
_NOTHING_OUTDATED = contract.Outdated(changes=[], ahead_of_facts=[], is_checked=False)


async def sentences(context: Context) -> list[PageLine]:
    """What the caller may read of the page, to show beside a new fact."""
    by_caller = context.recent_page.sentences
    if context.actor not in by_caller:
        async with _if_available(_READ_TIMEOUT):
            by_caller[context.actor] = _sentences_of(await _read(context, context.caller))
    return by_caller.get(context.actor, [])


async def follow(context: Context) -> Page:
    """Brings Review's `page_line` items up to date, whoever the caller is. Returns the whole page."""
    page = Page(lines=[])
    if _has_facts(context):
        caller = Caller(workspace=context.workspace, actor=SYSTEM)
        async with _if_available(_COMPARE_TIMEOUT):
            page = await _whole_page(context, caller)
            # In a task of its own, which is not the request's write and so carries no Idempotency-Key.
            await asyncio.create_task(context.gateway.upstream.call(contract.FOLLOW, caller, page))
    return page


async def outdated(context: Context, page: Business) -> contract.Outdated:
    """Which of these lines are in question, by the facts that the caller may read."""
    lines = lines_of(page.sections)
    if lines and _has_facts(context) and context.may(Permission.READ_FACTS):
        async with _if_available(_COMPARE_TIMEOUT + _READ_TIMEOUT):
            if (found := await context.call(contract.OUTDATED, Page(lines=lines))).is_checked:
                return found
            await follow(context)
            return await context.call(contract.OUTDATED, Page(lines=lines))
    return _NOTHING_OUTDATED


async def marked(context: Context, page: Business) -> Business:
    """The page for a prompt, with a warning after each line that is in question. Never write it back."""
    found = await outdated(context, page)
    warnings = dict.fromkeys(found.ahead_of_facts, _AHEAD) | {
        Line(section=each.section, heading=each.heading, text=each.old): (
            _OUT_OF_DATE.format(each.new) if each.new else _ENDED
        )
        for each in found.changes
    }
    changes = [
        LineChange(section=line.section, heading=line.heading, old=line.text, new=f"{line.text} {warning}")
        for line, warning in warnings.items()
    ]
    if not changes:
        return page
    sections = _each_text(page.sections, lambda section, text: contract.rewritten(section, text, changes))
    return page.model_copy(update={"sections": sections})


async def _whole_page(context: Context, caller: Caller) -> Page:
    async with asyncio.timeout(_READ_TIMEOUT):
        page = await _read(context, caller)
        confirmed = await _read(context, caller, "confirmed") if page.unconfirmed_sections else page
    lines = lines_of(page.sections)
    superseded = [line for line in lines_of(confirmed.sections) if line not in lines]
    return Page(lines=lines, superseded=superseded, written_at=page.updated_at)


async def _read(
    context: Context, caller: Caller, view: Literal["current", "confirmed"] = "current"
) -> Business:
    return await context.gateway.page_reads.read(
        (caller.workspace.id, caller.actor, view),
        lambda: context.gateway.upstream.call(READ, caller, ReadBusiness(view=view)),
    )


def _sentences_of(page: Business) -> list[PageLine]:
    found = (
        PageLine(section=section, text=sentence.strip())
        for section, content in page.sections.items()
        for text in ([content] if isinstance(content, str) else content.values())
        for sentence in _BREAK.split(text)
        if sentence.strip()
    )
    return list(islice(found, _MAX_SENTENCES))


def _has_facts(context: Context) -> bool:
    return context.workspace.facts_on and context.gateway.settings.facts == "on"


def _each_text(sections: Sections, change: Callable[[Section, str], str]) -> Sections:
    return {
        name: change(name, content)
        if isinstance(content, str)
        else {field: change(name, text) for field, text in content.items()}
        for name, content in sections.items()
    }


@asynccontextmanager
async def _if_available(timeout: float) -> AsyncIterator[None]:
    with suppress(Refusal, TimeoutError):
        async with asyncio.timeout(timeout):
            yield
