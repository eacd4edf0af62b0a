"""`shoplore import`: sends each file as an edition of its document, for the owner to approve."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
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
_MAX_LEFT_OUT = 10


def run(files: Sequence[Path], document: str | None, url: str, key: str) -> bool:
    """Send every file, even after one is refused. Gives whether all were accepted."""
    _check_arguments(files, document)
    if not is_token(key := key.strip()):
        raise CommandError(f"Set SHOPLORE_TOKEN, or give --key, to {_KEY_ADVICE}.")
    client = ApiClient(_origin(url)).with_token(key)
    try:
        workspace = client.send("GET /api/workspace")["id"]
    except ApiError as error:
        if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise _wrong_key() from None
        raise

    statuses = []
    for file in files:
        try:
            result = _upload(
                client, file, {"filename": file.name} if document is None else {"name": document}
            )
        except ApiError as error:
            if error.status == HTTPStatus.FORBIDDEN:
                raise _wrong_key() from None
            result = {"status": "failed", "warnings": [str(error)]}
        _report(client, file, result)
        statuses.append(result["status"])
    if "pending" in statuses:
        print(f"The owner can approve at {client.url}/w/{workspace}/documents")
    return "failed" not in statuses


def _wrong_key() -> CommandError:
    return CommandError(f"Shoplore refuses this key. It needs {_KEY_ADVICE}.")


def _check_arguments(files: Sequence[Path], document: str | None) -> None:
    """Whatever is wrong with the arguments is refused before anything is sent."""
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
    name, count = Counter(name_for_file(file.name).casefold() for file in files).most_common(1)[0]
    if count > 1:
        raise CommandError(
            f"{count} files would be the document “{printable(name)}”: send each with its own --document."
        )


def _origin(url: str) -> str:
    """The scheme, host and port of any of Shoplore's addresses, such as the connector's."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username:
            return f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise CommandError("Give --url as Shoplore's address, such as http://127.0.0.1:8080.")


def _upload(client: ApiClient, file: Path, target: dict[str, str]) -> Any:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"Reading {escape(printable(file.name))}", total=None)
        return client.upload(
            file.read_bytes(), target, lambda done: bar.update(task, total=1, completed=done)
        )


def _report(client: ApiClient, file: Path, result: dict[str, Any]) -> None:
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
        outcome += f"; {held_back} held back, since the owner changed them or left them out"
    # A warning may quote the file, as when it names a sheet.
    lines = [f"{file} → {_document_name(client, result)}: {outcome}", *result["warnings"], *_remarks(result)]
    print(*map(printable, lines), sep="\n  ", flush=True)


def _document_name(client: ApiClient, result: dict[str, Any]) -> str:
    """An export is no document, and one that was dropped may have left none."""
    if not result["documentId"] or result["status"] == "rejected":
        return "the memory"
    return str(client.send(f"GET /api/documents/{result['documentId']}")["name"])


def _remarks(result: dict[str, Any]) -> Iterator[str]:
    if (match := result["match"]) and not match["taken"] and result["status"] == "pending":
        yield (
            f"{match['shared']} of its {match['rows']} rows are in “{match['name']}”. "
            "The owner is asked whether this is its next version."
        )
    if result["doubtful"]:
        yield f"Rows marked for a look: {result['doubtful']}."
    for each in result["leftOut"][:_MAX_LEFT_OUT]:
        yield f"Left out, {each['place']}: {each['reason']}"
    if len(result["leftOut"]) > _MAX_LEFT_OUT:
        yield "More was left out. The approval page lists it."
