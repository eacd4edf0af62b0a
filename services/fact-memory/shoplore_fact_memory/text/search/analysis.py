"""Turn facts into what they are indexed under: their words, known phrases and kinds of value.

Loading a large memory must be fast, so facts are analysed in batches, with no Python loop over their words.
Each distinct chunk (a run of text without spaces) is analysed once and numbered. The rest is array work.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice, pairwise
from string import punctuation

import numpy as np
from numpy.typing import NDArray

from shoplore_fact_memory.text.lexical import PLACEHOLDER, fold
from shoplore_fact_memory.text.lexical.tokens import Name

from .arrays import Ints, Rows, starts_run
from .calendar_terms import OPENING, calendar_entries, is_calendar_term
from .language import Language, PhraseSource
from .tokenizer import label_term
from .values import KINDS, find_kinds, shape_of

# A fact's entries are kept as one string, to save memory: term, as written, term, as written, and so on.
_SEPARATOR = "\0"
_AROUND_A_VALUE = "".join(set(punctuation) - set("$%")) + "“”‘’«»¿¡"
_NOT_IN_A_VALUE = re.compile(f"{PLACEHOLDER.pattern}|{_SEPARATOR}")
# Thousands set off by spaces, as in "1 500 €".
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,:])[1-9]\d{0,2}(?:[ \u00a0\u202f]\d{3})+(?!\d)")
# What a chunk may be a sign of. The few facts with such a chunk get a closer look.
_OPENING, _NAMED_DAY, _THOUSANDS, _LABEL = 1, 2, 3, 4
_LETTER = re.compile(r"[A-Z][.,:;!?)]*")
_OPENING_NAMES = frozenset({Name.OPEN, Name.CLOSED})
_DAY_KINDS = KINDS.index("#day"), KINDS.index("#date")
_Traits = NDArray[np.uint8]
# A fact's position, a term and the written word behind it.
_Entry = tuple[int, str, str]


@dataclass(frozen=True, slots=True)
class Batch:
    # For each fact, the string that `read_entries` takes.
    entries: list[str]
    # Each distinct pair of a term's number and a fact's position, sorted by term and then by fact.
    term_ids: Ints
    facts: Ints
    # How many terms each fact has. The days that it covers do not make it longer.
    lengths: Ints


def read_entries(entries: str) -> tuple[list[str], list[str]]:
    """A fact's terms, and the written word behind each. A term may come several times."""
    parts = entries.split(_SEPARATOR)
    return parts[:-1:2], parts[1::2]


