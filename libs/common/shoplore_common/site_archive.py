"""A fetched site as one file, in which the gateway hands its pages to fact-memory."""

import json
from dataclasses import dataclass, field
from typing import Literal

from shoplore_common.i18n import _

MAGIC = b"\x00shoplore-site\n"

Problem = Literal[
    "private_address",
    "unknown_host",
    "unreachable",
    "certificate",
    "slow",
    "too_large",
    "redirects",
    "sign_in",
    "forbidden",
    "gone",
    "server_error",
    "needs_script",
    "robots",
    "other_host",
    "other_kind",
    "too_many",
    "out_of_time",
    "unreadable",
    "secret_lost",
]
# Why an address was not read. None of these repeats the address, which may be a secret.
PROBLEMS: dict[Problem, str] = {
    "private_address": _(
        "That address is on a private network, or leads to one, so Shoplore may not fetch it."
    ),
    "unknown_host": _("No site has that name. Check the spelling of the address."),
    "unreachable": _("That address could not be reached. Check that it opens in your browser."),
    "certificate": _("That site's security certificate is not valid, so it could not be reached safely."),
    "slow": _("That address was too slow, and timed out."),
    "too_large": _("What that address sends is too large to read."),
    "redirects": _("That address redirects too many times, or to something that is not a web address."),
    "sign_in": (
        _(
            "That address asks for a sign-in, so it is not shared. Share it with “Anyone with the link”, "
            "or download it and send the file."
        )
    ),
    "forbidden": (
        _(
            "That address refuses Shoplore (status 403). Share it with anyone who has the link, or save it "
            "from your browser and send the file."
        )
    ),
    "gone": _("That page was not found (status 404 or 410). Check the address."),
    "server_error": _("That site answered with an error. It may work again later."),
    "needs_script": (
        _(
            "That page is empty until a script runs, and Shoplore runs none. Save it from your browser, "
            "or print it as a PDF, and send the file."
        )
    ),
    "robots": _("The site's robots.txt does not let Shoplore read that page."),
    "other_host": _("That page leads to another site."),
    "other_kind": _("That is not a web page or a PDF."),
    "too_many": _("Shoplore reads up to 50 pages and 10 PDFs of a site, and that one came after them."),
    "out_of_time": _("The site was too slow for Shoplore to get as far as that page."),
    "unreadable": _("What that address sends could not be read. The document's latest version may say why."),
    "secret_lost": _("The address was lost with the sealing key. Give it again."),
}


@dataclass(frozen=True)
class Part:
    kind: Literal["html", "pdf", "css"]
    # The address without its host and query, such as "/menu.html".
    path: str = field(repr=False)
    content: bytes = field(repr=False)
    # A one-way mark of its address, which is the same at every fetch.
    mark: str = ""


@dataclass(frozen=True)
class SiteArchive:
    # In the order in which they were fetched. The page whose address was given is the first.
    parts: list[Part]
    # The path of each page that was not fetched, and why.
    skipped: list[tuple[str, Problem]] = field(repr=False)
    # True if what the site states for the Business page is wanted too.
    for_draft: bool = False
    # The marks of the pages that could not be fetched, but may still be there.
    missed: list[str] = field(default_factory=list)

    def pack(self) -> bytes:
        """The magic line, a line of JSON that lists the parts, then their contents."""
        parts = [(part.kind, part.path, part.mark, len(part.content)) for part in self.parts]
        index = json.dumps([parts, self.skipped, self.for_draft, self.missed]).encode()
        return b"".join([MAGIC, index, b"\n", *(part.content for part in self.parts)])

    @classmethod
    def unpack(cls, data: bytes) -> "SiteArchive":
        start = data.index(b"\n", len(MAGIC)) + 1
        listed, skipped, for_draft, missed = json.loads(data[len(MAGIC) : start])
        parts = []
        for kind, path, mark, size in listed:
            parts.append(Part(kind, path, data[start : start + size], mark))
            start += size
        return cls(parts, [(path, problem) for path, problem in skipped], for_draft, missed)
