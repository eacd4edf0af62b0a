"""Finds a business's address, phone numbers and email among its pages' lines and links."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from shoplore_fact_memory.text.lexical import fold
from shoplore_fact_memory.text.outline.shapes import MONEY

from .visible import Page

_NAME = r"[^\W\d_][\w'’.-]*+"
_NUMBER = r"\d{1,5}+(?: ?[A-Za-z]\b)?(?:[-/]\d{1,4})?"
_STREET = re.compile(
    # "12 Elm Street"
    rf"\b{_NUMBER},? (?:(?:[A-Z]|\d+[a-z]{{2}})[\w'’.-]*+ ){{1,4}}"
    r"(?i:street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|boulevard|blvd|place|pl|square|terrace|parade"
    r"|court|ct|crescent|close|highway|hwy|parkway|pkwy|row|pike)\b"
    # "12 rue des Ormes"
    rf"|\b{_NUMBER}(?: bis)?,? "
    rf"(?i:rue|avenue|av\.|boulevard|bd|place|chemin|route|quai|allée|impasse|cours) {_NAME}"
    # "Calle Mayor, 12", "Rue du Marché 12"
    r"|\b(?:(?i:calle|carrer|avenida|avda\.?|av\.?|plaza|plaça|paseo|passeig|camino|rua|praça"
    r"|travessa|piazza|viale|largo|vicolo|strada|alameda|estrada|carretera|ronda)"
    r"|Via|Corso|C/|R\.|Rue|Avenue|Chaussée|Chemin|Route|Quai) ?"
    rf"(?:{_NAME} ){{0,5}}{_NAME},? (?:n[º°o.]{{1,2}} ?)?{_NUMBER}"
    # "Kerkstraat 12"
    r"|\b(?:[A-ZÄÖÜ][\w-]*+ )?[A-ZÄÖÜ]?[\w-]{0,30}"
    r"(?i:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|damm|straat|laan|plein"
    rf"|gracht|kade) ?{_NUMBER}\b"
)
_POSTCODE = re.compile(
    r"\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\b[A-Z][A-Za-z]+,? \d{5}\b(?![ -]?\d)"
    r"|\b[A-Z]{2,3},? \d{4}\b(?![ -]?\d)|\b\d{5}-\d{3}\b"
    r"|(?<![\d©] )\b(?!20[0-3]\d\b)\d{4,5}(?:-\d{3})?(?:,| [-–])? [A-ZÀ-Þ'’][^\W\d]"
    # One that could be a year, as in "2000 Antwerpen", only where it starts a part of the address
    r"|(?:^|(?<=, ))20[0-3]\d [A-ZÀ-Þ][^\W\d]"
    # An Irish one
    r"|\b[AC-FHKNPRTV-Y]\d[\dW] [A-Z](?=[A-Z]*\d)[A-Z\d]{3}\b"
)
_CAPITALISED = r"[A-ZÀ-Þ][^\W\d]++ ?"
_TOWN_AND_STATE = re.compile(rf"(?:{_CAPITALISED}){{1,3}}(?:[,–-] (?:{_CAPITALISED}){{1,2}}|\([A-Z]{{2}}\))")
# A street of any name, if a postcode follows it: "Am Markt 3", "7 The Green".
_NUMBERED = re.compile(rf"(?:{_NAME} ){{0,3}}{_NAME},? {_NUMBER}(?=,|$)|{_NUMBER},? [A-Z]{_NAME}")
_SEPARATOR = re.compile(r" [|·•] |\s*\b(?i:tel|tél|phone|telefon|e-?mail)\w*\.? ?:")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+")
_PHONE = re.compile(r"(?<![\w.,/-])[+(]{0,2}\d[\d ()./–-]{5,22}\d(?![\w:])")
_PHONE_LABEL = re.compile(
    r"\b(?:t[eé]l|phone|call|text|whatsapp|mobil|handy|fon|gsm|ll[aá]m|celular)|[📞☎📱]", re.I
)
_OTHER_NUMBER = re.compile(r"fax|iban|vat\b|ust|steuer|siret|cnpj|abn|kvk|btw|iva\b", re.IGNORECASE)
_PHONE_SHAPE = re.compile(r"[+(]|0\d|\d{3}[ .-](?:\d{3}[ .-]\d{3,4}|\d\d \d\d \d\d)$")
_DATE_OR_TIMES = re.compile(r"\d\d?[./-]\d\d?[./-]\d{4}$|\d\d?\.\d\d ?[-–] ?\d\d?\.\d\d")
_AFTER_ADDRESS = re.compile(
    r" (?i:t[eé]l|t[eé]l[eé](?:f|ph)on[eo]?|phone|call|fax|e-?mail|whatsapp)\b"
    rf"| \+\d| ?[📞☎📱✉📧]|{_EMAIL.pattern}"
)
_MAKER = re.compile(
    r"web ?(?:design|master|site by)|\bsite by|(?:designed|developed|hosted) by|createur|cree par|heberge"
    r"|realis(?:ation|ierung|atie)|diseno web|disenado por|desenvolvido por|realizzato da|gemaakt door"
)
_ICONS = re.compile(r"^[^\w+(]+")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_KIND_OF_STREET = re.compile(
    r"street|road|ave(?:nue)?|lane|drive|boulevard|blvd|place|square|court|crescent|highway|hwy|parkway|pkwy"
    r"|terrace|str(?:asse)?|calle|carrer|avenida|plaza|piazza|viale|corso|chemin"
)
_SET_OFF = re.compile(r", | [-–] ")
_MAX_LINE = 160
_MAX_TOWN_LINE = 45


@dataclass(frozen=True)
class Address:
    # Where it stands among its page's lines.
    line: int
    street: str
    # With its town, if that was found.
    text: str

    @property
    def key(self) -> str:
        """Equal for "12 Elm St" and "12 Elm Street", and for "Hauptstr. 3" and "Hauptstraße 3"."""
        words = [word for word in _WORD.findall(fold(self.street)) if not _KIND_OF_STREET.fullmatch(word)]
        numbers = [word for word in words if word.isdigit()]
        names = [word[:4] for word in words if len(word) > 2 and not word.isdigit()]
        return " ".join([*numbers[:1], *names[-1:]])

    @property
    def has_postcode(self) -> bool:
        return _POSTCODE.search(self.text, len(self.street)) is not None

    @property
    def numbers(self) -> tuple[str, ...]:
        """Those of its house and its postcode."""
        postcode = "".join(_POSTCODE.findall(self.text, len(self.street))[-1:])
        return (*re.findall(r"\d+", self.street)[:1], *re.findall(r"\d+", postcode))

    @property
    def _street_words(self) -> set[str]:
        """Up to the first comma, since only the start of a street of an unknown kind is found."""
        words = _WORD.findall(fold(f"{self.street} {self.text.partition(',')[0]}"))
        return {
            word for word in words if len(word) > 3 and word.isalpha() and not _KIND_OF_STREET.fullmatch(word)
        }

    def is_same_as(self, other: "Address") -> bool:
        """Two streets of one town may have the same number, so they must share a word too."""
        shares_name = not self._street_words.isdisjoint(other._street_words)
        return self.key == other.key or (shares_name and self.numbers == other.numbers)

    def is_within(self, other: str) -> bool:
        """Whether another text has its street and every number of its postcode."""
        words = _WORD.findall(fold(other))
        needed = [*self.key.split(), *self.numbers]
        return all(
            any(word.startswith(each) if each.isalpha() else word == each for word in words)
            for each in needed
        )


def address(pages: Sequence[Page]) -> Address | None:
    """The street that is named most often, where it has its postcode or else its town."""
    found = [each for page in pages for each in addresses(page.lines)]
    uses = Counter(each.key for each in found)
    return max(found, key=lambda each: (each.has_postcode, uses[each.key], "," in each.text), default=None)


def addresses(lines: Sequence[str]) -> Iterator[Address]:
    for at, line in enumerate(lines):
        if len(line) > _MAX_LINE or MONEY.search(line):
            continue
        street = _STREET.search(line)
        if not (found := street or _NUMBERED.match(line)):
            continue
        parts = [_until_other_details(line[found.start() :])]
        # A postcode is set off from its street, as "3300 South" is not in "3025 East 3300 South".
        if not (_POSTCODE.search(parts[0], len(found[0])) and _SET_OFF.search(parts[0], len(found[0]))):
            parts += _town(lines[at + 1 : at + 4])
        whole = Address(at, found[0], ", ".join(part.strip(" ,") for part in parts))
        if street or whole.has_postcode:
            yield whole


def phones(pages: Sequence[Page]) -> list[str]:
    """A link's number counts only if it is shown too, or none is: a button often keeps an old one."""
    written = [number for page in pages for number in _written_phones(page.lines)]
    linked = [number for page in pages for number in page.phone_links if _is_phone(number)]
    lines = (line for page in pages for line in page.lines) if linked else ()
    shown = {phone_key(each): each for line in lines for each in _PHONE.findall(line[: 2 * _MAX_LINE])}
    both = [shown[key] for key in map(phone_key, linked) if key in shown]
    return _most_used([*written, *both] or linked, phone_key)


