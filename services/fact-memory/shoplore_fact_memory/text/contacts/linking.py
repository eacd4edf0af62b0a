"""Finds where raw text names a contact, or gives a contact's phone, email or address."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import cast

from shoplore_fact_memory.text.languages import LANGUAGES, data_file
from shoplore_fact_memory.text.lexical import REFERENCE, fold
from shoplore_fact_memory.text.redaction import Profile, Span, Terms, is_same_phone, merged, phone_digits

from .contact import Contact
from .references import Field, reference

_DIGIT_RUN = re.compile(r"(?<![\w+])\+?(?:\(\+?\d{1,5}\)|\d)(?:[ ./-]{0,3}(?:\(\d{1,5}\)|\d)){5,14}(?!\w)")
# Two spellings of a phone number end in this many of the same digits.
_PHONE_ENDING = 7
_NEXT_WORD = re.compile(r"[ -](\w)")


@dataclass(frozen=True)
class Link:
    """A stretch of raw text to replace. It has a token if it stands for a contact."""

    span: Span
    token: str | None = None

    @property
    def replacement(self) -> str:
        kind = self.span.kind
        return reference(cast(Field, kind), self.token) if self.token else f"[{kind}]"


class Linker:
    def __init__(self, contacts: Sequence[Contact]) -> None:
        self._tokens = defaultdict[tuple[Field, str], set[str]](set)
        self._phones = defaultdict[str, list[tuple[str, str]]](list)
        terms: dict[Field, list[str]] = {"person": [], "email": [], "address": []}
        for contact in contacts:
            for field, term in _terms_of(contact):
                self._tokens[field, _key(term)].add(contact.token)
                terms[field].append(term)
            if len(digits := phone_digits(contact.phone or "")) >= _PHONE_ENDING:
                self._phones[digits[-_PHONE_ENDING:]].append((digits, contact.token))
        self._names = {contact.name for contact in contacts}
        self._terms = {field: Terms(given) for field, given in terms.items() if given}

    def link(
        self, text: str, spans: Sequence[Span], profile: Profile, *, from_export: bool = False
    ) -> list[Link]:
        """Everything to replace, in order: redaction's `spans`, and the contacts in or beside them.

        An export has its names filled in by us, so there a name counts wherever it has their spelling.
        """
        # A typed reference becomes a plain placeholder, so nobody can make a fact point at a contact.
        typed = [Span(*found.span(), cast(Field, found["field"])) for found in REFERENCE.finditer(text)]
        links = [Link(span) for span in (merged([*typed, *spans]) if typed else spans)]
        mentions = sorted(self._mentions(text), key=lambda link: link.span.start - link.span.end)
        links = [part for link in links for part in _split_by(text, link, mentions)]
        kept = list(Terms([profile.business_name, *profile.keep]).find(text)) if mentions else []
        exported = self._names if from_export else ()
        for mention in mentions:
            start, end, kind = mention.span
            touched = [link for link in links if link.span.start < end and start < link.span.end]
            if not _is_whole(text, mention.span, touched):
                continue
            if kind == "person" and _is_business_term(text, mention.span, kept, profile):
                continue
            if kind == "person" and not touched and not _stands_as_a_name(text, start, end, exported):
                continue
            links = [link for link in links if link not in touched] + [mention]
        return sorted(links, key=lambda link: link.span)

    def _mentions(self, text: str) -> Iterator[Link]:
        """What two contacts share is replaced too, but refers to neither."""
        for field, terms in self._terms.items():
            for start, end in terms.find(text):
                if tokens := self._tokens.get((field, _key(text[start:end]))):
                    yield Link(Span(start, end, field), _only(tokens))
        for run in _DIGIT_RUN.finditer(text) if self._phones else ():
            if tokens := self._phone_owners(run[0]):
                yield Link(Span(*run.span(), "phone"), _only(tokens))

    def _phone_owners(self, written: str) -> set[str]:
        alike = self._phones.get(phone_digits(written)[-_PHONE_ENDING:], ())
        return {token for known, token in alike if is_same_phone(known, written)}


def _terms_of(contact: Contact) -> Iterator[tuple[Field, str]]:
    for name in (contact.name, *contact.other_names):
        yield "person", name
    if contact.email:
        yield "email", contact.email
    # The street alone is the address too, with or without the town and postcode after it.
    parts = re.split(r"[,\n]", contact.address or "")
    for beginning in accumulate(parts, lambda before, part: f"{before},{part}"):
        if re.search(r"\d", beginning) and len(beginning.split()) > 1:
            yield "address", beginning
    if contact.address:
        yield "address", contact.address.replace("\n", ",")


def _split_by(text: str, link: Link, mentions: Sequence[Link]) -> list[Link]:
    """Parts one find that is nothing but contacts' details, such as the address "Holt Farm, 12 Mill Lane"."""
    start, end, kind = link.span
    parts = merged(each.span for each in mentions if start <= each.span.start and each.span.end <= end)
    is_all = _key(text[start:end]) == "".join(_key(text[part.start : part.end]) for part in parts)
    return list(map(Link, parts)) if kind == "address" and len(parts) > 1 and is_all else [link]


def _is_whole(text: str, mention: Span, touched: Sequence[Link]) -> bool:
    """False if redaction found something longer there, such as the customer "Priya Shah" around "Priya"."""
    return not any(
        link.token
        or re.search(r"\w", text[link.span.start : mention.start] + text[mention.end : link.span.end])
        for link in touched
    )


def _is_business_term(text: str, mention: Span, kept: Sequence[tuple[int, int]], profile: Profile) -> bool:
    """True for the business's own name, and for a name inside a longer kept term."""
    start, end, _ = mention
    return _key(text[start:end]) == _key(profile.business_name) or any(
        kept_start <= start and end <= kept_end and kept_end - kept_start > end - start
        for kept_start, kept_end in kept
    )


def _stands_as_a_name(text: str, start: int, end: int, exported: Collection[str]) -> bool:
    """For a name that redaction did not find: a firm's, or a person's that it missed."""
    name = text[start:end]
    if len(name.split()) > 1 or name in exported:
        return True
    following = _NEXT_WORD.match(text, end)
    return not (name.islower() or _key(name) in _everyday_names() or (following and following[1].isupper()))


@cache
def _everyday_names() -> frozenset[str]:
    files = (data_file(language, "everyday_names.txt") for language in LANGUAGES)
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return frozenset(_key(name) for line in lines if not line.startswith("#") for name in line.split())


def _key(term: str) -> str:
    """Its letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, fold(term).replace("&", "and")))


def _only(tokens: set[str]) -> str | None:
    return next(iter(tokens)) if len(tokens) == 1 else None
