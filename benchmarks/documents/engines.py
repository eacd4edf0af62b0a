"""Two ways to import a file and search its facts: in this process, or through a running stack."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from shoplore_fact_memory.text import readers
from shoplore_fact_memory.text.records import looks_like_records
from shoplore_fact_memory.text.redaction import Profile, Redactor
from shoplore_fact_memory.text.search import Index
from tests.harness import callers, facts
from tests.harness.stack import wait_until

HITS = 3


@dataclass(frozen=True)
class Imported:
    facts: list[str]
    search: Callable[[str], list[str]]
    # The error code, if the file was refused.
    refused: str | None = None
    passages: Callable[[str], list[str]] = lambda _: []


Engine = Callable[[bytes, str, str], Imported]


def _refused(code: str) -> Imported:
    return Imported([], lambda _: [], code)


def in_process(*, redact: bool) -> Engine:
    """Reads, redacts and searches as the service does. Without redaction, it measures the rest alone."""
    redactor = Redactor() if redact else None

    def run(data: bytes, business: str, language: str) -> Imported:
        try:
            contents = readers.read(data, today=datetime.now(UTC).date())
        except readers.Unreadable as refusal:
            return _refused(refusal.code)
        texts = (
            _redacted(contents, redactor, Profile(business))
            if redactor
            else [row.text for row in contents.rows]
        )
        if contents.rows and not texts:
            return _refused("looks_like_records")
        texts = list(dict.fromkeys(texts))
        index = Index.build(((key, text, False) for key, text in enumerate(texts)), language)
        return Imported(texts, lambda query: [texts[hit.key] for hit in index.search(query, limit=HITS)])

    return run


def _redacted(contents: readers.Contents, redactor: Redactor, profile: Profile) -> list[str]:
    records = {
        index
        for index, block in enumerate(contents.blocks)
        if looks_like_records(block.sample, redactor.redact(block.sample, profile))
    }
    return [
        redactor.redact(row.text, profile, row.names).text
        for row in contents.rows
        if row.block not in records
    ]


def on_stack(url: str) -> Engine:
    """Imports each file into a new business. The stack must allow signing up."""
    person = callers.sign_up(url)

    def run(data: bytes, business: str, language: str) -> Imported:
        owner = person.new_business(business, facts=True, language=language)
        response = owner.send("POST", "/api/imports", data=data)
        if not response.ok:
            return _refused(response.json()["error"]["code"])
        path = f"/api/imports/{response.json()['id']}"
        status = wait_until(
            lambda: (now := owner.get(path)["status"]) != "reading" and now, "the import", 600
        )
        if status != "pending":
            return _refused(status)
        owner.post(f"{path}/approve")

        def passages(query: str) -> list[str]:
            found = owner.post("/api/facts/search", {"query": query, "limit": HITS})
            return [f"{passage['title']} {passage['text']}" for passage in found["passages"]]

        return Imported(facts.texts(owner), lambda query: owner.search(query, limit=HITS), passages=passages)

    return run
