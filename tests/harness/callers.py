"""People and programs who use a running stack through its public API."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import partialmethod

import requests

from tests.harness.stack import wait_until

PASSWORD = "a long enough password"


class Caller:
    """`owner.post("/api/facts", {"text": …})` gives the reply's JSON and fails on an error.

    With `expect=409` it fails on any other status, and gives the `error` object.
    """

    def __init__(self, url, *, token=None, cookies=None, workspace=None, id=None, email=None, language=None):
        self.url, self.token, self.workspace, self.id, self.email = url, token, workspace, id, email
        self.cookies, self.language = dict(cookies or {}), language

    def send(self, method, path, body=None, *, headers=None, **options):
        """The raw response."""
        own = {"Authorization": self.token and f"Bearer {self.token}", "X-Workspace": self.workspace}
        own["Accept-Language"] = self.language
        options = {"json": body, "timeout": 180, "allow_redirects": False} | options
        with requests.Session() as session:
            # Looking for proxies and .netrc in the environment would cost more than the request itself.
            session.trust_env = False
            response = session.request(
                method, self.url + path, headers=own | (headers or {}), cookies=self.cookies, **options
            )
        self.cookies |= response.cookies.get_dict()
        return response

    def call(self, method, path, body=None, *, expect=None, **options):
        response = self.send(method, path, body, **options)
        as_expected = response.status_code == expect if expect else response.ok
        assert as_expected, f"{method} {path}: {response.status_code} {response.text}"
        reply = response.json() if response.content else None
        return reply if response.ok else reply["error"]

    get = partialmethod(call, "GET")
    post = partialmethod(call, "POST")
    put = partialmethod(call, "PUT")
    patch = partialmethod(call, "PATCH")
    delete = partialmethod(call, "DELETE")

    def but(self, **changes):
        """The same caller with another `url`, `workspace` or `token`."""
        return Caller(**vars(self) | changes)

    def every(self, path, key, **query):
        """All pages of a list."""
        items, cursor = [], None
        while True:
            page = self.get(path, params={"limit": 200, "cursor": cursor} | query)
            items += page[key]
            if not (cursor := page["nextCursor"]):
                return items

    def new_business(self, name="Juniper Cafe", *, facts=False, **details):
        """This person as the owner of a new business."""
        owner = self.but(workspace=self.post("/api/workspaces", {"name": name} | details)["id"])
        if facts:
            owner.post("/api/memory/on", {"agree": True})
        return owner

    def invite(self, role, **terms):
        """A new person who has joined this business."""
        token = self.post("/api/invites", {"role": role} | terms)["token"]
        return sign_up(self.url, name=f"The {role}", invite=token).but(workspace=self.workspace)

    def key(self, access="full", **limits):
        return self._program("/api/keys", {"name": "A key", "access": access} | limits)

    def agent(self, **terms):
        return self._program("/api/agent-tokens", {"name": "An agent"} | terms)

    def add(self, text, **terms):
        return self.post("/api/facts", {"text": text} | terms)["fact"]

    def search(self, query, **options):
        """The texts found, best first."""
        return [hit["text"] for hit in self.post("/api/facts/search", {"query": query} | options)["facts"]]

    def upload(self, data, document=None, **query):
        """The import, once it has been read."""
        query |= {"documentId": document and document["id"]}
        path = f"/api/imports/{self.post('/api/imports', data=data, params=query, expect=202)['id']}"
        return wait_until(lambda: (found := self.get(path))["status"] != "reading" and found, "the import")

    def events(self, action, count=1):
        """The events of one action, once there are at least this many."""

        def enough():
            return len(found := self.every("/api/activity", "events", action=action)) >= count and found

        return wait_until(enough, f"{count} of {action}", 45)

    def _program(self, path, body):
        made = self.post(path, body)
        return Caller(self.url, token=made["token"], id=made["id"])


def sign_up(url, name="Robin Owner", **extra):
    person = Caller(url, email=f"{secrets.token_hex(6)}@example.com")
    body = {"email": person.email, "password": PASSWORD, "name": name} | extra
    person.id = person.post("/api/auth/signup", body)["id"]
    return person


def together(*calls):
    """The results of these functions, run at the same time."""
    with ThreadPoolExecutor(len(calls)) as threads:
        return [future.result() for future in [threads.submit(call) for call in calls]]
