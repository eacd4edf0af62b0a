"""One row of the table of operations."""

from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Generic, Literal, cast, get_type_hints

from shoplore_common.contracts.base import Call, In, Out
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.runtime.context import Context

# `available`: the operator allows facts. `on`: the owner has turned them on as well.
MemoryRequirement = Literal["available", "on"]


@dataclass(frozen=True)
class Operation(Generic[In, Out]):
    """Something that a caller can ask for, over REST, the connector or the dashboard. Call it to run it."""

    # OpenAPI's operationId. Generated clients depend on it, so it never changes.
    id: str
    route: str
    permission: Permission
    # An action, or a back-end call whose reply is passed on unchanged.
    handler: Callable[[Context, In], Awaitable[Out]] | Call[In, Out]
    summary: str
    _keywords: KW_ONLY
    needs_memory: MemoryRequirement | None = None
    status: int = 200
    # Another status, and a test for the replies that get it.
    alternate_status: tuple[int, Callable[[Out], bool]] | None = None
    # For an operation that shares its route: the value of `?view=` that selects it.
    view: str | None = None
    # For an operation with a body: the fields that go in the query instead.
    in_query: tuple[str, ...] = ()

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
        if isinstance(self.handler, Call):
            return self.handler.request
        _context, request, _reply = get_type_hints(self.handler).values()
        return cast(type[In], request)

    @cached_property
    def reply(self) -> type[Out]:
        if isinstance(self.handler, Call):
            return self.handler.reply
        return cast(type[Out], get_type_hints(self.handler)["return"])

    def authorize(self, context: Context) -> None:
        """Refuses a caller who may not run this. It needs no body, so it can come before reading one."""
        context.require(self.permission)
        if self.needs_memory and context.gateway.settings.facts == "off":
            raise Refusal("memory_unavailable", _("Business memory is not available yet on this Shoplore."))
        if self.needs_memory == "on" and not context.workspace.facts_on:
            raise Refusal.memory_off()

    def allows(self, context: Context) -> bool:
        """Whether the caller may run this, for offering only the tools and forms that will work."""
        try:
            self.authorize(context)
        except Refusal:
            return False
        return True

    async def __call__(self, context: Context, arguments: object = None) -> Out:
        """`arguments` are what the path, query and body would hold, under their public names."""
        self.authorize(context)
        request = self.request.parse({} if arguments is None else arguments)
        if isinstance(self.handler, Call):
            return await context.call(self.handler, request)
        return await self.handler(context, request)


AnyOperation = Operation[Any, Any]