def phone_key(number: str) -> str:
    """The last digits are the same with and without the country's code."""
    return re.sub(r"\D", "", number)[-7:]


def emails(pages: Sequence[Page]) -> list[str]:
    found, makers = list[str](), set[str]()
    for page in pages:
        for at, line in enumerate(page.lines):
            written = _EMAIL.findall(line) if "@" in line else []
            found += written
            if written and _is_about_the_maker(page.lines, at):
                makers.update(written)
        found += (each for link in page.email_links for each in _EMAIL.findall(link))
    return _most_used([each for each in found if each not in makers], str.lower)


def bare_details(text: str) -> list[str]:
    """Which of "address", "phone" and "email" a text gives, if it starts with one and says nothing else."""
    if len(text) > _MAX_LINE:
        return []
    text = _ICONS.sub("", text)
    if any(text.startswith(each.street) for each in addresses([text.replace(": ", ", ")])):
        return ["address"]
    numbers = [each for each in _PHONE.findall(text) if _is_phone(each) and _PHONE_SHAPE.match(each)]
    if any(map(str.isalpha, _EMAIL.sub("", text))):
        return []
    return ["phone"] * bool(numbers) + ["email"] * ("@" in text)


def before_details(line: str) -> str:
    """The line without the street or phone number that a footer puts after its hours."""
    street = _STREET.search(line)
    phone = next(
        (each for each in _PHONE.finditer(line) if line[: each.start()].endswith(("| ", "· "))), None
    )
    return line[: min((each.start() for each in (street, phone) if each), default=len(line))].strip(" |·")


