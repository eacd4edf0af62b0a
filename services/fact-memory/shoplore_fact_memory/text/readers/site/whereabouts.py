"""Finds a business's address, phone numbers and email among its pages' lines and links."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from shoplore_fact_memory.text.outline.shapes import MONEY, squeezed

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
    # "Calle Mayor, 12"
    r"|\b(?:(?i:calle|carrer|avenida|avda\.?|av\.?|plaza|plaça|paseo|passeig|camino|rua|praça"
    r"|travessa|piazza|viale)|Via|Corso|C/|R\.) ?"
    rf"(?:{_NAME} ){{0,5}}{_NAME},? (?:n[º°o.]{{1,2}} ?)?{_NUMBER}"
    # "Kerkstraat 12"
    r"|\b(?:[A-ZÄÖÜ][\w-]*+ )?[A-ZÄÖÜ]?[\w-]{0,30}"
    r"(?i:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|damm|straat|laan|plein"
    rf"|gracht|kade) ?{_NUMBER}\b"
)
_POSTCODE = re.compile(
    r"\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\b[A-Z][A-Za-z]+,? \d{5}\b(?![ -]?\d)"
    r"|\b[A-Z]{2,3},? \d{4}\b(?![ -]?\d)|\b\d{5}-\d{3}\b"
    r"|(?<![\d©] )\b(?!20[0-3]\d\b)\d{4,5}(?:-\d{3})?,? [A-ZÀ-Þ][^\W\d]"
)
# A street of any name, if a postcode follows it: "Am Markt 3", "7 The Green".
_NUMBERED = re.compile(rf"(?:{_NAME} ){{1,4}}{_NUMBER}(?=,|$)|{_NUMBER},? [A-Z]{_NAME}")
_SEPARATOR = re.compile(r" [|·•] |\s*\b(?i:tel|tél|phone|telefon|e-?mail)\w*\.? ?:")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+")
_PHONE = re.compile(r"(?<![\w.,/-])[+(]{0,2}\d[\d ()./–-]{5,22}\d(?![\w:])")
_PHONE_LABEL = re.compile(
    r"\b(?:t[eé]l|phone|call|text|whatsapp|mobil|handy|fon|gsm|ll[aá]m|celular)|[📞☎📱]", re.I
)
_OTHER_NUMBER = re.compile(r"fax|iban|vat\b|ust|steuer|siret|cnpj|abn|kvk|btw|iva\b", re.IGNORECASE)
_PHONE_SHAPE = re.compile(r"[+(]|0\d|\d{3}[ .-](?:\d{3}[ .-]\d{3,4}|\d\d \d\d \d\d)$")
_DATE_OR_TIMES = re.compile(r"\d\d?[./-]\d\d?[./-]\d{4}$|\d\d?\.\d\d ?[-–] ?\d\d?\.\d\d")
_MAX_LINE = 160
_MAX_TOWN_LINE = 45
_MAX_OF_A_KIND = 2


def address(pages: Sequence[Sequence[str]]) -> str:
    """The street that is named most often, as it is written most fully."""
    found = [each for lines in pages for each in _addresses(lines)]
    uses = Counter(street for street, _ in found)
    best = max(found, key=lambda each: (bool(_POSTCODE.search(each[1])), uses[each[0]]), default=("", ""))
    return best[1]


def phones(pages: Sequence[LexborHTMLParser], lines: Iterable[Sequence[str]]) -> list[str]:
    written = [number for each in lines for number in _written_phones(each)]
    linked = [number for page in pages for number in _targets(page, "tel:") if _is_phone(number)]
    # The last digits are the same with and without the country's code.
    return _most_used([(re.sub(r"\D", "", number)[-7:], number) for number in (*written, *linked)])


def emails(pages: Sequence[LexborHTMLParser], lines: Iterable[Sequence[str]]) -> list[str]:
    texts = [
        *(line for each in lines for line in each),
        *(to for page in pages for to in _targets(page, "mailto:")),
    ]
    return _most_used(
        [(each.lower(), each) for text in texts if "@" in text for each in _EMAIL.findall(text)]
    )


def before_details(line: str) -> str:
    """The line without the street or phone number that a footer puts after its hours."""
    street = _STREET.search(line)
    phone = next(
        (each for each in _PHONE.finditer(line) if line[: each.start()].endswith(("| ", "· "))), None
    )
    return line[: min((each.start() for each in (street, phone) if each), default=len(line))].strip(" |·")


def _addresses(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    for at, line in enumerate(lines):
        if len(line) > _MAX_LINE or MONEY.search(line):
            continue
        street = _STREET.search(line)
        if not (found := street or _NUMBERED.match(line)):
            continue
        parts = [_until_other_details(line[found.start() :])]
        if not _POSTCODE.search(parts[0], len(found[0])):
            parts += _town(lines[at + 1 : at + 4])
        whole = ", ".join(part.strip(" ,") for part in parts)
        if street or _POSTCODE.search(whole, len(found[0])):
            yield found[0].casefold(), whole


def _until_other_details(text: str) -> str:
    """Keeps "Elm Street 3 · 12345 Town" whole, and cuts a phone number or a slogan off it."""
    first, *later = _SEPARATOR.split(text)
    return f"{first}, {later[0].strip()}" if later and _POSTCODE.search(later[0]) else first


def _town(below: Sequence[str]) -> list[str]:
    """The short lines down to the postcode, if there is one."""
    for count, line in enumerate(below, 1):
        if len(line) > _MAX_TOWN_LINE or "@" in line or _PHONE_LABEL.search(line) or _STREET.search(line):
            break
        if _POSTCODE.search(line):
            return list(below[:count])
    return []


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


def _targets(page: LexborHTMLParser, scheme: str) -> list[str]:
    links = (link.attributes["href"] or "" for link in page.css(f"a[href^='{scheme}']"))
    return [squeezed(unquote(link.removeprefix(scheme).partition("?")[0])).lstrip("/") for link in links]


def _most_used(found: Sequence[tuple[str, str]]) -> list[str]:
    """Each as it was first written."""
    first = dict(reversed(found))
    return [first[key] for key, _ in Counter(key for key, _ in found).most_common(_MAX_OF_A_KIND)]
