"""A small client for the gateway's JSON API, for the commands that call it."""

import json
import re
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from http.client import HTTPException
from typing import Any, Self
from urllib.error import HTTPError
from urllib.parse import urlencode

from shoplore_cli.errors import CommandError
from shoplore_cli.probes import no_proxy_opener

_TIMEOUT = 660
_POLL_INTERVAL = 0.3
_TOKEN = re.compile(r"[!-~]{1,200}")


class ApiError(CommandError):
    """An error reply. The message is the gateway's own, if it sent one."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def is_token(text: str) -> bool:
    """Whether the text could be a token, and so is safe to put in a header."""
    return bool(_TOKEN.fullmatch(text))


@dataclass(frozen=True)
class ApiClient:
    url: str
    headers: dict[str, str] = field(default_factory=dict)

    def with_token(self, token: str) -> Self:
        return replace(self, headers={"Authorization": f"Bearer {token}"})

    def send(self, route: str, body: object = None, *, timeout: float = _TIMEOUT) -> Any:
        """Call "METHOD /path" with JSON or bytes. A reply that signs someone in also has their `cookie`."""
        method, path = route.split()
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
        request = urllib.request.Request(self.url + path, data, {"Content-Type": kind}, method=method)
        for name, value in self.headers.items():
            # urllib would otherwise carry the credential along a redirect, to any host.
            request.add_unredirected_header(name, value)
        try:
            with no_proxy_opener.open(request, timeout=timeout) as reply:
                cookie = reply.headers.get("Set-Cookie", "").partition(";")[0]
                return json.loads(reply.read() or b"{}") | {"cookie": cookie}
        except HTTPError as error:
            raise ApiError(error.code, self._message(error)) from None
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise CommandError(
                f"Shoplore does not answer at {self.url} ({getattr(cause, 'strerror', None) or cause})."
            ) from None
        except (ValueError, TypeError):
            raise CommandError(f"{self.url} does not answer as Shoplore does: check the address.") from None

    def upload(
        self, data: bytes, target: dict[str, str], on_progress: Callable[[float], None] | None = None
    ) -> Any:
        """Send a file, and give the import once it has been read. `target` is the upload's query."""
        found = self.send(f"POST /api/imports?{urlencode(target, errors='replace')}", data)
        # This ends: the server marks an import `failed` when it runs out of time or its reader dies.
        while (found := self.send(f"GET /api/imports/{found['id']}"))["status"] == "reading":
            if on_progress:
                on_progress(found["progress"])
            time.sleep(_POLL_INTERVAL)
        return found

    def _message(self, error: HTTPError) -> str:
        try:
            return str(json.load(error)["error"]["message"])
        except (OSError, HTTPException, ValueError, KeyError, TypeError):
            return f"{self.url} answered {error.code} {error.reason}: check the address."
