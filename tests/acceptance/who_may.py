"""Who may do what, written from the product's description and not from the gateway's own table."""

from dataclasses import dataclass

NOWHERE = "0b6f1c0e-5a3d-4c57-9d0a-7e1f2a3b4c5d"
"""A well-formed id that nothing has."""

ROLES = ["owner", "admin", "developer", "viewer", "intern"]
COLUMNS = [*ROLES, "write", "read", "project", "agent", "public"]

# y: yes. F: with the facts grant. K: keys but not connectors. A key limited to sections loses WHOLE_PAGE.
# With the facts grant too: T, trusted ones only. C: connectors only.
TABLE = {
    "be known":        "y y y y y  y y y y y",
    "own account":     "y y y y y  - - - - -",
    "look around":     "y y y y y  y y - y y",
    "read project":    "y y y y y  y y y y y",
    "read history":    "y y y y -  y y - - -",
    "write sections":  "y y y - -  y - - - -",
    "restore":         "y y y - -  y - - - -",
    "confirm":         "y y - - -  - - - - -",
    "read facts":      "y y y y y  F F - y F",
    "add facts":       "y y y - y  F - - y -",
    "ask":             "y y y - y  F - - y F",
    "correct":         "y y - - -  T - - - -",
    "send edition":    "y y - - -  F - - - -",
    "count review":    "y y - - -  C C - - -",
    "check in":        "- - - - y  - - - - -",
    "make agent":      "y y y - y  - - - - -",
    "curate":          "y y - - -  - - - - -",
    "manage":          "y y - - -  - - - - -",
    "own":             "y - - - -  - - - - -",
    "read activity":   "y y - - -  K - - - -",
}  # fmt: skip
WHOLE_PAGE = {"read history", "restore", "read activity"}


@dataclass(frozen=True)
class Standing:
    column: str
    facts: bool = False
    some_sections: bool = False
    trusted: bool = False
    holder: str | None = None
    """The present role of the member who holds a connector or agent token."""

    def may(self, row):
        cell = dict(zip(COLUMNS, TABLE[row].split(), strict=True))[self.column]
        is_key = self.holder is None
        allowed = {
            "y": True,
            "-": False,
            "F": self.facts,
            "K": is_key,
            "C": not is_key,
            "T": self.facts and self.trusted,
        }[cell]
        if self.some_sections and row in WHOLE_PAGE:
            return False
        return allowed and (self.holder is None or Standing(self.holder).may(row))


@dataclass(frozen=True)
class Route:
    name: str
    row: str | None
    """None for a route that takes no credential."""
    body: dict | None = None
    final: bool = False
    """Whether carrying it out would take away something that other requests need."""

    @property
    def method(self):
        return self.name.split()[0]

    def path(self, **ids):
        missing = {"id": NOWHERE, "sectionId": NOWHERE, "project": NOWHERE, "version": 9999, "kind": "brief"}
        return self.name.split()[1].format(**missing | ids)

    def __str__(self):
        return self.name


TEXT = {"text": "We open at nine."}
DELETE = {"confirm": "DELETE"}
SOME_PASSWORD = "some other long password"
PASSWORD_AND_CODE = {"password": SOME_PASSWORD, "code": "1"}

