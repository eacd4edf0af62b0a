"""What a form sent, and what it shows when it comes back with the same text in it."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self
from urllib.parse import parse_qsl

from aiohttp import BodyPartReader, hdrs, web

from shoplore_common import http
from shoplore_common.errors import Refusal
from shoplore_gateway.dashboard import wording

_PASSWORDS = {"password", "current", "new"}
_MOST_FIELDS = 2000


@dataclass
class Form:
    """Its fields are named as the operation's arguments are, so that a refusal finds the right one."""

    fields: list[tuple[str, str]] = field(default_factory=list)
    file: AsyncIterator[bytes] | None = None
    refusal: Refusal | None = None
    # Whether the page that was drawn again had a place for this form.
    shown: bool = False
    _ids: Iterator[int] = field(default_factory=count)

    @classmethod
    async def read(cls, request: web.Request) -> Self:
        """Not by `request.post()`, which would put an uploaded file on disk before it is redacted."""
        if request.method != hdrs.METH_POST:
            return cls()
        try:
            if request.content_type == "multipart/form-data":
                return await cls._read_parts(request)
            body = (await http.read_body(request)).decode()
            return cls(parse_qsl(body, keep_blank_values=True, max_num_fields=_MOST_FIELDS))
        except (ValueError, RuntimeError):
            raise Refusal("bad_request", "That form could not be read. Go back and send it again.") from None

    @classmethod
    async def _read_parts(cls, request: web.Request) -> Self:
        """Stops at the file, which is its form's last field and is passed on as it arrives."""
        form, room = cls(), http.BODY_LIMIT
        async for part in await request.multipart():
            if not isinstance(part, BodyPartReader) or len(form.fields) > _MOST_FIELDS:
                raise ValueError("No form of ours looks like this.")
            if part.filename:
                form.file = _chunks(part)
                break
            value = bytearray()
            async for chunk in _chunks(part):
                value += chunk
                if (room := room - len(chunk)) < 0:
                    raise http.too_large(http.BODY_LIMIT)
            form.fields.append((part.name or "", value.decode()))
        return form

    def __contains__(self, name: str) -> bool:
        return bool(self.every(name))

    def __getitem__(self, name: str) -> str:
        return self.value(name)

    def every(self, name: str) -> list[str]:
        return [value for each, value in self.fields if each == name]

    def value(self, name: str, otherwise: str = "") -> str:
        return next(iter(self.every(name)), otherwise)

    def number(self, name: str) -> int | str:
        """What is not a number is left for the operation to refuse."""
        try:
            return int(self[name])
        except ValueError:
            return self[name]

    def pick(self, *names: str) -> dict[str, Any]:
        return {name: self[name] for name in names}

    def under(self, group: str) -> list[tuple[str, str]]:
        """The fields that are named `group.something`, by that something."""
        prefix = f"{group}."
        return [(name.removeprefix(prefix), value) for name, value in self.fields if name.startswith(prefix)]

    def at(self, do: str, id_: object = "") -> "Form":
        """For a page to draw one of its forms from: this one if it was the one sent, else a blank one."""
        if (self["do"], self["id"]) != (do, str(id_)):
            return Form()
        self.shown = True
        return self

    def fresh_id(self) -> str:
        """Ties a label to its control, on a page that has many forms alike."""
        return f"field-{next(self._ids)}"

    @property
    def carried(self) -> list[tuple[str, str]]:
        """What may be written back into a page."""
        return [(name, value) for name, value in self.fields if name not in _PASSWORDS]

    @property
    def typed(self) -> list[tuple[str, str]]:
        """The fields that hold someone's writing, rather than an id or a choice."""
        return [
            (name, value)
            for name, value in self.carried
            if value.strip() and name.split(".")[0] in ("text", "reason", "sections", "answers", "terms")
        ]

    def error(self, name: str) -> str | None:
        problems = self.refusal.problem.fields if self.refusal else []
        return next((wording.plain(each.message) for each in problems if each.field == name), None)

    @property
    def problem(self) -> str | None:
        """What to say above the form. What is wrong with one of its fields is said beside that field."""
        if self.refusal is None:
            return None
        problems = self.refusal.problem.fields
        if problems and all(each.field in self for each in problems):
            return "Nothing was changed. Check what is marked below."
        return wording.refusal(self.refusal)


async def _chunks(part: BodyPartReader) -> AsyncIterator[bytes]:
    while not part.at_eof():
        yield await part.read_chunk(64 * 1024)
