"""A business's hours, address and contact details, from its pages' words and its schema.org data.

Owners keep up what their visitors see, and forget what was written for search engines. So where the two
differ, the pages win.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from shoplore_fact_memory.text.lexical import fold

from . import branches, opening_hours, schema_org, whereabouts
from .schema_org import Thing
from .visible import Page

# What a template has until someone fills it in.
_SAMPLE = re.compile(
    r"\b(?:your|ihre?|votre|tu|seu)[ _-]?(?:e-?mail|domain|site|street|address|city|phone)|lorem|xxx|[{}\[\]]"
    r"|\bmuster(?:str|stadt|mann)|\b(?:domain|email|yoursite)\.com|\bany ?town|123\W?456\W?789|(?:0\W?){8}"
)
_WORD = re.compile(r"[^\W_]+")
# Shorter words of a name, such as "The" and "Ltd", are on any site.
_MIN_NAME_WORD = 4
_MAX_OF_A_KIND = 2


@dataclass(frozen=True)
class Place:
    """The lines of each."""

    hours: Sequence[str]
    address: Sequence[str]
    contact: Sequence[str]


class Details:
    def __init__(self, pages: Sequence[Page], imprint: Page, described: Sequence[Thing], title: str) -> None:
        self._pages, self._imprint = pages, imprint
        self._text = fold(" ".join([title, *(line for page in (*pages, imprint) for line in page.lines)]))
        self._words = set(_WORD.findall(self._text))
        self.businesses = list(filter(self._is_this_business, described))

    def place(self, language: str, today: date) -> Place:
        emails = self._emails()
        if found := branches.find(self._pages) or self._described_branches(language, today):
            return self._of_branches(found, emails)
        return Place(self._hours(language, today), [self._address()], [*self._phones(), *emails])

    def _is_this_business(self, thing: Thing) -> bool:
        """False for a template's own example and for a web designer, which the pages do not name."""
        name = [
            word
            for word in _WORD.findall(fold(schema_org.text(thing.get("name"))))
            if len(word) >= _MIN_NAME_WORD
        ]
        is_named = 2 * sum(word in self._text for word in name) > len(name)
        return not name or is_named or self._shows_street(schema_org.address(thing))

    def _shows_street(self, address: str) -> bool:
        """Its numbers and its longest word, since "Drive" may be written "Dr"."""
        words = _WORD.findall(fold(address.partition(",")[0]))
        return bool(words) and self._words.issuperset([*filter(str.isdigit, words), max(words, key=len)])

    def _given(self, read: Callable[[Thing], str]) -> list[str]:
        values = dict.fromkeys(filter(None, map(read, self.businesses)))
        return [value for value in values if not _SAMPLE.search(fold(value))]

    def _hours(self, language: str, today: date) -> list[str]:
        given = (schema_org.hours(each, language, today) for each in self.businesses)
        week, dates = next(filter(any, given), ([], []))
        shown = opening_hours.find([page.lines for page in self._pages])
        if not week or opening_hours.differ(shown, week):
            return [*shown, *dates]
        return [*week, *opening_hours.other_closed_days(shown, week), *dates]

    def _address(self) -> str:
        shown = whereabouts.address(self._pages) or whereabouts.address([self._imprint])
        for given in self._given(schema_org.address):
            # A street alone, as in "opposite 3 Mill Road", is not enough to call the data outdated.
            if shown is None or shown.is_within(given) or not shown.has_postcode:
                return given
        return shown.text if shown else ""

    def _phones(self) -> list[str]:
        shown = whereabouts.phones(self._pages) or whereabouts.phones([self._imprint])[:1]
        given = self._given(lambda each: schema_org.text(each.get("telephone")).removeprefix("tel:"))
        return _confirmed(given, shown, whereabouts.phone_key)

    def _emails(self) -> list[str]:
        shown = whereabouts.emails(self._pages) or whereabouts.emails([self._imprint])[:1]
        given = self._given(lambda each: schema_org.text(each.get("email")).removeprefix("mailto:"))
        return _confirmed(given, shown, str.lower)

    def _described_branches(self, language: str, today: date) -> list[branches.Branch]:
        """Those of the data, unless the pages show only some of them."""
        found: dict[str, branches.Branch] = {}
        for thing in self.businesses:
            if (text := schema_org.address(thing)) and not _SAMPLE.search(fold(text)):
                address = whereabouts.Address(0, text.partition(",")[0], text)
                week, dates = schema_org.hours(thing, language, today)
                phones = list(filter(None, [schema_org.text(thing.get("telephone"))]))
                found.setdefault(address.key, branches.Branch(address, [*week, *dates], phones))
        shown = [each for each in found.values() if self._shows_street(each.address.text)]
        kept = shown if shown or whereabouts.address(self._pages) else list(found.values())
        return kept if len(kept) > 1 else []

    def _of_branches(self, found: Sequence[branches.Branch], emails: Sequence[str]) -> Place:
        """A branch's own details go after its street. Those that are the same for all stand once."""
        hours = _by_branch(found, lambda each: each.hours)
        phones = _by_branch(found, lambda each: each.phones)
        return Place(
            hours or opening_hours.find([page.lines for page in self._pages]),
            [each.address.text for each in found],
            [*(phones or self._phones()), *emails],
        )


def _confirmed(given: Sequence[str], shown: Sequence[str], key: Callable[[str], str]) -> list[str]:
    """The pages' own, first those that the data has too. The data's alone if the pages show none."""
    keys = set(map(key, given))
    return sorted(shown, key=lambda each: key(each) not in keys)[:_MAX_OF_A_KIND] or list(given[:1])


def _by_branch(
    found: Sequence[branches.Branch], detail: Callable[[branches.Branch], Sequence[str]]
) -> list[str]:
    """Without a street if all have the same, or only the last has any: what follows a list is about all."""
    details = [tuple(detail(each)) for each in found]
    if len(set(details)) == 1 or not any(details[:-1]):
        return list(details[-1])
    return [f"{each.address.street}: {'; '.join(detail(each))}" for each in found if detail(each)]