def _until_other_details(text: str) -> str:
    """Keeps "Elm Street 3 · 12345 Town" whole, and cuts a phone number or a slogan off it."""
    first, *later = _SEPARATOR.split(text)
    whole = f"{first}, {later[0].strip()}" if later and _POSTCODE.search(later[0]) else first
    return _AFTER_ADDRESS.split(whole)[0].rstrip(" ,-–—")


def _is_about_the_maker(lines: Sequence[str], at: int) -> bool:
    """A site's designer or host gives an email address too."""
    return (
        _MAKER.search(fold(" ".join(line[-_MAX_LINE:] for line in lines[max(at - 1, 0) : at + 1])))
        is not None
    )


def _town(below: Sequence[str]) -> list[str]:
    """The short lines down to the postcode, or else a town with its state, as in "Portland, Oregon"."""
    for count, line in enumerate(map(_until_other_details, below), 1):
        if len(line) > _MAX_TOWN_LINE or "@" in line or _PHONE_LABEL.search(line) or _STREET.search(line):
            break
        if _POSTCODE.search(line):
            return [*below[: count - 1], line]
    return [line for line in below[:1] if _TOWN_AND_STATE.fullmatch(line)]


def _written_phones(lines: Sequence[str]) -> Iterator[str]:
    for above, line in zip(("", *lines), lines, strict=False):
        for found in _PHONE.finditer(line[: 2 * _MAX_LINE]):
            label = line[max(found.start() - 25, 0) : found.start()].strip() or above[-25:]
            is_alone = len(line) - len(found[0]) < 4 and _PHONE_SHAPE.match(found[0])
            is_meant = _PHONE_LABEL.search(label) or found[0].startswith("+") or is_alone
            if is_meant and _is_phone(found[0]) and not _OTHER_NUMBER.search(label[-12:]):
                yield found[0]


def _is_phone(text: str) -> bool:
    return 7 <= len(re.sub(r"\D", "", text)) <= 15 and not _DATE_OR_TIMES.match(text)


def _most_used(found: Sequence[str], key: Callable[[str], str]) -> list[str]:
    """Each as it was first written."""
    first = {key(each): each for each in reversed(found)}
    return [first[each] for each, _ in Counter(map(key, found)).most_common()]
