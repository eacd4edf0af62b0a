"""A business with many facts. They go straight into the store, since redacting 100,000 takes minutes."""

import asyncio
from dataclasses import dataclass
from itertools import cycle
from uuid import UUID

from benchmarks.speed import workload
from shoplore_common.contracts.contacts import MAX_CONTACTS, NewContact
from shoplore_common.database import Database
from shoplore_common.identity import Actor, Caller, Visibility, Workspace
from shoplore_common.settings import Settings
from shoplore_fact_memory.domain.contacts import new_contact
from shoplore_fact_memory.domain.fact import Draft
from shoplore_fact_memory.stores import contacts, fact_writes, memories, transaction
from shoplore_fact_memory.text.redaction import RedactedText
from tests.harness import callers
from tests.harness.stack import Stack

# The rate limit is raised, not turned off, so that its cost is counted.
SETTINGS = {"RATE_LIMIT": 600_000, "FETCH_ALLOW": "127.0.0.1/32"}

_VISIBILITIES: list[Visibility] = ["public", "team"] * 10 + ["owners"]
_BATCH = 2000


@dataclass(frozen=True)
class Shop:
    owner: callers.Caller
    # A full key that sees `team`.
    key: callers.Caller

    @property
    def token(self) -> str:
        return self.key.token


def shop(stack: Stack, facts: int) -> Shop:
    """It has a Business page, 200 contacts, and facts of all three visibilities."""
    owner = callers.sign_up(stack.url).new_business("The Corner Shop", facts=True)
    texts = {
        name: " ".join(workload.facts(6, seed)) for seed, name in enumerate(("what", "offer", "policies"))
    }
    owner.put("/api/business", {"sections": texts})
    actor = Actor(kind="user", id=UUID(owner.id), role="owner")
    caller = Caller(workspace=Workspace(id=UUID(owner.workspace)), actor=actor)
    environment = stack.service_env("fact-memory")
    names = ("database_url", "redis_url", "operator_token")
    settings = Settings(**{name: environment[f"SHOPLORE_{name.upper()}"] for name in names})
    asyncio.run(_insert(settings, caller, workload.facts(facts)))
    return Shop(owner, owner.key(facts=True))


async def _insert(settings: Settings, caller: Caller, texts: list[str]) -> None:
    database = Database("fact-memory", settings)
    drafts = [
        Draft(RedactedText.stored(text), "owner", who) for text, who in zip(texts, cycle(_VISIBILITIES))
    ]
    names = [*workload.PEOPLE[:3], *workload.firms(MAX_CONTACTS - 3)]
    team = [
        NewContact(name=name, role="supplier", phone=f"+1 415 555 {n:04}") for n, name in enumerate(names)
    ]
    async with database.pool:
        async with transaction.begin(database, caller) as tx:
            await contacts.save(await memories.lock(tx), list(map(new_contact, team)))
        for start in range(0, len(drafts), _BATCH):
            async with transaction.begin(database, caller) as tx:
                await fact_writes.insert(await memories.lock(tx), drafts[start : start + _BATCH])
