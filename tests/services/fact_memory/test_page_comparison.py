import asyncio

from shoplore_common.contracts import page_lines
from shoplore_fact_memory.steps.page_comparison import Comparison


async def test_requests_that_arrive_together_share_one_comparison(business, monkeypatch):
    await business.add("A haircut costs $35.")
    load, loaded = Comparison.load, []

    async def counted(scope, lines):
        loaded.append(lines)
        return await load(scope, lines)

    monkeypatch.setattr(Comparison, "load", counted)
    lines = page_lines.lines_of({"offer": "Haircut $30"})
    await asyncio.gather(*(business(page_lines.FOLLOW, lines=lines) for _ in range(5)))

    assert len(loaded) == 1
    assert (await business(page_lines.OUTDATED, lines=lines)).is_checked