class Analyzer:
    """Remembers all the text that it has seen, so drop it after use: it must not outlive a deleted fact."""

    def __init__(self, language: Language, *, month_first: bool = False) -> None:
        self._language, self._month_first = language, month_first
        # Each term's number.
        self.terms: dict[str, int] = {}
        self._is_counted = bytearray()
        # A piece is entries that many facts may share: a chunk's words, or a word of a phrase or value.
        self._piece_entries: list[str] = []
        self._piece_terms = Rows()
        # By chunk number.
        self._chunks: list[str] = []
        self._chunk_pieces = array("q")
        self._shapes: list[str] = []
        self._traits = bytearray()
        # For each source of phrases: each chunk's stems, and the written word behind each stem.
        self._phrase_words = [(Rows(), list[str]()) for _ in language.phrase_sources]

        self._chunk_ids = defaultdict[str, int](count().__next__)
        self._extra_pieces: dict[tuple[str, str], int] = {}
        self._values_by_shape: dict[str, list[int]] = {}

    def analyze(self, texts: Sequence[str]) -> Batch:
        split = list(map(str.split, texts))
        counts = np.fromiter(map(len, split), np.int64, len(split))
        chunk_ids = np.fromiter(map(self._chunk_ids.__getitem__, chain.from_iterable(split)), np.int64)
        for chunk in islice(self._chunk_ids, len(self._chunks), None):
            self._add_chunk(chunk)
        owners = np.arange(len(texts)).repeat(counts)
        shapes = _join_runs("", self._shapes, chunk_ids, counts)
        traits = np.frombuffer(bytes(self._traits), np.uint8)[chunk_ids]
        values, facts_with_values, facts_with_days = self._values(shapes, chunk_ids, counts)

        # Pairs of arrays: pieces, and the facts that have them.
        found = [
            (np.frombuffer(self._chunk_pieces, np.int64)[chunk_ids], owners),
            *self._phrases(chunk_ids, owners),
            (values, facts_with_values),
            self._pieces_for(
                self._days(texts, facts_with_days, traits, owners),
                self._across_chunks(texts, chunk_ids, traits, owners),
            ),
        ]
        pieces, facts = map(np.concatenate, zip(*found, strict=True))
        order = facts.argsort(kind="stable")
        entries = _join_runs("", self._piece_entries, pieces[order], np.bincount(facts, minlength=len(texts)))
        positions, lengths = self._piece_terms.positions(pieces)
        pairs = np.sort(self._piece_terms.values()[positions] << 32 | facts.repeat(lengths))
        pairs = pairs[starts_run(pairs)]
        term_ids, facts = pairs >> 32, pairs & 0xFFFFFFFF
        self._is_counted.extend(
            not is_calendar_term(term) for term in islice(self.terms, len(self._is_counted), None)
        )
        counted = np.frombuffer(bytes(self._is_counted), np.bool_)[term_ids]
        return Batch(entries, term_ids, facts, np.bincount(facts[counted], minlength=len(texts)))

    def _add_chunk(self, chunk: str) -> None:
        language = self._language
        tokens = language.grammar.tokenize(chunk)
        self._chunks.append(chunk)
        entries = [token for token in tokens if token[0] not in language.stop_words]
        names = language.tokenizer.names_in(chunk)
        traits = 0
        if tokens and not _OPENING_NAMES.isdisjoint(names):
            entries.append((OPENING, tokens[0][1]))
            traits = _OPENING
        elif any(word in language.tokenizer.calendar_words for word, _ in tokens):
            traits = _NAMED_DAY
        elif len(chunk) >= 3 and chunk[:3].isdigit() and not chunk[3:4].isdigit():
            traits = _THOUSANDS
        elif not entries and _LETTER.fullmatch(chunk):
            traits = _LABEL
        self._traits.append(traits)
        self._chunk_pieces.append(self._add_piece(entries))
        self._shapes.append(shape_of(names))
        for source, (stems, written) in zip(language.phrase_sources, self._phrase_words, strict=True):
            row = []
            for word, as_written in tokens:
                if word not in source.grammar.phrase_fillers:
                    row.append(source.phrases.stem_ids.get(source.grammar.stem(word), 0))
                    written.append(as_written)
            stems.append(row)

    def _add_piece(self, entries: Iterable[tuple[str, str]]) -> int:
        terms, text, row = self.terms, "", []
        for term, written in entries:
            text += f"{term}\0{written}\0"
            row.append(terms.setdefault(term, len(terms)))
        self._piece_terms.append(row)
        self._piece_entries.append(text)
        return len(self._piece_entries) - 1

    def _extra_piece(self, term: str, written: str) -> int:
        if (term, written) not in self._extra_pieces:
            self._extra_pieces[term, written] = self._add_piece([(term, written)])
        return self._extra_pieces[term, written]

    def _extra_pieces_for(
        self, firsts: Ints, seconds: Ints, entry: Callable[[int, int], tuple[str, str]]
    ) -> Ints:
        """The piece for each pair of numbers. `entry` is called once for each distinct pair."""
        codes = firsts << 32 | seconds
        pairs = np.sort(codes)
        pairs = pairs[starts_run(pairs)]
        pieces = [self._extra_piece(*entry(pair >> 32, pair & 0xFFFFFFFF)) for pair in pairs.tolist()]
        return np.array(pieces, np.int64)[pairs.searchsorted(codes)]

    def _phrases(self, chunk_ids: Ints, owners: Ints) -> Iterator[tuple[Ints, Ints]]:
        for source, (stems, written) in zip(self._language.phrase_sources, self._phrase_words, strict=True):
            entry = partial(_phrase_entry, source, written)
            words, lengths = stems.positions(chunk_ids)
            facts = owners.repeat(lengths)
            for nodes, at in source.phrases.find_many(stems.values()[words], facts):
                yield self._extra_pieces_for(nodes, words[at], entry), facts[at]

    def _values(self, shapes: list[str], chunk_ids: Ints, counts: Ints) -> tuple[Ints, Ints, set[int]]:
        """The values' pieces with their facts, and the facts that have a day or a date."""
        for shape in set(shapes).difference(self._values_by_shape):
            self._values_by_shape[shape] = [at * len(KINDS) + kind for kind, at in find_kinds(shape)]
        found = list(map(self._values_by_shape.__getitem__, shapes))
        facts = np.arange(len(shapes)).repeat(list(map(len, found)))
        offsets, kinds = np.divmod(np.fromiter(chain.from_iterable(found), np.int64), len(KINDS))
        chunks = chunk_ids[(counts.cumsum() - counts)[facts] + offsets]
        pieces = self._extra_pieces_for(
            kinds, chunks, lambda kind, chunk: (KINDS[kind], _value_as_written(self._chunks[chunk]))
        )
        return pieces, facts, set(facts[(kinds == _DAY_KINDS[0]) | (kinds == _DAY_KINDS[1])].tolist())

    def _days(self, texts: Sequence[str], sure: set[int], traits: _Traits, owners: Ints) -> Iterator[_Entry]:
        may_name_a_day = self._language.tokenizer.may_name_a_day
        likely = set(owners[traits == _NAMED_DAY].tolist()) - sure
        facts = sure.union(
            owners[traits == _OPENING].tolist(), (each for each in likely if may_name_a_day(texts[each]))
        )
        for fact in sorted(facts):
            for term, written in calendar_entries(
                texts[fact], self._language.code, month_first=self._month_first
            ):
                yield fact, term, written

    def _across_chunks(
        self, texts: Sequence[str], chunk_ids: Ints, traits: _Traits, owners: Ints
    ) -> Iterator[_Entry]:
        """The terms for "1 500" and "Zone A"."""
        for fact in sorted(set(owners[traits == _THOUSANDS].tolist())):
            yield from (
                (fact, "".join(each.split()), each) for each in _SPACED_THOUSANDS.findall(texts[fact])
            )
        for at in (traits == _LABEL).nonzero()[0].tolist():
            word, letter = fold(self._chunks[chunk_ids[at - 1]]), self._chunks[chunk_ids[at]][0]
            if (
                at
                and owners[at - 1] == owners[at]
                and word.isalpha()
                and word not in self._language.stop_words
            ):
                yield owners[at], label_term(word, letter.lower()), letter

    def _pieces_for(self, *sources: Iterable[_Entry]) -> tuple[Ints, Ints]:
        found = list(chain(*sources))
        pieces = [self._extra_piece(term, written) for _, term, written in found]
        return np.array(pieces, np.int64), np.array([fact for fact, _, _ in found], np.int64)


def _join_runs(separator: str, strings: list[str], chosen: Ints, lengths: Ints) -> list[str]:
    """Join the chosen strings, in runs of these lengths."""
    parts = np.fromiter(strings, object, len(strings))[chosen].tolist()
    return [separator.join(parts[start:end]) for start, end in pairwise([0, *lengths.cumsum().tolist()])]


def _phrase_entry(source: PhraseSource, written: list[str], node: int, word: int) -> tuple[str, str]:
    return source.key_prefix + source.phrases.keys[node], written[word]


def _value_as_written(chunk: str) -> str:
    if "[" in chunk or _SEPARATOR in chunk:
        chunk = max(_NOT_IN_A_VALUE.split(chunk), key=len)
    return chunk.strip(_AROUND_A_VALUE) or chunk
