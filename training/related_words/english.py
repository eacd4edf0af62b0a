"""Build the English related-words table."""

import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import wordfreq

from shoplore_fact_memory.text.search.grammar import ENGLISH
from shoplore_fact_memory.text.search.related_words import IMPORTANCE_STEP, STRENGTH_STEP

from . import vectors, word_lists
from .relatedness import Relatedness, Row
from .translations import Spellings
from .wordnet import WordNet

WORDS_CONSIDERED = 60_000
# Among the commonest words, brands and new words are kept although WordNet lacks them.
KEPT_WITHOUT_WORDNET = 8_000
COMMON_WORDS = 15_000
SPELLINGS_EMBEDDED = 3
# Each model, with the number of its main directions to drop.
MODELS = {vectors.MPNET: 2, vectors.SPACY: 6}


def spellings(dictionary: WordNet) -> Spellings:
    """The table's English terms, commonest first."""
    terms: Spellings = defaultdict(dict)
    for rank, word in enumerate(wordfreq.top_n_list("en", WORDS_CONSIDERED)):
        if not (word.isascii() and word.isalpha()) or len(word) < 2 or word in ENGLISH.stop_words:
            continue
        if ENGLISH.stem(word) in dictionary.common or rank < KEPT_WITHOUT_WORDNET:
            found = terms[ENGLISH.stem(word)]
            if not found or (rank < COMMON_WORDS and len(found) < SPELLINGS_EMBEDDED):
                found[word] = wordfreq.word_frequency(word, "en")
    for term, text in word_lists.read_english().spellings.items():
        if term not in terms and not term.startswith("#"):
            terms[term] = {text: wordfreq.word_frequency(text, "en", minimum=1e-8)}
    return dict(terms)


def build(terms: Spellings, dictionary: WordNet, cache: Path) -> bytes:
    lists = word_lists.read_english()
    models = [
        vectors.remove_main_directions(vectors.for_terms(model, list(terms.values()), cache), count)
        for model, count in MODELS.items()
    ]
    zipf = {term: float(np.log10(sum(frequencies.values())) + 9) for term, frequencies in terms.items()}
    rows: dict[str, Row] = dict(Relatedness(zipf, models, lists, dictionary).rows())
    rows |= {kind: {} for kind in lists.spellings if kind.startswith("#")}
    common = set(wordfreq.top_n_list("en", COMMON_WORDS)) | set(lists.spellings.values())
    return _encode(
        rows,
        english_rows=len(terms),
        importance=list(_importances(list(rows), zipf, set(lists.ties["same"]))),
        typo_targets=sorted(w for w in common if w.isalpha() and len(w) > 3 and ENGLISH.stem(w) in terms),
    )


def _importances(terms: list[str], zipf: dict[str, float], listed: set[str]) -> Iterator[float]:
    for term in terms:
        rarity = 4.5 - zipf.get(term, 4.5 if " " in term else 3.5)
        yield float(np.exp(0.24 * rarity + 0.4 * (" " in term) + 0.22 * (term in listed)))


def _encode(
    rows: dict[str, Row], english_rows: int, importance: list[float], typo_targets: list[str]
) -> bytes:
    """The file that `RelatedWords` reads."""
    position = {term: n for n, term in enumerate(rows)}
    entries = [
        sorted((position[other], round(strength / STRENGTH_STEP)) for other, strength in row.items())
        for row in rows.values()
    ]
    gaps = np.diff([0, *(other for row in entries for other, _ in row)]).astype(np.uint16)
    file = io.BytesIO()
    np.savez_compressed(
        file,
        terms=np.frombuffer("\n".join(rows).encode(), np.uint8),
        english=english_rows,
        spellings=np.frombuffer("\n".join(typo_targets).encode(), np.uint8),
        importance=np.rint(np.array(importance) / IMPORTANCE_STEP).astype(np.uint8),
        starts=np.cumsum([0, *map(len, entries)], dtype=np.uint32),
        gap_low=(gaps & 0xFF).astype(np.uint8),
        gap_high=(gaps >> 8).astype(np.uint8),
        strengths=np.array([steps for row in entries for _, steps in row], np.uint8),
    )
    return file.getvalue()
