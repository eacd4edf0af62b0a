"""From an address as its owner pastes it to the one that is fetched."""

import re

from yarl import URL

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _

# "cafe.example:8080" has a port, and no scheme.
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_CALENDAR_SCHEME = re.compile(r"^webcals?:", re.IGNORECASE)
_HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)+[a-z0-9-]{1,63}\.?|localhost|[0-9a-f.]*:[0-9a-f:.]+")
_GOOGLE_FILE = re.compile(r"/(spreadsheets|document|presentation)(?:/u/\d+)?/d/(e/)?([\w-]+)(/.*)?")
_GOOGLE_FORMATS = {"spreadsheets": "xlsx", "document": "docx", "presentation": "pptx"}
_FILE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".docx", ".pptx", ".pdf", ".ics")
_FILE_FORMATS = {ending.lstrip(".") for ending in _FILE_ENDINGS}
_MAX_NAME = 90


def parse(typed: str) -> URL:
    """Without a scheme, https is meant."""
    text = _CALENDAR_SCHEME.sub("https:", typed) if has_scheme(typed) else f"https://{typed.lstrip('/')}"
    if not (url := fetchable(text)):
        raise Refusal.of_field("url", _("Give a whole web address, such as https://www.example.com."))
    if url.user or url.password:
        raise Refusal.of_field("url", _("Give an address that works without a user name or password in it."))
    return _export_address(url)


def has_scheme(typed: str) -> bool:
    return bool(_SCHEME.match(typed))


def fetchable(link: str, base: URL | None = None) -> URL | None:
    """Where a link leads, without its fragment. None unless that is an http or https address."""
    try:
        url = (base.join(URL(link.strip())) if base else URL(link)).with_fragment(None)
        is_whole = url.scheme in ("http", "https") and _HOST.fullmatch(url.raw_host or "") and url.port
        return url if is_whole and url.host else None
    except ValueError:
        return None


def site_of(url: URL) -> tuple[str, int | None]:
    """Equal for the addresses of one host, with or without "www." and over http or https."""
    return (url.raw_host or "").removeprefix("www."), None if url.is_default_port() else url.port


def name_for(url: URL) -> str:
    """What a document or a business is called that has only an address: "cafe.example"."""
    return (url.host or "").removeprefix("www.")[:_MAX_NAME]


def names_a_file(url: URL) -> bool:
    """Whether it promises a file, as "prices.csv" and "export?format=xlsx" do."""
    asked_for = url.query.get("format") or url.query.get("output")
    return url.path.lower().endswith(_FILE_ENDINGS) or asked_for in _FILE_FORMATS


def _export_address(url: URL) -> URL:
    """A share link of Google Sheets, Docs or Slides opens an editor. Its export address gives the file."""
    found = _GOOGLE_FILE.fullmatch(url.path) if url.host == "docs.google.com" else None
    if not found or names_a_file(url):
        return url
    kind, is_published, id_, _rest = found.groups()
    if not is_published:
        key = {name: url.query[name] for name in ("resourcekey",) if name in url.query}
        return url.with_path(f"/{kind}/d/{id_}/export").with_query(format=_GOOGLE_FORMATS[kind], **key)
    # "Publish to the web" makes a page of a document, and a script's frame of a sheet.
    return (
        url.with_path(f"/{kind}/d/e/{id_}/pub").with_query(output="xlsx") if kind == "spreadsheets" else url
    )
