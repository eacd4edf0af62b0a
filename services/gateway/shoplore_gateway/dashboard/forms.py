"""A submitted form: its fields, which of them were edited, and what to show if it is refused.

A field that edits a saved value is sent with a hidden twin, `was.<name>`, which holds the value that the page
showed. That is how an edit is told from an untouched field, and a clash from a plain edit.
"""

import re
import secrets
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from markupsafe import Markup

from shoplore_common.errors import FieldProblem, Refusal
from shoplore_common.i18n import _
from shoplore_gateway.dashboard import messages
from shoplore_gateway.translation import translate

_NEVER_ECHOED = {"password", "current", "new", "code"}
_TEXT_FIELD = re.compile(r"(held\.)?(text|reason|sections|answers|edits|name|term|query)\b")


@dataclass(frozen=True)
class IncomingFile:
    name: str
    # Read this to its end before asking for the next file.
    body: AsyncIterator[bytes]


@dataclass(frozen=True)
class Preview:
    """What saving a form would replace, shown before anything is saved."""

    # The kind of each term, such as `person` or `phone`.
    terms: dict[str, str]
    # The texts that hold the terms, with each replacement marked. Empty for a file.
    passages: list[Markup] = field(default_factory=list)
    # The names to suggest as the owner of a phone number, email or address.
    known_names: list[str] = field(default_factory=list)
    # For a file: the words around each term, where it first occurs.
    examples: dict[str, str] = field(default_factory=dict)
    # For a name such as "Tom": the other term, or the contact, that it seems to be.
    same_as: dict[str, str] = field(default_factory=dict)


class PreviewRequired(Refusal):
    """Sends a form back, not for a fault, but so that the person sees its `preview` first."""

    def __init__(self) -> None:
        super().__init__("conflict", _("That is not saved yet, because something in it would be replaced."))


