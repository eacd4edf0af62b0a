"""A tool: an operation, described for a model."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from shoplore_gateway.connector import arguments
from shoplore_gateway.connector.arguments import Arguments
from shoplore_gateway.connector.results import Result
from shoplore_gateway.connector.schemas import STRING, Schema, object_schema
from shoplore_gateway.operations.base import AnyOperation
from shoplore_gateway.runtime.context import Context


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    # The tool is offered to callers who may run this operation.
    operation: AnyOperation
    run: Callable[[Context, Arguments], Awaitable[Result]]
    _: KW_ONLY
    description: str
    properties: Mapping[str, Schema]
    required: tuple[str, ...] = ()
    # The schema of what `run` returns.
    output: Schema
    # "proposes" adds a review item, but for a trusted credential it changes a fact at once.
    effect: Literal["reads", "adds", "proposes", "replaces"] = "reads"
    # Narrows the properties that one caller is shown, where some would be refused or reveal something.
    filter_properties: Callable[[Context, Mapping[str, Schema]], Mapping[str, Schema]] = (
        lambda _context, properties: properties
    )
    # False where a customers' chatbot has no use for it, though it may run it.
    for_customers: bool = True
    # Results start with the business's name, since one model may be connected to several. False where the
    # shape is fixed by someone else.
    names_business: bool = True

    def is_offered(self, context: Context) -> bool:
        serves_customers = context.actor.sees == "public" and not context.principal.project
        return self.operation.allows(context) and (self.for_customers or not serves_customers)

    def input_schema(self, context: Context) -> Schema:
        return object_schema(self.filter_properties(context, self.properties), self.required)

    def output_schema(self) -> Schema:
        if not self.names_business:
            return self.output
        properties = {"business": STRING, **self.output["properties"]}
        return object_schema(properties, ("business", *self.output.get("required", ())))

    async def __call__(self, context: Context, given: Mapping[str, Any]) -> Result:
        self.operation.authorize(context)
        result = await self.run(context, arguments.parse(given, self.properties, self.required))
        return {"business": context.workspace.name} | result if self.names_business else result
