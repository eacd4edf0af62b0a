"""Tells a file's format from its content, and hands it to that format's reader.

The readers that need a large library are imported on use, which happens only in the child process.
"""

import email
import email.policy
import re
from datetime import date

from . import archive, chats, delimited, json_facts, limits, plain_text
from .contents import Contents, Unreadable
from .document import Document, to_contents
from .progress import Progress

# Below this size, text is read in less time than a process takes to start.
_MAX_INLINE_BYTES = 64 * 1024
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")
_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:(?:<!--.*?-->|<\?xml[^>]*+>)\s*+)*+<(?:!doctype\s+html|html|head|body|meta)\b",
    re.IGNORECASE | re.DOTALL,
)
_HTML_FRAGMENT = re.compile(r"\s*+<(?:div|section|main|article|table|h[1-6]|p|ul|dl|title)\b", re.IGNORECASE)
_MARKDOWN_LINE = re.compile(r"^(?:#{1,6}|[-*]) \S", re.MULTILINE)
_WEB_ARCHIVE = re.compile(rb"From: <Saved by |MIME-Version: 1\.0\s+Content-Type: multipart/related")
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_OTHER_PICTURE = re.compile(rb"GIF8[79]a|II\*\0|MM\0\*|....ftyp(?:hei|hev|m[is]f1|avi)", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_FENCED = re.compile(r"(\s*+)```\w*+ *+(\n.*\n)```\s*+", re.DOTALL)
_OPENING = 4_096
_NOT_UTF8 = (
    "The file is not text in the UTF-8 encoding. If it comes from a spreadsheet, send the .xlsx itself or "
    "save it as “CSV UTF-8”. From a text editor, save it with the encoding UTF-8."
)


def needs_child_process(data: bytes | bytearray) -> bool:
    opening = bytes(data[:_OPENING])
    is_binary = opening.startswith((_ZIP, _OLD_OFFICE)) or _PDF.match(opening) or _PICTURE.match(opening)
    return len(data) > _MAX_INLINE_BYTES or bool(
        is_binary or _HTML.match(opening) or _WEB_ARCHIVE.match(opening)
    )


def parse(data: bytes, today: date, progress: Progress = lambda _: None) -> Contents:
    if document := _binary_document(data, progress):
        return to_contents(document, today)
    text = _unfenced(_decoded(data))
    if not text or text.isspace():
        raise Unreadable("The file is empty. Export or save it again, then send the new file.")
    if chats.is_chat(text):
        raise Unreadable(chats.ADVICE, "looks_like_records")
    if json_facts.is_json(text):
        return json_facts.read(text, today)
    if _HTML.match(data[:_OPENING]) or (_HTML_FRAGMENT.match(text) and not _MARKDOWN_LINE.search(text)):
        return to_contents(_web_page(text), today)
    if text.count("\n") > limits.MAX_LINES:
        raise limits.too_many_rows()
    return to_contents(delimited.read(text) or plain_text.read(text), today)


def _binary_document(data: bytes, progress: Progress) -> Document | None:
    if data.startswith(_ZIP):
        return archive.read(data, progress)
    if data.startswith(_OLD_OFFICE):
        from .workbooks import xls

        return xls.read(data)
    if _PDF.match(data):
        from . import pdf

        return pdf.read(data, progress)
    if _WEB_ARCHIVE.match(data):
        page = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
        if page and isinstance(markup := page.get_payload(decode=True), bytes):
            return _web_page(_decoded(markup))
    if data.startswith(b"{\\rtf"):
        raise Unreadable("This is a rich text file. Save it as a Word document (.docx), then send that.")
    if _PICTURE.match(data):
        from . import pictures

        return pictures.read([data], progress)
    if _OTHER_PICTURE.match(data):
        raise Unreadable(archive.OTHER_PICTURE)
    return None


def _web_page(markup: str) -> Document:
    from . import web

    return web.read(markup)


def _decoded(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable(_NOT_UTF8) from None
    opening = text[:_OPENING]
    if len(_CONTROL.findall(opening)) > len(opening) / 10:
        raise Unreadable(_NOT_UTF8)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unfenced(text: str) -> str:
    """Drops the code fence around text copied from a chat, keeping the line numbers."""
    fenced = _FENCED.fullmatch(text) if text.count("```") == 2 else None
    return fenced[1] + fenced[2] if fenced else text
