"""Tells the branches of a business apart, each with the part of a page that is about it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from shoplore_fact_memory.text.lexical import fold

from . import opening_hours, whereabouts
from .visible import Page
from .whereabouts import Address

# These are matched without accents or capitals.
_NOT_A_BRANCH = re.compile(
    r"registered|billing|invoice|postal|mailing|\bpark(?:ing|en|platz|haus|eren)|car park|aparca|parcheggi"
    r"|estacionament|\bsitz\b|siege|sede legale|domicilio (?:social|fiscal)|postadres|moved|former|previous"
    r"|partner|stockist|supplier|venue|event"
)
_ANY_BRANCH = re.compile(
    r"\b(?:address|find us|conta[ck]t\w*|kontakt|adres\w*|anschrift|anfahrt|direccion|indirizzo|morada"
    r"|endereco|phone|tele[fp]\w+)\b"
)
# Each is compared with those before it, and a page may list any number.
_MAX_PARTS = 200


@dataclass(frozen=True)
class Branch:
    address: Address
    hours: Sequence[str]
    phones: Sequence[str]


def find(pages: Sequence[Page]) -> list[Branch]:
    """Empty for a business in one place.

    Sites also name a car park or a supplier. So an address counts only if it has a postcode, and either
    has hours or a phone number of its own, or is named on several pages.
    """
    parts = defaultdict[Address, list[tuple[Page, bool]]](list)
    for address, part, is_alone in islice((each for page in pages for each in _parts(page)), _MAX_PARTS):
        parts[next(filter(address.is_same_as, parts), address)].append((part, is_alone))
    branches = []
    for address, named in parts.items():
        # Beside another branch, a part holds nothing of the page's frame.
        ordered = [part for part, _ in sorted(named, key=lambda each: each[1])]
        hours = next(filter(None, (opening_hours.find([part.lines]) for part in ordered)), [])
        phones = next(filter(None, (whereabouts.phones([part]) for part in ordered)), [])
        if hours or phones or len(named) > 1:
            branches.append(Branch(address, hours, phones[:1]))
    return branches if len(branches) > 1 else []


def _parts(page: Page) -> Iterator[tuple[Address, Page, bool]]:
    """Each address with the lines around it, and whether it is the page's only one."""
    found = [
        each for each in whereabouts.addresses(page.lines) if each.has_postcode and _may_be_branch(page, each)
    ]
    if not found:
        return
    is_alone = all(map(found[0].is_same_as, found))
    cuts = [_start_of_part(page, above.line + 1, below.line) for above, below in pairwise(found)]
    first = 0 if is_alone else _start_of_part(page, 0, found[0].line, _rank_at(page, cuts[0]))
    for address, start, end in zip(found, [first, *cuts], [*cuts, len(page.lines)], strict=True):
        yield address, page.part(start, _end_of_part(page, start, address.line, end)), is_alone


def _may_be_branch(page: Page, address: Address) -> bool:
    above = page.lines[max(address.line - 1, 0)][-60:]
    return not _NOT_A_BRANCH.search(fold(f"{above} {page.lines[address.line].partition(address.street)[0]}"))


def _start_of_part(page: Page, start: int, address_line: int, rank: int | None = None) -> int:
    """The heading that names the branch. Without one, its address comes before its other details."""
    named = [
        (-own_rank, at)
        for at in range(start, address_line)
        if (own_rank := _rank_at(page, at)) and (rank is None or own_rank == rank)
    ]
    return max(named)[1] if named and (rank or start) else address_line


def _end_of_part(page: Page, start: int, address_line: int, end: int) -> int:
    """The last branch's part ends at the next heading that ranks with its own."""
    rank = _rank_at(page, start) or 0
    return next((at for at in range(address_line + 1, end) if 0 < (_rank_at(page, at) or 0) <= rank), end)


def _rank_at(page: Page, at: int) -> int | None:
    """None unless the line is a heading, and says more than "Address" or "Hours"."""
    line = page.lines[at]
    is_label = line in page.headings and (_ANY_BRANCH.search(fold(line)) or opening_hours.is_heading(line))
    return None if is_label else page.headings.get(line)
