"""One workspace's memory as a whole."""

from dataclasses import dataclass
from uuid import UUID

from shoplore_common.identity import SYSTEM, Caller, Visibility, Workspace


@dataclass(frozen=True)
class MemoryState:
    # The newest flip of the gateway's switch that was applied.
    generation: int
    facts_on: bool
    deleted: bool
    # Changes when cached indexes must be thrown away.
    epoch: UUID
    # Raised by each write, and stamped on the facts that it touches.
    version: int
    contacts_version: int
    has_public: bool
    has_owners_only: bool
    has_keep_list: bool
    open_items: int
    # True after an upgrade, until its open conflicts have been held to today's rule.
    has_old_conflicts: bool

    def index_tier(self, clearance: Visibility) -> Visibility:
        """Which search index serves a clearance. Owners share the team's until something is theirs alone."""
        return "team" if clearance == "owners" and not self.has_owners_only else clearance


def system_caller(workspace: Workspace) -> Caller:
    """For the service's own work, which must reach every row whoever set it off."""
    return Caller(workspace=workspace, actor=SYSTEM.model_copy(update={"sees": "owners"}))
