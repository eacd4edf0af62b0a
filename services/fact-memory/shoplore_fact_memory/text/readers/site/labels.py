"""Names the details that a page marks with an icon alone, so that "What is your address?" finds them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shoplore_fact_memory.text.lexical import fold
from shoplore_fact_memory.text.readers.contents import Row

from . import whereabouts

_WORDS = {
    "en": {"address": "Address", "phone": "Phone", "email": "Email"},
    "de": {"address": "Adresse", "phone": "Telefon", "email": "E-Mail"},
    "es": {"address": "Dirección", "phone": "Teléfono", "email": "Correo electrónico"},
    "fr": {"address": "Adresse", "phone": "Téléphone", "email": "E-mail"},
    "it": {"address": "Indirizzo", "phone": "Telefono", "email": "Email"},
    "nl": {"address": "Adres", "phone": "Telefoon", "email": "E-mail"},
    "pt": {"address": "Endereço", "phone": "Telefone", "email": "Email"},
}
# Matched without accents or capitals. A number under "Fax" or "IBAN" is no phone number.
_HAS_LABEL = re.compile(
    r"\b(?:add?res|anschrift|direccion|indirizzo|morada|endereco|phone|tel\b|tele[fp]|mobil|whatsapp|e-?mail"
    r"|correo|fax|iban|vat\b|iva\b|kvk|btw|siret|cnpj|ust)"
)


def with_labels(rows: Sequence[Row], language: str) -> list[Row]:
    return [_with_label(row, _WORDS[language]) for row in rows]


def _with_label(row: Row, words: dict[str, str]) -> Row:
    """The label is one more heading, so the row's own words stay the page's."""
    headings, own_words = row.text[: row.bare_start], row.text[row.bare_start :]
    kinds = [] if row.cells else whereabouts.bare_details(own_words)
    if not kinds or _HAS_LABEL.search(fold(row.text)):
        return row
    label = f"{', '.join(words[kind] for kind in kinds)}: "
    return replace(
        row,
        text=f"{headings}{label}{own_words}",
        bare_start=row.bare_start + len(label),
        key_end=row.key_end + len(label) * (row.key_end >= row.bare_start),
    )
