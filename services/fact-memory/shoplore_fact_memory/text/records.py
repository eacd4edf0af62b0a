"""Recognises text that is other people's records and not knowledge about the business.

There is one rule for tables, `_is_records`, which asks what each cell holds. `looks_like_records` answers it
from a redaction's spans. A reader has none yet, so `judge_table` tries the two extremes, that no cell names
a person and that every one which could does. Only a table on which they differ needs redacting first.
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from shoplore_common.i18n import _

from .outline.shapes import has_digit, has_words, starts_with_day, word_count
from .outline.vocabulary import alternatives, is_a, keyword, mentions, words_of

if TYPE_CHECKING:
    from .redaction import Redaction

Records = Literal["customer_list", "raw_email", "record_dump"]
Verdict = Literal["records", "maybe", "knowledge"]

MIN_LISTED_PEOPLE = 5
MIN_TABLE_LINES = 3
# Characters between a name and the contact detail that belongs to it.
_MAX_DISTANCE = 120

EMAIL_ADVICE = _(
    "This looks like an email. Write down what it shows about how the business works, and send that."
)
RECORDS_ADVICE = _(
    "This looks like a list of people or their orders, which does not belong in the memory. "
    "Write down what it shows about how the business works, and send that."
)

_MAIL_FIELDS = {name: alternatives(f"mail_{name}") for name in ("from", "to", "subject", "date")} | {
    "transport": "return-path|message-id|mime-version|delivered-to"
}
_MAIL_HEADER = re.compile(
    r"^[> \t*]{0,8}(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in _MAIL_FIELDS.items())
    + r")\*{0,2} ?:",
    re.IGNORECASE | re.MULTILINE,
)
JSON_KEY = re.compile(r"""["']([\w -]{1,40})["']\s{0,4}:""")
DAY = r"\d{1,4}[./-]\d\d?[./-]\d{1,4}\.?"
_PHONE = rf"(?<![\d.,:-])(?!{DAY}(?![./\d-]))\d(?:[ ().-]{{0,2}}\d){{7,14}}|\b\d{{3}}-\d{{4}}\b"
_STREET = rf"(?i:{alternatives('street_words')})"
_ADDRESS = (
    rf"\b\d{{1,4}},? (?:[A-ZÀ-Þ][\w']{{1,20}} ){{0,3}}{_STREET}\b"
    r"|(?i:\b(?:calle|avenida|rua|via) [^\d\n]{3,30}|(?:stra(?:ß|ss)e|str\.|weg|straat|laan) )\d"
)
_CONTACT = re.compile(rf"\w@[\w-]+\.\w|{_PHONE}|{_ADDRESS}")
_ORDER_STEMS = ("order", "bestel")
_DATE = re.compile(r"\d[./-]\d{1,2}[./-]\d")
_SUM = re.compile(r"\d[.,]\d\d\b(?![./])|[$€£]")
_CAPITALISED = re.compile(r"[A-ZÀ-Þ][\w'’.-]*,?(?: [\w'’.-]+){0,3}")
_JSON_VALUE_OPENING = re.compile(r""":\s{0,4}["']\Z""")
_LINE = re.compile(r"[^\r\n]+")
_SEPARATORS = ",;\t|"


class _Cell(NamedTuple):
    text: str
    # A person's name stands in it, or is all of it.
    has_person: bool = False
    is_person: bool = False
    # It has a phone number, an address or the like.
    has_detail: bool = False


def looks_like_records(text: str, redaction: "Redaction") -> Records | None:
    """Says why `text` must be refused whole, if it must. `redaction` is the result of redacting it."""
    if has_mail_headers(text):
        return "raw_email"
    values = (span for span in redaction.spans if span.kind == "person")
    people = sum(
        bool(_JSON_VALUE_OPENING.search(text[max(0, span.start - 6) : span.start])) for span in values
    )
    if _people_with_contacts(text, redaction) >= MIN_LISTED_PEOPLE and not is_about_suppliers(text):
        return "customer_list"
    return "record_dump" if _is_json_dump(text, people) or _is_table_dump(text, redaction) else None


def judge_table(caption: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Verdict:
    """Judges a table by its header and its first rows. `caption` is the headings above it."""
    if _is_records(caption, header, [list(map(_Cell, row)) for row in rows]):
        return "records"
    return (
        "maybe" if _is_records(caption, header, [list(map(_at_worst, row)) for row in rows]) else "knowledge"
    )


def _at_worst(text: str) -> _Cell:
    has_capital = text != text.lower()
    return _Cell(text, has_capital, bool(_CAPITALISED.fullmatch(text)), bool(_CONTACT.search(text[:200])))


def _is_records(caption: str, header: Sequence[str], rows: Sequence[Sequence[_Cell]]) -> bool:
    texts = [[cell.text for cell in row] for row in rows]
    if _names_records(header, texts):
        return True
    opening = " ".join((caption[-60:], *header[:2]))
    lists_trades = is_a("trade_columns", header[0]) or mentions("directory_words", opening)
    lists_customers = _lists_customers(caption, header)
    if len(rows) < 2 or is_about_suppliers(opening) or (lists_trades and not lists_customers):
        return False
    if lists_customers and sum(bool(_CONTACT.search("\t".join(row)[:1_000])) for row in texts) >= 2:
        return True
    people = [row for row in rows if any(cell.is_person for cell in row)]
    if not any(header):
        # Sales have a name, a date and a sum. A rota has dates and names too, but no sums of money.
        lines = [" ".join(cell.text for cell in row) for row in people if len(row) > 3]
        sales = sum(bool(_DATE.search(line) and _SUM.search(line)) for line in lines)
        return max(sales, sum(any(cell.has_detail for cell in row) for row in people)) >= MIN_LISTED_PEOPLE
    # A team's table may give a few people's numbers. A rota has several people in a row, and no numbers.
    is_staff = any(is_a("role_columns", name) for name in header)
    if sum(any(cell.has_detail for cell in row) for row in people) >= (MIN_LISTED_PEOPLE if is_staff else 2):
        return True
    has_own_emails = sum(map(_has_own_email, texts)) >= (MIN_LISTED_PEOPLE if is_staff else MIN_TABLE_LINES)
    if has_own_emails and any(is_a("person_columns", name) for name in header):
        return True
    # A price list may have a "Member" column too, but then it names nobody.
    is_log = _is_log(header)
    whose = [
        at
        for at, name in enumerate(header)
        if _is_customer_column(name) or (is_log and is_a("person_columns", name))
    ]
    return 2 * sum(any(row[at].has_person for at in whose) for row in rows) >= len(rows)


def judge_text(text: str) -> Verdict:
    if has_mail_headers(text) or _is_json_dump(text, people=0):
        return "records"
    is_long = len(_CONTACT.findall(text)) >= MIN_LISTED_PEOPLE and not is_about_suppliers(text)
    is_dump = len(JSON_KEY.findall(text)) >= 4 or any(
        len(table := _table(text, separator)) >= MIN_TABLE_LINES
        and not any(has_digit(cell) for _start, cell in table[0])
        for separator in _SEPARATORS
    )
    return "maybe" if is_long or is_dump else "knowledge"


def has_record_sign(line: str) -> bool:
    """Says whether a line holds a contact detail, an email's header, a JSON key or a CSV row."""
    is_row = line.count(",") - line.count(", ") >= 2 or line.count(";") - line.count("; ") >= 2
    return is_row or bool(_CONTACT.search(line) or _MAIL_HEADER.match(line) or JSON_KEY.search(line))


def is_about_suppliers(text: str) -> bool:
    opening = text.lstrip().partition("\n")[0]
    return mentions("supplier_words", opening) and not mentions("customer_words", opening)


def starts_as_email(text: str) -> bool:
    return has_mail_headers("\n".join(text.strip().split("\n")[:12]))


def has_mail_headers(text: str) -> bool:
    headers = {
        found.lastgroup: text[found.end() : found.end() + 200].partition("\n")[0]
        for found in _MAIL_HEADER.finditer(text)
    }
    # "From: 9am" and "To: 5pm" are opening hours.
    is_addressed = any("@" in headers.get(name, "") for name in ("from", "to"))
    return len(headers) >= 2 and (
        is_addressed or headers.keys() >= {"from", "subject"} or "transport" in headers
    )


def _is_record_field(name: str) -> bool:
    """Says whether a column or JSON key, such as "Surname" or "order_id", exists only in records."""
    if is_a("name_part_columns", name) or is_a("birth_columns", name):
        return True
    words = words_of(name.replace("#", " no"))
    whole = "".join(words)
    # "Customer ID" and "Kundennummer"; then "Nom du client" and "Nº de pedido".
    pairs = [(whole[:cut], whole[cut:]) for cut in range(3, min(len(whole), 14))]
    pairs += [(words[-1], words[0])] if len(words) in (2, 3) and "of" not in words else []
    return any(
        (is_a("customer_words", subject) or is_a("order_words", subject)) and is_a("identifier_words", part)
        for subject, part in pairs
    )


def _is_customer_column(name: str) -> bool:
    return is_a("customer_words", name)


def _has_own_email(row: Sequence[str]) -> bool:
    """Says whether a row has a name and an address made from it, such as "Ann Lee" and alee@example.com."""
    mailbox = next((cell.partition("@")[0].casefold() for cell in row if "@" in cell), "")
    names = (cell for cell in row if "@" not in cell and " " in cell and _CAPITALISED.fullmatch(cell))
    return any(len(word) > 2 and word in mailbox for name in names for word in words_of(name))


def _is_log(header: Sequence[str]) -> bool:
    """Says whether a table has a date and a name on each row, as a list of sales or appointments does."""
    has = {
        words
        for words in ("mail_date", "person_columns", "role_columns")
        for name in header
        if is_a(words, name)
    }
    return has == {"mail_date", "person_columns"}


def _lists_customers(caption: str, header: Sequence[str]) -> bool:
    has_person = any(is_a("person_columns", name) for name in header) or is_a("customer_words", caption)
    return any(map(_is_customer_column, header)) or (
        has_person and mentions("customer_words", caption[-40:]) and word_count(caption) <= 6
    )


def _names_records(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Says whether the header alone shows a table to be records."""
    names = [name for name in header if name]
    is_private = any(mentions("private_columns", name) for name in names)
    has_contacts = any(mentions("contact_columns", name) for name in names)
    if not rows or is_about_suppliers(" ".join(names[:2])):
        return False
    if sum(is_a("chat_columns", name) for name in names) >= 2:
        return True
    has_dates = any(_DATE.search(cell) for row in rows for cell in row)
    # A catalogue has order numbers too, and a price list may have a column "Birthday".
    is_catalogue = any(mentions("price_columns", name) for name in names) and not has_dates
    fields = [
        name
        for name in names
        if _is_record_field(name)
        and (has_dates or not is_a("birth_columns", name))
        and not (is_catalogue and keyword(name).startswith(_ORDER_STEMS))
    ]
    if fields:
        # A rota or a list of roles may give first and last names, and nothing private.
        is_staff = any(is_a("role_columns", name) or starts_with_day(name) for name in names)
        only_names = all(is_a("name_part_columns", name) for name in fields)
        return is_private or has_contacts or not (is_staff and only_names)
    if is_a("order_words", header[0]) and len(rows) > 1 and all(re.search(r"\d{3}", row[0]) for row in rows):
        return True
    has_people = any(is_a(words, name) for name in names for words in ("person_columns", "staff_words"))
    return is_private and has_people and len(rows) > 1


def _is_json_dump(text: str, people: int) -> bool:
    """`people` counts the values that are a person's name."""
    # Keys are counted and not parsed, because a pasted dump is often cut short or has a line above it.
    repeated = [key for key, count in Counter(JSON_KEY.findall(text)).items() if count >= 2]
    if len(repeated) < 2 or any(mentions("supplier_words", key) for key in repeated):
        return False
    return people >= 2 or any(_is_record_field(key) or is_a("order_words", key) for key in repeated)


def _is_table_dump(text: str, redaction: "Redaction") -> bool:
    if text.count("\n") < MIN_TABLE_LINES - 1 or is_about_suppliers(text):
        return False
    tables = (_table(text, separator) for separator in _SEPARATORS)
    for table in (table for table in tables if len(table) >= MIN_TABLE_LINES):
        rows = [[_as_redacted(start, cell, redaction) for start, cell in row] for row in table]
        header = [cell.text for cell in rows[0]]
        is_data = 3 * sum(map(has_digit, header)) >= len(header)
        has_header = not is_data and not any(word_count(name) > 4 or "@" in name for name in header)
        if _is_records("", header if has_header else [""] * len(header), rows[has_header:]):
            return True
    return False


def _as_redacted(start: int, text: str, redaction: "Redaction") -> _Cell:
    spans = [span for span in redaction.spans if span.start < start + len(text) and start < span.end]
    named = sum(span.end - span.start for span in spans if span.kind == "person")
    return _Cell(text, named > 0, 2 * named > len(text), any(span.kind != "person" for span in spans))


def _table(text: str, separator: str) -> list[list[tuple[int, str]]]:
    """Returns each cell with its offset, in the rows of the commonest width: no title and no empty row."""
    rows = []
    for line in _LINE.finditer(text):
        row, at = [], line.start()
        for cell in map(
            str.strip, next(csv.reader([line[0].strip(" |")], delimiter=separator, skipinitialspace=True))
        ):
            at = max(at, text.find(cell, at, line.end()))
            row.append((at, cell))
            at += len(cell)
        rows += [row] * any(has_words(cell) for _start, cell in row)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(widths, key=widths.__getitem__, default=0)
    return [row for row in rows if len(row) == width]


def _people_with_contacts(text: str, redaction: "Redaction") -> int:
    """Counts the names that have a contact detail next to them, using each detail once."""
    pairs: dict[str, str] = {}
    spans = [span for span in redaction.spans if span.kind in ("person", "email", "phone", "address")]
    index = 0
    while index + 1 < len(spans):
        first, second = spans[index : index + 2]
        is_pair = (first.kind == "person") != (second.kind == "person")
        if is_pair and second.start - first.end <= _MAX_DISTANCE:
            person, contact = (first, second) if first.kind == "person" else (second, first)
            pairs[text[person.start : person.end].casefold()] = text[contact.start : contact.end]
            index += 1
        index += 1
    return len(set(pairs.values()))
