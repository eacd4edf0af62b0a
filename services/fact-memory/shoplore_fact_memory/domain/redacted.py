"""A text that has been through redaction, with what happened to it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self
from uuid import UUID

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join
from shoplore_fact_memory.domain.fact import fingerprint
from shoplore_fact_memory.text.contacts import Link
from shoplore_fact_memory.text.records import Records
from shoplore_fact_memory.text.redaction import RedactedText, Span

_LOOKS_LIKE: dict[Records, str] = {
    "customer_list": _("This looks like a list of customers, which the memory does not keep."),
    "raw_email": _("This looks like a raw email, which the memory does not keep."),
}
_OTHER_RECORDS = _("This looks like a copy of records, which the memory does not keep.")
_INSTEAD = _("Write down what it shows instead, such as “most orders come in on Fridays”.")
# With more details than this, the only alias is the text with none of them replaced.
_MAX_DETAILS_COMBINED = 3


@dataclass(frozen=True)
class Redacted:
    text: RedactedText
    # In order, by their places in the raw text.
    links: Sequence[Link]
    # Why the text must be refused whole, if it must.
    records: Records | None
    # The fingerprints that it has with fewer details replaced. A fact that was saved before redaction
    # could find one of them has such a fingerprint. They are only looked up, and never stored.
    aliases: tuple[UUID, ...]

    @classmethod
    def of(cls, raw: str, links: Sequence[Link], records: Records | None, workspace: UUID) -> Self:
        sizes = range(len(links)) if len(links) <= _MAX_DETAILS_COMBINED else [0]
        fewer = (_replace(raw, some) for size in sizes for some in combinations(links, size))
        aliases = tuple(fingerprint(workspace, text) for text in fewer)
        return cls(RedactedText.rearranged(_replace(raw, links)), links, records, aliases)

    @property
    def spans(self) -> list[Span]:
        """What was replaced for good. A contact's details are not lost, so they are left out."""
        return [link.span for link in self.links if not link.token]

    @property
    def counts(self) -> dict[str, int]:
        return dict(Counter(span.kind for span in self.spans))

    def offset(self, raw_offset: int) -> int:
        """Where a place in the raw text is now. One inside a detail moves to the end of its placeholder."""
        shift = 0
        for link in self.links:
            if raw_offset <= link.span.start:
                break
            raw_offset = max(raw_offset, link.span.end)
            shift += len(link.replacement) - (link.span.end - link.span.start)
        return raw_offset + shift

    def refusal(self, field: str) -> Refusal | None:
        if self.records is None:
            return None
        message = join(_LOOKS_LIKE.get(self.records, _OTHER_RECORDS), _INSTEAD)
        return Refusal.of_field(field, message, "looks_like_records")

    def refuse_records(self, field: str) -> Self:
        if refusal := self.refusal(field):
            raise refusal
        return self


def _replace(raw: str, links: Sequence[Link]) -> str:
    parts, position = list[str](), 0
    for link in links:
        parts += (raw[position : link.span.start], link.replacement)
        position = link.span.end
    return "".join(parts) + raw[position:]
