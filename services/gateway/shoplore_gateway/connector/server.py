"""The MCP server. Each request gets its own, which serves one caller and keeps nothing afterwards."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import mcp_types as types
from aiohttp import hdrs, web
from mcp import MCPError
from mcp.server.lowlevel import Server

from shoplore_common.errors import Refusal
from shoplore_common.logs import describe, log
from shoplore_gateway.actions.oauth.scope import lacks_write_scope
from shoplore_gateway.connector import (
    business_tools,
    contact_tools,
    document_tools,
    fact_tools,
    instructions,
    knowledge_tools,
    results,
    transport,
)
from shoplore_gateway.connector.tool import Tool
from shoplore_gateway.domain.oauth.issuer import KNOWLEDGE_PATHS, Issuer
from shoplore_gateway.runtime.context import Context

_MAIN_TOOLS = {
    tool.name: tool
    for tool in (*business_tools.TOOLS, *fact_tools.TOOLS, *contact_tools.TOOLS, *document_tools.TOOLS)
}
_KNOWLEDGE_TOOLS = {tool.name: tool for tool in knowledge_tools.TOOLS}
_VERSION = version("shoplore")


async def handle(context: Context, issuer: Issuer, request: web.Request) -> web.Response:
    if request.path in KNOWLEDGE_PATHS:
        tools, guidance = _KNOWLEDGE_TOOLS, instructions.KNOWLEDGE
    else:
        tools = _MAIN_TOOLS
        guidance = instructions.CUSTOMER_FACING if context.actor.sees == "public" else instructions.MAIN
    handlers = _Handlers(context, tools, issuer.challenge(request.path, "insufficient_scope"))
    server: Server[Any] = Server(
        "shoplore",
        title="Shoplore",
        version=_VERSION,
        instructions=guidance,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        # No argument travels in a header. Without this, the SDK lists the tools on every call to find out.
        get_tool_input_schema=lambda _name: None,
    )
    reply = await transport.serve(server, context, request)
    if handlers.lacked_scope:
        reply.headers[hdrs.WWW_AUTHENTICATE] = handlers.scope_challenge
    return reply


@dataclass
class _Handlers:
    context: Context
    tools: dict[str, Tool]
    scope_challenge: str
    lacked_scope: bool = False

    async def list_tools(self, _call: object, _page: object) -> types.ListToolsResult:
        offered = [tool for tool in self.tools.values() if tool.is_offered(self.context)]
        return types.ListToolsResult(tools=[_describe(tool, self.context) for tool in offered])

    async def call_tool(self, _call: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        """Runs a tool. A refusal is a result, not a protocol error, because the model sees only results."""
        tool = self.tools.get(params.name)
        if tool is None:
            raise MCPError(types.INVALID_PARAMS, "There is no such tool. See tools/list.")
        try:
            result = await tool(self.context, params.arguments or {})
        except Refusal as refusal:
            return self._error(tool, refusal)
        except Exception as error:
            log.error("tool.failed", **describe(error))
            return self._error(
                tool, Refusal("internal", "Something went wrong in Shoplore. Tell its operator.")
            )
        return types.CallToolResult(content=[_as_text(result)], structured_content=result, is_error=False)

    def _error(self, tool: Tool, refusal: Refusal) -> types.CallToolResult:
        """An error has no structured content, because clients would check it against the output schema."""
        log.info("tool.refused", task=tool.name, code=refusal.problem.code)
        content = {"business": self.context.workspace.name, "error": refusal.problem.model_dump()}
        result = types.CallToolResult(content=[_as_text(content)], is_error=True)
        if lacks_write_scope(self.context, tool.operation.permission):
            # Programs rely on this being a tool error with status 200, so the challenge comes beside it
            # and not as a 403. ChatGPT looks for it under this key.
            result.meta = {"mcp/www_authenticate": [self.scope_challenge]}
            self.lacked_scope = True
        return result


def _describe(tool: Tool, context: Context) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.input_schema(context),
        output_schema=tool.output_schema(),
        annotations=types.ToolAnnotations(
            title=tool.title,
            read_only_hint=tool.effect == "reads",
            destructive_hint=tool.effect == "replaces"
            or (tool.effect == "proposes" and context.actor.trusted),
            idempotent_hint=tool.effect in ("reads", "replaces"),
            open_world_hint=False,
        ),
    )


def _as_text(content: results.Result) -> types.TextContent:
    return types.TextContent(text=results.to_json(content))
