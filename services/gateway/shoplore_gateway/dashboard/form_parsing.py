"""Reads a form from a request, without `request.post()`, which would write an upload to disk unredacted."""

import asyncio
from collections.abc import AsyncIterator
from urllib.parse import parse_qsl

from aiohttp import BodyPartReader, MultipartReader, hdrs, web
from aiohttp.http import HttpProcessingError

from shoplore_common import http
from shoplore_common.contracts.imports import IMPORT_LIMIT
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway.dashboard.forms import Form, IncomingFile

_MAX_FIELDS = 5000
_CHUNK_SIZE = 64 * 1024
_CHUNK_TIMEOUT = 30
# AssertionError is here because aiohttp's multipart reader asserts on some malformed input.
_PARSE_ERRORS = (
    ValueError,
    RuntimeError,
    AssertionError,
    OSError,
    HttpProcessingError,
    web.RequestPayloadError,
)


async def read(request: web.Request) -> Form:
    if request.method != hdrs.METH_POST:
        return Form()
    try:
        if request.content_type == "multipart/form-data":
            async with http.awaiting_sender():
                return await _read_multipart(request)
        body = (await http.read_body(request)).decode()
        return Form(parse_qsl(body, keep_blank_values=True, max_num_fields=_MAX_FIELDS))
    except _PARSE_ERRORS:
        raise _unreadable() from None


async def _read_multipart(request: web.Request) -> Form:
    """Reads up to the first file. Files must be the form's last field, and are streamed as they arrive."""
    if (request.content_length or 0) > IMPORT_LIMIT + http.BODY_LIMIT:
        raise http.too_large(IMPORT_LIMIT)
    form, bytes_left = Form(), http.BODY_LIMIT
    reader = await request.multipart()
    async for part in reader:
        if not isinstance(part, BodyPartReader) or len(form.fields) > _MAX_FIELDS:
            raise ValueError("not one of our forms")
        if part.filename:
            form.files = _files(reader, part)
            form.file_identity = (part.filename, request.content_length or 0)
            break
        too_long = Refusal("too_large", _("That is too much to paste. Save it as a file, and choose that."))
        value = b"".join([chunk async for chunk in _chunks(part, bytes_left, too_long)])
        bytes_left -= len(value)
        form.fields.append((part.name or "", value.decode()))
    return form


async def _files(reader: MultipartReader, first: BodyPartReader) -> AsyncIterator[IncomingFile]:
    part: object = first
    while isinstance(part, BodyPartReader) and part.filename:
        yield IncomingFile(part.filename, _chunks(part, IMPORT_LIMIT, http.too_large(IMPORT_LIMIT)))
        try:
            async with asyncio.timeout(_CHUNK_TIMEOUT):
                part = await reader.next()
        except _PARSE_ERRORS:
            raise _unreadable() from None


async def _chunks(part: BodyPartReader, limit: int, too_large: Refusal) -> AsyncIterator[bytes]:
    while not part.at_eof():
        try:
            async with asyncio.timeout(_CHUNK_TIMEOUT):
                chunk = bytes(await part.read_chunk(_CHUNK_SIZE))
        except _PARSE_ERRORS:
            raise _unreadable() from None
        if (limit := limit - len(chunk)) < 0:
            raise too_large
        yield chunk


def _unreadable() -> Refusal:
    return Refusal("bad_request", _("That form did not arrive whole. Go back and send it again."))