@dataclass
class Form:
    """The fields of one POST. Name them as the operation's arguments, so that errors find their field."""

    fields: list[tuple[str, str]] = field(default_factory=list)
    files: AsyncIterator[IncomingFile] | None = None
    # The first file's name and the request's size, which tell one upload from another.
    file_identity: tuple[str, int] | None = None
    refusal: Refusal | None = None
    preview: Preview | None = None
    # Whether the page that was rendered again still had this form.
    shown: bool = False
    # The fields beside which the page has shown an error so far.
    marked: set[str] = field(default_factory=set)
    _ids: Iterator[int] = field(default_factory=count)

    # Reading fields

    def __contains__(self, name: str) -> bool:
        return bool(self.get_all(name))

    def __getitem__(self, name: str) -> str:
        return self.value(name)

    def get_all(self, name: str) -> list[str]:
        return [value for each, value in self.fields if each == name]

    def value(self, name: str, otherwise: str = "") -> str:
        return next(iter(self.get_all(name)), otherwise)

    def number(self, name: str) -> int | str:
        """Returns the field as an int, or unchanged for the operation to refuse."""
        try:
            return int(self[name])
        except ValueError:
            return self[name]

    def pick(self, *names: str) -> dict[str, Any]:
        return {name: self[name] for name in names}

    def with_prefix(self, group: str) -> list[tuple[str, str]]:
        """Returns the fields named `<group>.<rest>`, by their `<rest>`."""
        prefix = f"{group}."
        return [(name.removeprefix(prefix), value) for name, value in self.fields if name.startswith(prefix)]

    def discard(self, group: str) -> None:
        """Drops the field named `group`, and those named `<group>.<rest>`."""
        self.fields = [(name, value) for name, value in self.fields if not _is_in(name, group)]

    # Edits and clashes

    def edited(self, name: str) -> bool:
        """Whether the person changed the field from what the page showed."""
        return name in self and _normalize(self[name]) != _normalize(self[f"was.{name}"])

    def changes(self, saved: Mapping[str, object]) -> dict[str, str]:
        """Returns the fields of `saved` that the person changed, which are the only ones to write.

        Refuses the form if someone else has changed one of those since the page was shown.
        """
        changed = {
            name: self[name]
            for name, value in saved.items()
            if name in self
            and (self.edited(name) or f"was.{name}" not in self)
            and _normalize(self[name]) != _normalize(value)
        }
        if clashes := [name for name in changed if self._is_stale(name, saved[name])]:
            raise clash(*clashes)
        return changed

    def shows_clash(self, name: str, saved: object) -> bool:
        """Whether the form was refused for a clash, and this edited field is one that changed meanwhile."""
        refused = self.fault is not None and self.fault.problem.code == "conflict"
        return refused and self.edited(name) and self._is_stale(name, saved)

    def base_value(self, name: str, saved: object) -> str:
        """Returns the next `was.<name>`. An edit keeps its old base until the person is shown the clash."""
        keeps_base = self.edited(name) and f"was.{name}" in self and not self.shows_clash(name, saved)
        return self[f"was.{name}"] if keeps_base else _as_text(saved)

    def display_value(self, name: str, saved: object) -> str:
        """Returns what was typed, or else what is saved now, which may be newer than what the form held."""
        untouched = f"was.{name}" in self and not self.edited(name)
        return _as_text(saved) if untouched else self.value(name, _as_text(saved)).replace("\r\n", "\n")

    def _is_stale(self, name: str, saved: object) -> bool:
        return f"was.{name}" in self and _normalize(self[f"was.{name}"]) != _normalize(saved)

    # Rendering

    def if_submitted(self, do: str, id_: object = "") -> "Form":
        """Returns this form if it is the one that was sent, else a blank one to render from."""
        if (self["do"], self["id"]) != (do, str(id_)):
            return Form()
        self.shown = True
        return self

    def next_field_id(self) -> str:
        """Returns an id that ties a label to its control, on a page with many forms alike."""
        return f"field-{next(self._ids)}"

    @staticmethod
    def new_token() -> str:
        """Returns the value of a form's `once` field, by which a second submission is recognized."""
        return secrets.token_urlsafe(16)

    @property
    def resendable(self) -> list[tuple[str, str]]:
        """The fields that may be written back into a page."""
        return [(name, value) for name, value in self.fields if name not in _NEVER_ECHOED]

    @property
    def typed(self) -> list[str]:
        """The fields that hold someone's new writing, rather than an id or a choice."""
        return [name for name, _value in self.fields if _TEXT_FIELD.match(name) and self.edited(name)]

    @property
    def fault(self) -> Refusal | None:
        """Why the form was refused, unless that was only to show its preview."""
        return None if isinstance(self.refusal, PreviewRequired) else self.refusal

    def error(self, name: str) -> str | None:
        problems = self.refusal.problem.fields if self.refusal else []
        return next((translate(each.message) for each in problems if each.field == name), None)

    def mark(self, name: str) -> str | None:
        """Returns the field's error, and notes that the page shows it beside the field."""
        if error := self.error(name):
            self.marked.add(name)
        return error

    @property
    def problem(self) -> str | None:
        """What to say above the form. Read it after the fields are rendered, so that `marked` is complete."""
        if self.fault is None:
            return None
        problem = self.fault.problem
        if problem.fields and all(each.field in self.marked for each in problem.fields):
            return _("Nothing was saved. See what is marked below.")
        return messages.refusal_text(self.fault)


def check_email(name: str, typed: str) -> None:
    """Refuses a slip such as "maria@gmail". The API accepts it, for hosts on a private network."""
    if not re.fullmatch(r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+", typed.strip()):
        raise Refusal.of_field(name, _("Give a whole email address, such as name@example.com."))


def clash(*names: str) -> Refusal:
    """Builds the refusal for fields that someone else changed while the person was editing them."""
    message = _("This was changed while you were editing.")
    return Refusal(
        "conflict",
        _("Nothing was saved, because someone changed this while you were editing. Your text is kept below."),
        fields=[FieldProblem(field=name, message=message) for name in names],
    )


@contextmanager
def conflict_as_clash(*names: str) -> Iterator[None]:
    """Rewords a back end's 409, for a write that lost a race after `Form.changes` had checked it."""
    try:
        yield
    except Refusal as refusal:
        if refusal.problem.code != "conflict":
            raise
        raise clash(*names) from None


@contextmanager
def errors_at(name: str) -> Iterator[None]:
    """Shows an operation's field errors beside the field `name`, when its argument has another name."""
    try:
        yield
    except Refusal as refusal:
        for problem in refusal.problem.fields:
            problem.field = name
        raise


def _is_in(name: str, group: str) -> bool:
    return name == group or name.startswith(f"{group}.")


def _as_text(value: object) -> str:
    return "" if value is None else str(value)


def _normalize(value: object) -> str:
    return _as_text(value).replace("\r\n", "\n").strip()
