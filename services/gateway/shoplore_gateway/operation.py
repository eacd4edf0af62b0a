"""One thing that a caller can ask of Shoplore, through any door."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Generic, Literal, cast, get_type_hints

from pydantic import ConfigDict, SkipValidation

from shoplore_common.contracts.base import Call, In, Out, Reply, Request
from shoplore_common.errors import Refusal
from shoplore_gateway.context import Context
from shoplore_gateway.policy import Permission

# `available`: the operator allows facts. `on`: the owner has turned them on as well.
Switch = Literal["available", "on"]


class Upload(Request):
    """A body that is a file, passed on as it arrives."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    body: SkipValidation[AsyncIterator[bytes]]


class Download(Reply):
    """A reply that is a JSON file. Nothing is asked of a back end until the body is read."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    filename: str
    body: SkipValidation[AsyncGenerator[bytes, None]]


@dataclass(frozen=True)
class Operation(Generic[In, Out]):
    route: str
    permission: Permission
    # The gateway's own action, or a call that a back end answers with nothing to add.
    does: Callable[[Context, In], Awaitable[Out]] | Call[In, Out]
    summary: str
    _: KW_ONLY
    switch: Switch | None = None
    status: int = 200
    # Another status, and the replies that get it.
    unless: tuple[int, Callable[[Out], bool]] | None = None
    # For an operation that shares its route: the value of `?view=` that selects it.
    view: str | None = None

    @property
    def method(self) -> str:
        return self.route.split()[0]

    @property
    def path(self) -> str:
        return self.route.split()[1]

    @property
    def has_body(self) -> bool:
        return self.method not in ("GET", "DELETE")

    @cached_property
    def request(self) -> type[In]:
        if isinstance(self.does, Call):
            return self.does.request
        _context, request, _reply = get_type_hints(self.does).values()
        return cast(type[In], request)

    @cached_property
    def reply(self) -> type[Out]:
        if isinstance(self.does, Call):
            return self.does.reply
        return cast(type[Out], get_type_hints(self.does)["return"])

    def admit(self, context: Context) -> None:
        """The checks that come before the body is looked at."""
        context.require(self.permission)
        if self.switch and context.gateway.settings.facts == "off":
            raise Refusal("memory_unavailable", "Business memory is not available yet on this Shoplore.")
        if self.switch == "on" and not context.workspace.facts_on:
            raise Refusal.memory_off()

    def admits(self, context: Context) -> bool:
        """For a door that offers only what the caller can use."""
        try:
            self.admit(context)
        except Refusal:
            return False
        return True

    async def __call__(self, context: Context, arguments: object = None) -> Out:
        """`arguments` are what the path, query and body would hold, under their public names."""
        self.admit(context)
        request = self.request.parse({} if arguments is None else arguments)
        if isinstance(self.does, Call):
            return await context.call(self.does, request)
        return await self.does(context, request)


AnyOperation = Operation[Any, Any]
