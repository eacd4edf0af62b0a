"""Checks for conflicts the facts that their own write could not: a large import's, for one."""

from contextlib import suppress
from dataclasses import replace

from shoplore_common.errors import Refusal
from shoplore_common.identity import Workspace
from shoplore_fact_memory.actions import switch
from shoplore_fact_memory.domain.memory import system_caller
from shoplore_fact_memory.runtime.app_state import AppState
from shoplore_fact_memory.steps import conflict_check
from shoplore_fact_memory.stores import pending_checks

_WORKSPACES_PER_ROUND = 10
# Few, because the workspace's own writes wait meanwhile.
_FACTS_PER_TURN = 40


async def run_round(app: AppState) -> bool:
    """Gives each of some waiting workspaces one turn. Returns whether there was work."""
    async with app.service.database.connection() as connection:
        workspaces = await pending_checks.workspaces(connection, _WORKSPACES_PER_ROUND)
    worked = False
    for workspace in workspaces:
        # It may have been turned off since.
        with suppress(Refusal):
            await _check_some(app, workspace)
            worked = True
    return worked


async def _check_some(app: AppState, workspace: Workspace) -> None:
    scope = replace(await switch.enter(app, system_caller(workspace)), in_background=True)
    indexes = await scope.indexes_for_conflicts()
    async with scope.write_transaction() as tx:
        await conflict_check.check(tx, indexes, await pending_checks.take(tx, _FACTS_PER_TURN))
