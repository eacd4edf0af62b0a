"""Draws training rows from the corpus and the public sets, and varies them on every draw."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from shoplore_fact_memory.text.redaction.spans import KINDS

from .dictionaries import Dictionaries
from .foreign import ForeignText
from .public_sets import SOURCES, load_public_set
from .rows import ANY_LANGUAGE, CORPUS, Part, Row, is_held_out, read_corpus, street_length, to_row
from .values import Values

# Shares of the rows. Each public set has one for rows with personal data and one for rows without.
PUBLIC_SHARES = {
    "ewt": (2.5, 2.5),
    "wnut17": (4, 5),
    "wikigold": (1.2, 0.5),
    "sgd": (1.2, 2),
    "synth": (1.4, 0.2),
    "germeval": (2.4, 1.4),
    "bosque": (1.4, 0.6),
    "talbanken": (0.05, 0.4),
    "chinese": (0.6, 0.4),
    "japanese": (0.7, 0.3),
    "turkish": (0.6, 0.3),
    "danish": (0.3, 0.25),
    "croatian": (0.2, 0.15),
    "slovak": (0.2, 0.25),
    "finnish": (0, 0.25),
    "romanian": (0, 0.15),
}
# Each language has a share for its notes, one for its frames and one for the frames of any language.
CORPUS_SHARES = {
    "en": (17, 11, 5),
    **dict.fromkeys(("de", "es", "fr", "it", "nl", "pt"), (2.8, 1.2, 1.4)),
    **dict.fromkeys(("ar", "id", "ja", "pl", "sv", "tr", "zh"), (1.2, 1.3, 0.7)),
}
FOREIGN_SHARE = 5
# A missed name costs this many wrongly replaced words. In German prose names hide among capitalised nouns.
PUBLIC_NAME_WEIGHTS = {"en": 2.0, "de": 3.0}
NAME_WEIGHT = 1.5

# How often a value is already a placeholder: the model reads text after the rules have been over it.
_ALREADY_REPLACED = {
    "email": 0.8,
    "phone": 0.5,
    "card": 0.5,
    "id": 0.2,
    "birthdate": 0.15,
    "handle": 0.05,
    "address": 0.05,
    "secret": 0.05,
}
_MAX_END_WORDS = 10
_LONG_WORD = re.compile(r"\b[^\W\d_]{6,}\b")
_TITLE = re.compile(r"(?:(?:Dr|Mrs?|Ms|Miss|Prof)\b\.? ?)+", re.I)


class Sample(NamedTuple):
    row: Row
    name_weight: float


@dataclass
class _Pool:
    """Rows that are drawn without repeats until all have been seen."""

    rows: list[Row]
    share: float
    language: str
    is_public: bool
    unseen: list[Row] = field(default_factory=list)

    def draw(self, rng: random.Random) -> Row:
        self.unseen = self.unseen or rng.sample(self.rows, len(self.rows))
        return self.unseen.pop()


class Mixer:
    def __init__(self, work: Path, rng: random.Random, known: Dictionaries) -> None:
        self._rng = rng
        self._foreign = ForeignText(rng, known)
        self._pools = [pool for pool in (*_public_pools(work), *_corpus_pools()) if pool.rows]
        self._values = {
            language: Values(
                rng,
                language,
                notes=read_corpus(language, frames=False),
                prose=[row for pool in self._pools if pool.language == language for row in pool.rows],
                known=known,
            )
            for language in _languages()
        }

    def samples(self) -> Iterator[Sample]:
        rng = self._rng
        while True:
            (pool,) = rng.choices(
                [*self._pools, None], [*(each.share for each in self._pools), FOREIGN_SHARE]
            )
            if pool is None:
                yield Sample(self._retype(self._foreign.row(), is_public=True), NAME_WEIGHT)
                continue
            row = self._draw(pool)
            # Long text is read several sentences at a time.
            for _ in range(rng.choices([0, 1, 3, 6], [95, 3.2, 1.5, 0.3])[0]):
                row += [Part("", rng.choice(["\n", "\n", "\n- ", ". ", "; ", " ", " "])), *self._draw(pool)]
            weights = PUBLIC_NAME_WEIGHTS if pool.is_public else {}
            yield Sample(row, weights.get(pool.language, NAME_WEIGHT))

    def _draw(self, pool: _Pool) -> Row:
        rng, values = self._rng, self._values.get(pool.language, self._values["en"])
        row = pool.draw(rng)
        if pool.is_public:
            row = [new for part in _cropped(row) for new in self._vary_public(part, values)]
        else:
            row = [self._swap_words(part, values) if not part.label else values.vary(part) for part in row]
            # As the document splitter writes a fact, with its headings in front.
            if rng.random() < 0.1:
                row.insert(0, Part("", f"{values.heading()}: "))
        return self._retype(self._partly_redact(row), is_public=pool.is_public)

    def _vary_public(self, part: Part, values: Values) -> Row:
        label, text = part
        if label == "person":
            title = match[0] if (match := _TITLE.match(text)) else ""
            name = text[len(title) :]
            swapped = name and self._rng.random() < 0.55
            return [Part("", title), Part(label, values.people.like(name) if swapped else name)]
        if label == "address":
            street = street_length(text)
            return [Part(label, text[:street]), Part("ignore", text[street:])]
        if label == "ignore" and text.startswith(("http", "URL")):
            return [Part("", "http://t.co")]
        if label == "ignore" and text.startswith("@USER"):
            return [Part(label, values.codes.handle())]
        return [part]

    def _swap_words(self, part: Part, values: Values) -> Part:
        """Puts other plain words in, so that an unfamiliar word is never by itself a sign of a name."""

        def swap(match: re.Match[str]) -> str:
            if self._rng.random() > 0.05:
                return match[0]
            word = values.sampler.plain_word()
            return word.capitalize() if match[0][0].isupper() else word.lower()

        if values.sampler.has("unspaced"):
            return part
        return Part("", _LONG_WORD.sub(swap, part.text))

    def _partly_redact(self, row: Row) -> Row:
        wholly = self._rng.random() < 0.06
        return [
            Part("", f"[{part.label}]")
            if part.label in KINDS
            and (wholly or self._rng.random() < _ALREADY_REPLACED.get(part.label, 0.02))
            else part
            for part in row
        ]

    def _retype(self, row: Row, *, is_public: bool) -> Row:
        """Varies letter case and punctuation as hurried typing does."""
        rng = self._rng
        weights = [83, 12, 4, 1] if is_public else [74, 14, 10, 2]
        (case,) = rng.choices([str, str.lower, _upper_case, _title_case], weights)
        row = [Part(label, case(text)) for label, text in row]
        if rng.random() < 0.05:
            row = [
                Part(label, text if label else re.sub(r"[,:;'](?=\s|s\b)", "", text)) for label, text in row
            ]
        if case is str and rng.random() < 0.04:
            other = rng.choice([str.lower, _upper_case])
            row = [Part(label, other(text) if label in ("person", "org") else text) for label, text in row]
        label, text = row[-1]
        if not label and rng.random() < 0.35:
            row[-1] = Part("", text[:-1] if text.endswith(".") else text + ".")
        if case is str and rng.random() < 0.6:
            first = next((index for index, part in enumerate(row) if part.text), 0)
            label, text = row[first]
            row[first] = Part(label, text if label else text[:1].upper() + text[1:])
        return row


def _public_pools(work: Path) -> Iterator[_Pool]:
    for name, shares in PUBLIC_SHARES.items():
        rows = [to_row(record) for record in load_public_set(name, work) if not is_held_out(record)]
        for is_personal, share in zip((True, False), shares, strict=True):
            chosen = [row for row in rows if any(part.label in KINDS for part in row) == is_personal]
            yield _Pool(chosen, share, SOURCES[name].language, is_public=True)


def _languages() -> list[str]:
    return [language for language in CORPUS_SHARES if (CORPUS / language).exists()]


def _corpus_pools() -> Iterator[_Pool]:
    for language in _languages():
        parts = ((language, False), (language, True), (ANY_LANGUAGE, True))
        for (folder, frames), share in zip(parts, CORPUS_SHARES[language], strict=True):
            yield _Pool(read_corpus(folder, frames=frames), share, language, is_public=False)


def _cropped(row: Row) -> Row:
    """Shortens a long row's plain ends, which cost time and teach little."""
    (_, first), *middle = row
    if not middle:
        return [Part("", " ".join(first.split(" ")[: 2 * _MAX_END_WORDS]))]
    first = " ".join(first.split(" ")[-_MAX_END_WORDS:])
    last = " ".join(middle.pop().text.split(" ")[:_MAX_END_WORDS])
    return [Part("", first), *middle, Part("", last)]


def _upper_case(text: str) -> str:
    return re.sub(r"\[\w+\]", lambda placeholder: placeholder[0].lower(), text.upper())


def _title_case(text: str) -> str:
    return re.sub(r"(?<!\S)\w", lambda letter: letter[0].upper(), text)
