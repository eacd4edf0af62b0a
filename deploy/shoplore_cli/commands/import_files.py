"""`shoplore import`: sends each file as the next edition of a named document, for the owner to approve."""

import sys
from collections import Counter
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from shoplore_cli.api_client import ApiClient, ApiError, is_token
from shoplore_cli.errors import CommandError
from shoplore_common.contracts.documents import name_for_file
from shoplore_common.contracts.imports import IMPORT_LIMIT
from shoplore_common.text import printable

_KEY_ADVICE = "a full API key that may use facts, from the dashboard's Connections page"


def run(files: Sequence[Path], document: str | None, url: str, key: str) -> bool:
    """Send every file, even after one is refused. Gives whether all were accepted."""
    names = _document_names(files, document)
    if not is_token(key := key.strip()):
        raise CommandError(f"Set SHOPLORE_TOKEN, or give --key, to {_KEY_ADVICE}.")
    client = ApiClient(_origin(url)).with_token(key)
    try:
        workspace = client.send("GET /api/workspace")["id"]
        documents = list(client.list_all("/api/documents", "documents"))
        document_ids = {_fold(each["name"]): each["id"] for each in documents}
        names = [name if _fold(name) in document_ids else _as_saved(client, name) for name in names]
    except ApiError as error:
        if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise CommandError(f"Shoplore refuses this key. It needs {_KEY_ADVICE}.") from None
        raise
    _refuse_ambiguous(names, [each["name"] for each in documents])

    statuses = []
    for file, name in zip(files, names, strict=True):
        try:
            document_id = (
                document_ids.get(_fold(name)) or client.send("POST /api/documents", {"name": name})["id"]
            )
            result = _upload(client, file, document_id)
        except ApiError as error:
            result = {"status": "failed", "warnings": [str(error)]}
        _report(file, name, result)
        statuses.append(result["status"])
    if "pending" in statuses:
        print(f"The owner can approve at {client.url}/w/{workspace}/documents")
    return "failed" not in statuses


def _document_names(files: Sequence[Path], document: str | None) -> list[str]:
    """Each file's document. Whatever is wrong with the arguments is refused before anything is sent."""
    for file in files:
        if not file.is_file():
            raise CommandError(f"{file} is not a file; nothing was sent.")
        if file.stat().st_size > IMPORT_LIMIT:
            raise CommandError(f"{file} is over {IMPORT_LIMIT >> 20} MiB: split it. Nothing was sent.")
    if document is not None and len(files) > 1:
        raise CommandError(
            "A document holds one file at a time, so these would replace each other: "
            "leave out --document, and each file becomes a document of its own."
        )
    return [name_for_file(file.name) for file in files] if document is None else [document]


def _as_saved(client: ApiClient, name: str) -> str:
    """The name as Shoplore would store it, with any person's name or number replaced."""
    return str(client.send("POST /api/redaction/preview", {"text": name})["text"])


def _refuse_ambiguous(names: Sequence[str], existing: Sequence[str]) -> None:
    documents_named = Counter(map(_fold, existing))
    if shared := [name for name in names if documents_named[_fold(name)] > 1]:
        raise CommandError(f"Several documents are named “{shared[0]}”: rename one on the Documents page.")
    name, count = Counter(map(_fold, names)).most_common(1)[0]
    if count > 1:
        raise CommandError(
            f"{count} files would be the document “{name}”: send each with its own --document."
        )


def _fold(name: str) -> str:
    return " ".join(name.casefold().split())


def _origin(url: str) -> str:
    """The scheme, host and port of any of Shoplore's addresses, such as the connector's."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username:
            return f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise CommandError("Give --url as Shoplore's address, such as http://127.0.0.1:8080.")


def _upload(client: ApiClient, file: Path, document_id: str) -> Any:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"Reading {escape(printable(file.name))}", total=None)
        return client.upload(
            file.read_bytes(), document_id, lambda done: bar.update(task, total=1, completed=done)
        )


def _report(file: Path, name: str, result: dict[str, Any]) -> None:
    if result["status"] == "failed":
        print(printable(f"{file} was not imported. {' '.join(result['warnings'])}"), file=sys.stderr)
        return
    counts = result["counts"]
    if result["status"] == "pending":
        outcome = f"{counts['new']} new, {counts['changed']} changed, {counts['removed']} removed"
    elif result["status"] == "approved":
        outcome = "no change, so nothing to approve"
    else:
        outcome = "dropped before it could be approved"
    if held_back := sum(result["heldBack"].values()):
        outcome += f"; {held_back} held back, since the owner corrected, withdrew or erased them"
    # A warning may quote the file, as when it names a sheet.
    lines = [f"{file} → {name}: {outcome}", *result["warnings"]]
    print(*map(printable, lines), sep="\n  ", flush=True)
