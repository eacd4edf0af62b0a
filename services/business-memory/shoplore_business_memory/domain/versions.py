"""Versions, and confirmation: the page is confirmed when its newest version is its last confirmed one."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from shoplore_business_memory.domain.sections import Texts
from shoplore_common.contracts.business import Section
from shoplore_common.identity import ActorKind


@dataclass(frozen=True)
class Version:
    number: int
    # None once the version is erased.
    texts: Texts | None
    changed: list[Section]
    writer_kind: ActorKind
    writer_id: UUID
    written_at: datetime


@dataclass(frozen=True)
class BusinessPage:
    newest: Version | None = None
    last_confirmed: Version | None = None

    @property
    def number(self) -> int:
        return self.newest.number if self.newest else 0

    @property
    def texts(self) -> Texts:
        return _texts(self.newest)

    @property
    def confirmed_texts(self) -> Texts:
        return _texts(self.last_confirmed)

    @property
    def confirmed(self) -> bool:
        return self.last_confirmed is not None and self.last_confirmed.number == self.number

    def is_last_confirmed(self, version: Version) -> bool:
        return self.last_confirmed is not None and self.last_confirmed.number == version.number

    def as_last_confirmed(self) -> "BusinessPage":
        return BusinessPage(self.last_confirmed, self.last_confirmed)

    def after(self, written: Version, *, by_owner: bool) -> "BusinessPage":
        """Returns the page after a write. An owner's write confirms it, unless another change was waiting."""
        if not by_owner or self._has_waiting_deletion:
            return BusinessPage(written, self.last_confirmed)
        if not written.texts:
            return BusinessPage(written, None)
        return BusinessPage(written, written if self.confirmed or not self.texts else self.last_confirmed)

    @property
    def _has_waiting_deletion(self) -> bool:
        """Someone has emptied a text that apps and customers still read."""
        return not self.confirmed_texts.keys() <= self.texts.keys()


def _texts(version: Version | None) -> Texts:
    return (version.texts if version else None) or {}
