"""Following the gateway's switch. Every call carries its generation, and a newer one is applied first."""

from dataclasses import replace

from shoplore_common.contracts.base import Done, Nothing
from shoplore_common.identity import Caller, Workspace
from shoplore_fact_memory.domain.memory import MemoryState, system_caller
from shoplore_fact_memory.runtime.app_state import AppState
from shoplore_fact_memory.runtime.scope import WorkspaceScope
from shoplore_fact_memory.steps import conflict_items, typed_sources
from shoplore_fact_memory.stores import contacts, memories, review, transaction
from shoplore_fact_memory.text.contacts import Directory


async def enter(app: AppState, caller: Caller) -> WorkspaceScope:
    """The scope that every action is given."""
    async with app.service.database.connection() as connection:
        state = await memories.find(connection, caller.workspace.id)
    if state is None or _is_behind(state, caller.workspace):
        state = await _catch_up(app, caller.workspace)
    if state.has_old_conflicts:
        state = await _judge_old_conflicts(app, caller.workspace)
    return WorkspaceScope(app, caller, state, await app.directories.current(caller, state))


async def acknowledge(_scope: WorkspaceScope, _request: Nothing) -> Done:
    """`enter` has done the work."""
    return Done()


async def delete_workspace(scope: WorkspaceScope, _request: Nothing) -> Done:
    async with transaction.begin(scope.app.service.database, system_caller(scope.workspace)) as tx:
        locked = await memories.lock(tx)
        await memories.wipe(locked, locked.state.generation, facts_on=False, deleted=True)
    scope.app.indexes.drop(scope.workspace.id)
    return Done()


async def _judge_old_conflicts(app: AppState, workspace: Workspace) -> MemoryState:
    async with transaction.begin(app.service.database, system_caller(workspace)) as unlocked:
        tx = await memories.lock(unlocked)
        if tx.state.has_old_conflicts:
            await conflict_items.judge_again(tx)
            await review.mark_conflicts_judged(tx)
        return await memories.find(tx.connection, workspace.id) or tx.state


def _is_behind(state: MemoryState, workspace: Workspace) -> bool:
    return state.generation < workspace.generation and not state.deleted


async def _catch_up(app: AppState, workspace: Workspace) -> MemoryState:
    """Each new generation wipes the facts. If it turns them on, the interview and brief fill them again."""
    database = app.service.database
    async with transaction.begin(database, system_caller(workspace)) as unlocked:
        tx = await memories.lock(unlocked)
        if not _is_behind(tx.state, workspace):
            return tx.state
        await typed_sources.save_owners_changes(tx)
        state = await memories.wipe(tx, workspace.generation, facts_on=workspace.facts_on)
        if state.facts_on:
            await typed_sources.refill(
                replace(tx, state=state, directory=Directory(await contacts.read_all(tx)))
            )
            state = await memories.find(tx.connection, workspace.id) or state
    app.indexes.drop(workspace.id)
    return state
