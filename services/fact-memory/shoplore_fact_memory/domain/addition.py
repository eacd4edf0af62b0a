"""What came of one request to add a fact."""

from dataclasses import dataclass, field
from typing import Literal

from shoplore_fact_memory.domain.fact import Fact


@dataclass
class Addition:
    fact: Fact
    duplicate: bool
    # How many of each kind redaction replaced.
    redacted: dict[str, int]
    conflicts: list[Fact] = field(default_factory=list)
    similar: list[Fact] = field(default_factory=list)
    replacement: Literal["applied", "proposed"] | None = None
    date_change: Literal["changed", "proposed"] | None = None
    # True if the owner has been asked to show it to customers.
    publication_proposed: bool = False
    # True for a duplicate whose writer chose another visibility, but may not change it.
    visibility_ignored: bool = False
