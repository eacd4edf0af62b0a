"""How to connect each AI client, as the dashboard shows it. A test keeps docs/connecting.md in step."""

import json
from dataclasses import dataclass

from shoplore_common.i18n import _, join
from shoplore_gateway.domain.oauth.issuer import MCP


@dataclass(frozen=True)
class ClientSetup:
    name: str
    # Plain sentences that say where `snippet` goes.
    steps: str
    # What to copy: a command, a settings file or an address.
    snippet: str
    # True for a client that calls from its maker's servers, and so needs a public HTTPS address.
    hosted: bool = False


def for_sign_in(origin: str) -> list[ClientSetup]:
    """Set-up for clients that are given the address alone, and then sign in."""
    url = origin + MCP
    claude = _("Under Customize, Connectors, choose “Add custom connector”, enter this address, and connect.")
    chatgpt = _(
        "At chatgpt.com/plugins, press the plus button and choose “Add custom MCP server”. Enter this "
        "address, and select OAuth. If that is not offered, first turn on Developer mode under Settings, "
        "Security and login."
    )
    return [
        ClientSetup("Claude", claude, url, hosted=True),
        ClientSetup("ChatGPT", chatgpt, url, hosted=True),
        *_local_clients(url, token=None),
    ]


def for_token(origin: str, token: str) -> list[ClientSetup]:
    """Set-up for the clients that can send a key or an agent token."""
    return _local_clients(origin + MCP, token)


def _local_clients(url: str, token: str | None) -> list[ClientSetup]:
    # Without `--scope user`, both commands add the server for the current folder only.
    add = f"mcp add --transport http --scope user shoplore {url}"
    server: dict[str, object] = {"url": url}
    if token:
        add += f' --header "Authorization: Bearer {token}"'
        server["headers"] = {"Authorization": f"Bearer {token}"}

    def setup(name: str, steps: str, sign_in: str, snippet: str) -> ClientSetup:
        return ClientSetup(name, steps if token else join(steps, sign_in), snippet)

    return [
        setup(
            "Claude Code",
            _("Paste this into a terminal."),
            _("Then type /mcp in Claude Code, and sign in."),
            f"claude {add}",
        ),
        setup(
            "Cursor",
            _("Put this in the file ~/.cursor/mcp.json."),
            _("Sign in when Cursor asks."),
            json.dumps({"mcpServers": {"shoplore": server}}, indent=2),
        ),
        setup(
            "VS Code",
            _("Run “MCP: Open User Configuration” from the Command Palette, and put this in the file."),
            _("Sign in when VS Code asks."),
            json.dumps({"servers": {"shoplore": {"type": "http"} | server}}, indent=2),
        ),
        setup(
            "Gemini CLI",
            _("Paste this into a terminal."),
            _("Then type /mcp auth shoplore in Gemini CLI, and sign in."),
            f"gemini {add}",
        ),
    ]
