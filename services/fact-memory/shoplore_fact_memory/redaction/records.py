"""Recognises text that is other people's records and not knowledge about the business."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from .redactor import Redaction
from .spans import PLACEHOLDER

Records = Literal["customer_list", "raw_email", "record_dump"]

LISTED_PEOPLE = 5
DUMPED_ROWS = 3
_NEARBY = 120  # Characters between a name and the contact detail that belongs to it.

_HEADER = re.compile(
    r"^[> \t*]{0,8}(from|to|cc|bcc|subject|date|sent|reply-to|von|an|betreff|datum|gesendet"
    r"|received|return-path|message-id|mime-version|delivered-to)\*{0,2}:(.*)",
    re.I | re.M,
)
_TRANSPORT = {"return-path", "message-id", "mime-version", "delivered-to"}
_JSON_KEY = re.compile(r"""["']([\w -]{1,40})["']\s{0,4}:""")
_PERSONAL_FIELD = re.compile(
    r"(?:customer|client|patient|guest|member|tenant|student|employee|buyer|user|kunden?)"
    r"(?:name|id|no|number|nr|nummer|email|phone)?"
    r"|(?:first|last|full|sur|given|family|vor|nach|billing|shipping)name|dob|dateofbirth|geburtsdatum"
    r"|(?:order|invoice|booking|transaction|bestell|auftrags|rechnungs)(?:id|no|number|nr|nummer|#)"
)
_ORDER_FIELD = re.compile(r"order|invoice|bestellung|rechnung")
_SUPPLIER_FIELD = re.compile(r"(?:supplier|vendor|wholesaler|lieferant)(?:s|en|name)?")
_SUPPLIERS = re.compile(r"\b(?:suppliers?|vendors?|wholesalers?|lieferant(?:en)?|reps?)\b", re.I)
_CUSTOMERS = re.compile(r"\b(?:customer|client|patient|guest|member|tenant|student|kunde)[sn]?\b", re.I)


def looks_like_records(text: str, redaction: Redaction) -> Records | None:
    """Why `text` must be refused whole, if it must. `redaction` is the result of redacting it."""
    if _has_mail_headers(redaction.text):
        return "raw_email"
    if _is_json_dump(redaction.text) or _is_table_dump(redaction.text):
        return "record_dump"
    if _people_with_contacts(text, redaction) >= LISTED_PEOPLE and not _is_about_suppliers(text):
        return "customer_list"
    return None


def _has_mail_headers(redacted: str) -> bool:
    headers = {name.lower(): value for name, value in _HEADER.findall(redacted)}
    # "From: 9am" and "To: 5pm" are opening hours.
    addressed = any("[email]" in headers.get(name, "") for name in ("from", "to", "von", "an"))
    titled = bool(headers.keys() & {"subject", "betreff"} and headers.keys() & {"from", "von"})
    return len(headers) >= 2 and (addressed or titled or bool(headers.keys() & _TRANSPORT))


def _field(name: str) -> str:
    return re.sub(r"[^\w#]|_", "", name).lower()


def _any(pattern: re.Pattern[str], fields: Iterable[str]) -> bool:
    return any(pattern.fullmatch(_field(name)) for name in fields)


def _is_json_dump(redacted: str) -> bool:
    # Keys are counted and not parsed, because a pasted dump is often cut short or has a line above it.
    repeated = [key for key, count in Counter(_JSON_KEY.findall(redacted)).items() if count >= 2]
    if len(repeated) < 2 or _any(_SUPPLIER_FIELD, repeated):
        return False
    people = len(re.findall(r""":\s{0,4}["']\[person\]""", redacted))
    return people >= 2 or _any(_PERSONAL_FIELD, repeated) or _any(_ORDER_FIELD, repeated)


def _is_table_dump(redacted: str) -> bool:
    lines = [line.strip(" |") for line in redacted.splitlines() if re.search(r"\w", line)]
    for separator in ",;\t|":
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if widths:
            width = widths.most_common(1)[0][0]
            table = [[cell.strip() for cell in row] for row in rows if len(row) == width]
            if _holds_records(table) and not _is_about_suppliers(redacted):
                return True
    return False


def _holds_records(table: list[list[str]]) -> bool:
    header, *rows = table
    if len(table) < DUMPED_ROWS:
        return False
    is_header = all(len(cell.split()) <= 3 and not re.search(r"[\d\[]", cell) for cell in header)
    numbered = _any(_ORDER_FIELD, header[:1]) and all(re.search(r"\d{3}", row[0]) for row in rows)
    if is_header and (numbered or (_any(_PERSONAL_FIELD, header) and _column_of_records(header, rows))):
        return True
    personal = [row for row in table if "[person]" in row and len(PLACEHOLDER.findall("".join(row))) > 1]
    return is_header and len(personal) >= DUMPED_ROWS - 1


def _column_of_records(header: list[str], rows: list[list[str]]) -> bool:
    """A price list may have a "Member" column too, but it holds prices and not names or numbers."""
    columns = [i for i, name in enumerate(header) if _any(_PERSONAL_FIELD, [name])]
    filled = [row for row in rows if any(re.search(r"\[\w+\]|^[\w#-]*\d{3}[\w-]*$", row[i]) for i in columns)]
    return 2 * len(filled) > len(rows)


def _is_about_suppliers(text: str) -> bool:
    opening = text.lstrip().partition("\n")[0][:80]
    return bool(_SUPPLIERS.search(opening)) and not _CUSTOMERS.search(opening)


def _people_with_contacts(text: str, redaction: Redaction) -> int:
    """Pairs each name with a contact detail next to it, using each detail once."""
    pairs: dict[str, str] = {}
    spans = [span for span in redaction.spans if span.kind in ("person", "email", "phone", "address")]
    index = 0
    while index + 1 < len(spans):
        first, second = spans[index : index + 2]
        if (first.kind == "person") != (second.kind == "person") and second.start - first.end <= _NEARBY:
            person, contact = (first, second) if first.kind == "person" else (second, first)
            pairs[text[person.start : person.end].casefold()] = text[contact.start : contact.end]
            index += 1
        index += 1
    return len(set(pairs.values()))
