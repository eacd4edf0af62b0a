"""Requests and replies that are streamed as files."""

from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass

from pydantic import ConfigDict, SkipValidation

from shoplore_common.contracts.base import Reply, Request
from shoplore_common.contracts.imports import StartImport

_CHUNK_SIZE = 64 * 1024


@dataclass(frozen=True)
class File:
    """A file that is held in memory."""

    name: str
    content: bytes


class Upload(Request):
    """A body that is a file, passed on as it arrives."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    body: SkipValidation[AsyncIterator[bytes]]


class ImportUpload(Upload, StartImport):
    """An import's file. Its other arguments are in the query."""


async def as_stream(content: bytes) -> AsyncIterator[bytes]:
    """Gives bytes that are already in memory the shape of an upload."""
    for start in range(0, len(content), _CHUNK_SIZE):
        yield content[start : start + _CHUNK_SIZE]


class Download(Reply):
    """A reply that is a JSON file. The back end is not called until the body is read."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    filename: str
    body: SkipValidation[AsyncGenerator[bytes, None]]
