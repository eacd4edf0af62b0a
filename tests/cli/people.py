"""Just enough of a client to leave data in a stack and look for it again."""

import json
import secrets
import urllib.request
from dataclasses import dataclass, field, replace
from urllib.error import HTTPError

from shoplore_cli.probes import direct

PASSWORD = "three crows on a wire"


@dataclass(frozen=True)
class Caller:
    url: str
    headers: dict = field(default_factory=dict)
    email: str | None = None

    def at(self, url):
        return replace(self, url=url)

    def bearing(self, token):
        return Caller(self.url, {"Authorization": f"Bearer {token}"})

    def send(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        headers = self.headers | {"Content-Type": "application/json"}
        try:
            return direct.open(
                urllib.request.Request(self.url + path, data, headers, method=method), timeout=60
            )
        except HTTPError as refusal:
            return refusal

    def status(self, method, path, body=None):
        with self.send(method, path, body) as reply:
            return reply.status

    def __call__(self, method, path, body=None):
        """The JSON of a reply that must succeed."""
        with self.send(method, path, body) as reply:
            text = reply.read()
            assert reply.status < 300, text
            return json.loads(text or "null")

    def enter(self, route, email, password=PASSWORD, **more):
        with self.send("POST", f"/api/auth/{route}", {"email": email, "password": password, **more}) as reply:
            assert reply.status < 300, reply.read()
            return Caller(self.url, {"Cookie": reply.headers["Set-Cookie"].partition(";")[0]}, email)

    def recall(self, question):
        return [fact["text"] for fact in self("POST", "/api/facts/search", {"query": question})["facts"]]

    def events(self, action):
        found, cursor = [], ""
        while cursor is not None:
            page = self("GET", f"/api/activity?action={action}&limit=200{cursor and f'&cursor={cursor}'}")
            found, cursor = found + page["events"], page["nextCursor"]
        return found


def new_owner(url, **signup):
    """Signed in, with one business whose facts are on."""
    owner = Caller(url).enter("signup", f"{secrets.token_hex(6)}@example.com", name="Owner", **signup)
    owner("POST", "/api/workspaces", {"name": "Corner Bakery"})
    owner("POST", "/api/memory/on", {"agree": True})
    return owner
