"""The interview and the brief, and the rows in them that become facts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

from shoplore_common.contracts.sources import SourceKind
from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain import pairing
from shoplore_fact_memory.domain.rows import RedactedRow
from shoplore_fact_memory.domain.starter_questions import STARTERS
from shoplore_fact_memory.domain.visibility import most_private
from shoplore_fact_memory.text.outline import normalized
from shoplore_fact_memory.text.outline.typed import split_text, without_fact
from shoplore_fact_memory.text.redaction import RedactedText

_NO_TEXT = RedactedText.joined([], "")


def split(text: RedactedText) -> list[RedactedRow]:
    """Cuts typed text, such as the brief or a check-in, into rows that each stand alone."""
    return [
        RedactedRow(
            piece.number,
            RedactedText.rearranged(piece.text),
            key_end=piece.key_end,
            bare_start=piece.bare_start,
            section=piece.section,
            is_note=piece.is_note,
        )
        for piece in split_text(text)
    ]


@dataclass(frozen=True)
class OwnersChanges:
    """What the owner has done to the facts of typed rows, by each row's normalized words."""

    overrides: dict[str, Literal["withdrawn"] | Visibility] = field(default_factory=dict)
    corrections: dict[str, RedactedText] = field(default_factory=dict)

    def carried(self, old: Sequence[RedactedRow], new: Sequence[RedactedRow], *, edited: bool) -> Self:
        """The same changes, for the rows that continue the old ones. An edited row keeps only its limit."""
        carried = type(self)()
        if not (self.overrides or self.corrections):
            return carried
        old_of = pairing.pair(old, new)
        gone = (
            self.overrides.get(normalized(old[i].text)) for i in set(range(len(old))) - {*old_of.values()}
        )
        limit = most_private("public", *(each for each in gone if each and each != "withdrawn"))
        for index, row in enumerate(new):
            words = normalized(row.text)
            if index not in old_of:
                # It may be a private row that was reworded past recognition.
                if limit != "public":
                    carried.overrides[words] = limit
                continue
            before = normalized(old[old_of[index]].text)
            is_same = before == words or not edited
            if (override := self.overrides.get(before)) and (is_same or override != "withdrawn"):
                carried.overrides[words] = override
            if is_same and before in self.corrections:
                carried.corrections[words] = self.corrections[before]
        return carried


@dataclass(frozen=True)
class Answer:
    key: str
    question: RedactedText
    text: RedactedText
    visibility: Visibility = "team"

    @property
    def lead_in(self) -> str:
        """What goes before the answer, so that "Sundays" makes sense as a fact."""
        starter = STARTERS.get(self.key)
        if starter and self.question in ("", starter.question):
            return f"{starter.topic}: "
        if not self.question:
            return ""
        return self.question + (" " if self.question[-1] in "?？:." else ": ")

    def as_row(self) -> RedactedRow:
        text = RedactedText.rearranged(self.lead_in + self.text)
        return RedactedRow(0, text, id=self.key, source="interview", visibility=self.visibility)

    def saying(self, text: RedactedText) -> Self:
        """With `text`, the words of its fact, as the answer."""
        return replace(self, text=RedactedText.rearranged(text.removeprefix(self.lead_in)))


@dataclass(frozen=True)
class Interview:
    kind: ClassVar[SourceKind] = "interview"
    # Each answer has its own.
    visibility: ClassVar[Visibility] = "team"
    answers: Sequence[Answer] = ()

    def rows(self) -> list[RedactedRow]:
        return [answer.as_row() for answer in self.answers]

    def without(self, row: RedactedRow) -> Self:
        return replace(self, answers=tuple(answer for answer in self.answers if answer.key != row.id))


@dataclass(frozen=True)
class Brief:
    """A document that is typed. Its text stays as the owner wrote it, whatever becomes of its facts."""

    kind: ClassVar[SourceKind] = "brief"
    text: RedactedText = _NO_TEXT
    visibility: Visibility = "team"

    def rows(self) -> list[RedactedRow]:
        return split(self.text)

    def without(self, row: RedactedRow) -> Self:
        return replace(self, text=RedactedText.rearranged(without_fact(self.text, row.text, row.own_words)))


TypedSource = Interview | Brief
