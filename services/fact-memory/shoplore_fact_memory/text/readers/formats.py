"""Tells a file's format from its content, and hands it to that format's reader.

The readers that need a large library are imported on use, which happens only in the child process.
"""

import email
import email.policy
import re
from datetime import date

import charset_normalizer

from shoplore_common import site_archive
from shoplore_common.i18n import _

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
# A page that names an encoding is left to the HTML parser. Not for "iso-8859-1", which is often really UTF-8.
_OWN_ENCODING = re.compile(rb"<meta[^<>]*charset=[\"']?+(?!utf|iso-8859-1\b|windows-1252)", re.IGNORECASE)
_CALENDAR = re.compile(r"\s*+BEGIN:VCALENDAR", re.IGNORECASE)
# Text that a library must parse: a tag, or a calendar. UTF-16 has a NUL beside each letter.
_NEEDS_LIBRARY = re.compile(rb"<\0?[A-Za-z!/?]|V\0?C\0?A\0?L\0?E\0?N", re.IGNORECASE)
_RICH_TEXT = b"{\\rtf"
_WORD_STREAM = "WordDocument".encode("utf-16-le")
_WORKBOOK_STREAM = "Workbook".encode("utf-16-le")
_ENCODINGS = ["utf_16", "cp1252"]
# The most "mess" that the library may find in a decoding. Its default is so low that it refuses "Tea £2".
_MAX_ODDNESS = 1.0
_NOT_TEXT = _(
    "The file is not text in the UTF-8, UTF-16 or Western European encoding. If it comes from a spreadsheet, "
    "send the .xlsx itself or save it as “CSV UTF-8”. From a text editor, save it with the encoding UTF-8."
)


def needs_child_process(data: bytes | bytearray) -> bool:
    opening = bytes(data[:_OPENING])
    is_binary = (
        opening.startswith((_ZIP, _OLD_OFFICE, _RICH_TEXT, site_archive.MAGIC))
        or _PDF.match(opening)
        or _PICTURE.match(opening)
    )
    return len(data) > _MAX_INLINE_BYTES or bool(
        is_binary or _WEB_ARCHIVE.match(opening) or _NEEDS_LIBRARY.search(data)
    )


def parse(data: bytes, today: date, progress: Progress = lambda _: None) -> Contents:
    if data.startswith(site_archive.MAGIC):
        from . import site

        return site.read(data, today, progress)
    if document := _binary_document(data, progress):
        return to_contents(document, today)
    text = _unfenced(_decoded(data))
    if not text or text.isspace():
        raise Unreadable(_("The file is empty. Export or save it again, then send the new file."))
    if _CALENDAR.match(text):
        from . import ical

        return to_contents(ical.read(text, today), today)
    if chats.is_chat(text):
        raise Unreadable(chats.ADVICE, "looks_like_records")
    if json_facts.is_json(text):
        return json_facts.read(text, today)
    is_page = _HTML.match(text[:_OPENING].encode())
    if is_page or (_HTML_FRAGMENT.match(text) and not _MARKDOWN_LINE.search(text)):
        return to_contents(_web_page(text), today)
    if text.count("\n") > limits.MAX_LINES:
        raise limits.too_many_rows()
    return to_contents(delimited.read(text) or plain_text.read(text), today)


def _binary_document(data: bytes, progress: Progress) -> Document | None:
    if data.startswith(_ZIP):
        return archive.read(data, progress)
    # A Word file may hold a workbook, and the reverse. The outer file's stream is named first.
    is_word = data.startswith(_OLD_OFFICE) and _WORD_STREAM in data.partition(_WORKBOOK_STREAM)[0]
    if is_word or data.startswith(_RICH_TEXT):
        from .office import legacy

        return legacy.read(data, "doc" if is_word else "rtf")
    if data.startswith(_OLD_OFFICE):
        from .workbooks import xls

        return xls.read(data)
    if _PDF.match(data):
        from . import pdf

        return pdf.read(data, progress)
    if _WEB_ARCHIVE.match(data):
        page = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
        if page and isinstance(markup := page.get_payload(decode=True), bytes):
            return _web_page(page_markup(markup))
    if _HTML.match(data[:_OPENING]) and _OWN_ENCODING.search(data[:1024]):
        return _web_page(data)
    if _PICTURE.match(data):
        from . import pictures

        return pictures.read([data], progress)
    if _OTHER_PICTURE.match(data):
        raise Unreadable(archive.OTHER_PICTURE)
    return None


def page_markup(data: bytes) -> str | bytes:
    """A web page as text, or as it is if it names an encoding for the parser to use."""
    return data if _OWN_ENCODING.search(data[:1024]) else _decoded(data)


def _web_page(markup: str | bytes) -> Document:
    from . import web

    return web.read(markup)


def _decoded(data: bytes) -> str:
    # The library takes some valid UTF-8 for Windows-1252, and "₱250" becomes "â‚±250", so it is asked last.
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        found = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MAX_ODDNESS).best()
        if found is None:
            raise Unreadable(_NOT_TEXT) from None
        text = str(found)
    opening = text[:_OPENING]
    if len(_CONTROL.findall(opening)) > len(opening) / 10:
        raise Unreadable(_NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unfenced(text: str) -> str:
    """Drops the code fence around text copied from a chat, keeping the line numbers."""
    fenced = _FENCED.fullmatch(text) if text.count("```") == 2 else None
    return fenced[1] + fenced[2] if fenced else text