ROUTES = [
    Route("POST /api/auth/signup", None, {"email": "a@example.com", "password": SOME_PASSWORD, "name": "A"}),
    Route("POST /api/auth/signin", None, {"email": "nobody@example.com", "password": SOME_PASSWORD}),
    Route("POST /api/auth/reset", None, {"token": "none", "new": SOME_PASSWORD}),
    Route("POST /api/invites/preview", None, {"token": "none"}),
    Route("POST /api/auth/signout", "own account", {}, final=True),
    Route("POST /api/auth/password", "own account", {"current": "x", "new": SOME_PASSWORD}, final=True),
    Route("GET /api/me", "be known"),
    Route("POST /api/me/close", "own account", DELETE | {"password": SOME_PASSWORD}, final=True),
    Route("POST /api/workspaces", "own account", {"name": "Another"}),
    Route("POST /api/invites/accept", "own account", {"token": "none"}),
    Route("GET /api/workspace", "look around"),
    Route("PATCH /api/workspace", "manage", {"name": "Juniper Cafe"}),
    Route("POST /api/workspace/delete", "own", DELETE, final=True),
    Route("POST /api/workspace/leave", "own account", {}, final=True),
    Route("POST /api/invites", "manage", {"role": "viewer"}),
    Route("GET /api/invites", "manage"),
    Route("DELETE /api/invites/{id}", "manage"),
    Route("GET /api/members", "manage"),
    Route("PATCH /api/members/{id}", "manage", {"role": "viewer"}),
    Route("DELETE /api/members/{id}", "manage"),
    Route("POST /api/projects", "manage", {"name": "A site"}),
    Route("GET /api/projects", "read project"),
    Route("DELETE /api/projects/{id}", "manage"),
    Route("GET /api/projects/{project}/context", "read project"),
    Route("POST /api/keys", "manage", {"name": "A key", "access": "read"}),
    Route("GET /api/keys", "manage"),
    Route("PATCH /api/keys/{id}", "manage", {"facts": False}),
    Route("DELETE /api/keys/{id}", "manage"),
    Route("POST /api/agent-tokens", "make agent", {"name": "An agent"}),
    Route("GET /api/agent-tokens", "own account"),
    Route("DELETE /api/agent-tokens/{id}", "own account"),
    Route("GET /api/connectors", "own account"),
    Route("PATCH /api/connectors/{id}", "own account", {"facts": False}),
    Route("DELETE /api/connectors/{id}", "own account"),
    Route("GET /api/business", "look around"),
    Route("GET /api/business?view=confirmed", "look around"),
    Route("GET /api/business?project={project}", "read project"),
    Route("GET /api/business?view=history", "read history"),
    Route("PUT /api/business", "write sections", {"sections": {"what": "A cafe"}}),
    Route("POST /api/business/confirm", "confirm", {"version": 1}),
    Route("GET /api/business/draft", "curate"),
    Route("POST /api/business/draft", "curate", {"url": "no address"}, final=True),
    Route("POST /api/business/restore", "restore", {"version": 1}),
    Route("DELETE /api/business/versions/{version}", "own"),
    Route("GET /api/business/versions/{version}/restore-preview", "restore"),
    Route("POST /api/business/find-text", "own", {"text": "hunter2"}),
    Route("POST /api/business/erase-text", "own", {"text": "hunter2"}),
    Route("GET /api/memory", "look around"),
    Route("POST /api/memory/on", "own", {"agree": True}),
    Route("POST /api/memory/off", "own", DELETE, final=True),
    Route("GET /api/memory/export", "own"),
    Route("POST /api/context", "look around", {"query": "hours"}),
    Route("POST /api/facts", "add facts", TEXT),
    Route("POST /api/facts/batch", "add facts", {"facts": [TEXT]}),
    Route("GET /api/facts", "read facts"),
    Route("GET /api/facts?status=withdrawn", "curate"),
    Route("GET /api/facts?status=expired", "curate"),
    Route("GET /api/facts?status=all", "curate"),
    Route("GET /api/facts/{id}", "read facts"),
    Route("POST /api/facts/search", "read facts", {"query": "hours"}),
    Route("POST /api/facts/withdraw-by", "curate", {"addedBy": NOWHERE}),
    Route("DELETE /api/facts/{id}", "curate"),
    Route("POST /api/facts/{id}/correct", "correct", TEXT),
    Route("POST /api/facts/{id}/withdraw", "correct", {"reason": "Out of date"}),
    Route("PATCH /api/facts/{id}", "correct", {"validUntil": None}),
    Route("POST /api/facts/visibility", "curate", {"ids": [NOWHERE], "visibility": "team"}),
    Route("POST /api/facts/{id}/confirm", "curate", {}),
    Route("POST /api/facts/{id}/restore", "curate", {}),
    Route("POST /api/facts/{id}/propose", "add facts", TEXT),
    Route("POST /api/questions", "ask", {"text": "When do we open?"}),
    Route("POST /api/system-reads", "add facts", {"system": "the till"}),
    Route("POST /api/redaction/preview", "add facts", TEXT),
    Route("POST /api/checkins", "check in", TEXT),
    Route("GET /api/sources", "curate"),
    Route("PUT /api/sources/interview", "curate", {"answers": [{"key": "hours"} | TEXT]}),
    Route("PUT /api/sources/brief", "curate", TEXT),
    Route("DELETE /api/sources/{kind}", "curate"),
    Route("GET /api/redaction/replaced", "curate"),
    Route("GET /api/redaction/keep", "curate"),
    Route("PUT /api/redaction/keep", "curate", {"terms": ["Rose Gold"]}),
    Route("PATCH /api/redaction/keep", "curate", {"add": ["Rose Gold"]}),
    Route("PATCH /api/sources/interview", "curate", {"key": "hours"} | TEXT),
    Route("GET /api/review", "curate"),
    Route("GET /api/review/count", "count review"),
    Route("POST /api/review/{id}/resolve", "curate", {"action": "dismiss"}),
    Route("POST /api/imports", "curate", {"facts": [TEXT]}),
    Route("GET /api/imports", "curate"),
    Route("GET /api/imports/{id}", "send edition"),
    Route(f"POST /api/imports?documentId={NOWHERE}", "send edition", {"facts": [TEXT]}),
    Route("POST /api/imports/preview", "curate", {"facts": [TEXT]}),
    Route("GET /api/imports/{id}/rows", "curate"),
    Route("POST /api/imports/{id}/undo", "own", {}),
    Route("POST /api/documents", "send edition", {"name": "Price list"}),
    Route("POST /api/documents/{id}/refresh", "curate", {}),
    Route("PATCH /api/documents/{id}/following", "own", {"autoApply": True}),
    Route("DELETE /api/documents/{id}/following", "curate"),
    Route("GET /api/documents", "read facts"),
    Route("GET /api/documents/{id}", "read facts"),
    Route("GET /api/documents/{id}/sections", "read facts"),
    Route("GET /api/documents/{id}/text", "read facts"),
    Route("GET /api/memory/contents", "read facts"),
    Route("PATCH /api/documents/{id}", "curate", {"name": "Menu"}),
    Route("DELETE /api/documents/{id}", "curate"),
    Route("PATCH /api/documents/{id}/sections/{sectionId}", "curate", {"visibility": "team"}),
    Route("GET /api/documents/{id}/opening?visibility=public", "curate"),
    Route("POST /api/imports/{id}/document", "curate", {"documentId": NOWHERE}),
    Route("POST /api/contacts", "correct", {"name": "Holt Farm", "role": "dairy"}),
    Route("GET /api/contacts", "read facts"),
    Route("PATCH /api/contacts/{id}", "curate", {"role": "farm"}),
    Route("DELETE /api/contacts/{id}", "curate"),
    Route("POST /api/imports/{id}/approve", "own", {}),
    Route("POST /api/imports/{id}/reject", "curate", {}),
    Route("GET /api/activity", "read activity"),
    Route("POST /api/webhooks", "manage", {"url": "http://localhost/never-made"}, final=True),
    Route("GET /api/webhooks", "manage"),
    Route("GET /api/webhooks/{id}", "manage"),
    Route("PATCH /api/webhooks/{id}", "manage", {"enabled": False}),
    Route("DELETE /api/webhooks/{id}", "manage"),
    Route("POST /api/webhooks/{id}/test", "manage", {}),
    Route("GET /api/webhooks/{id}/deliveries", "manage"),
    Route("POST /api/auth/forgot", None, {"email": "nobody@example.com"}),
    Route("POST /api/auth/verify", None, {"token": "none"}),
    Route("GET /api/me/account", "own account"),
    Route("PATCH /api/me", "own account", {"name": "Robin"}, final=True),
    Route("POST /api/me/email", "own account", {"email": "a@example.com", "password": "x"}, final=True),
    Route("DELETE /api/me/email-change", "own account"),
    Route("POST /api/me/verification", "own account", {}, final=True),
    Route("GET /api/workspace/digest", "manage"),
    Route("PUT /api/workspace/digest", "manage", {"frequency": "weekly"}),
    Route("POST /api/me/second-factor", "own account", {"password": "x"}, final=True),
    Route("POST /api/me/second-factor/confirm", "own account", {"code": "1"}, final=True),
    Route("POST /api/me/second-factor/recovery-codes", "own account", PASSWORD_AND_CODE, final=True),
    Route("POST /api/me/second-factor/remove", "own account", PASSWORD_AND_CODE, final=True),
    Route("GET /api/workspace/second-factor", "manage"),
    Route("PUT /api/workspace/second-factor", "own", {"required": False}),
    Route("GET /api/me/sign-ins", "own account"),
    Route("DELETE /api/me/sign-ins/{id}", "own account"),
    Route("POST /api/me/sign-ins/end-others", "own account", {}, final=True),
]
GUARDED = [route for route in ROUTES if route.row]
