"""Build one language's translations: from its word list, and from vectors for the words that it lacks."""

import gzip
from collections import defaultdict
from pathlib import Path

import numpy as np
import wordfreq
from sklearn.isotonic import IsotonicRegression

from shoplore_fact_memory.text.search.grammar import ENGLISH, Grammar, load_grammar
from shoplore_fact_memory.text.search.related_words import RelatedWords
from shoplore_fact_memory.text.search.tokenizer import fold_word, tokenize
from shoplore_fact_memory.text.search.translations import GUESSED, LISTED, Meanings

from . import vectors, word_lists

# Each term's main spellings, with their frequencies.
Spellings = dict[str, dict[str, float]]

WORDS_CONSIDERED = 45_000
COMMON_WORDS = 12_000
SPELLINGS_EMBEDDED = 2
# A word this many times as common in English is taken for an English one.
ENGLISH_LOAN_RATIO = 5

# A line's first local word is its usual translation, and the others count for a little less.
LATER_IN_LINE = 0.92
# The words of an English phrase, when the table has the phrase too and when it does not.
WORD_OF_KNOWN_PHRASE = 0.6
WORD_OF_UNKNOWN_PHRASE = 0.8
SAME_SPELLING = 0.7

GUESSES_PER_WORD = 3
MIN_GUESS_CONFIDENCE = 0.25
# Vectors that are close to everything are marked down by the mean of this many of their best similarities.
HUB_NEIGHBOURS = 10
BLOCK = 2_000


def build(code: str, english: Spellings, table: RelatedWords, cache: Path) -> bytes:
    grammar = load_grammar(code)
    rows = _listed_rows(code, grammar, table)
    local = local_spellings(code)
    for stem, meanings in _guesses(local, english, rows, table, cache).items():
        if LISTED + stem not in rows and meanings:
            rows[GUESSED + stem] = meanings
    lines = (
        f"{key}\t" + ",".join(f"{term}={confidence:.2f}" for term, confidence in _strongest_first(meanings))
        for key, meanings in sorted(rows.items())
    )
    return gzip.compress("\n".join(lines).encode(), mtime=0)


def local_spellings(code: str) -> Spellings:
    """The stems of the language's common words."""
    grammar = load_grammar(code)
    stems: Spellings = defaultdict(dict)
    for rank, word in enumerate(wordfreq.top_n_list(code, WORDS_CONSIDERED)):
        frequency = wordfreq.word_frequency(word, code)
        is_english = wordfreq.word_frequency(word, "en") > ENGLISH_LOAN_RATIO * frequency
        if word.isalpha() and len(word) > 2 and not is_english and fold_word(word) not in grammar.stop_words:
            spellings = stems[grammar.stem(fold_word(word))]
            if not spellings or (rank < COMMON_WORDS and len(spellings) < SPELLINGS_EMBEDDED):
                spellings[word] = frequency
    return dict(stems)


def _listed_rows(code: str, grammar: Grammar, table: RelatedWords) -> dict[str, Meanings]:
    rows: dict[str, Meanings] = defaultdict(dict)
    for english_texts, local_texts in word_lists.read_translations(code):
        meanings = [each for text in english_texts for each in _english_terms(text, table).items()]
        for position, text in enumerate(local_texts):
            for key in _keys(text, grammar):
                for term, confidence in meanings:
                    weighted = confidence * (LATER_IN_LINE if position else 1)
                    rows[key][term] = max(weighted, rows[key].get(term, 0))
    return dict(rows)


def _keys(text: str, grammar: Grammar) -> list[str]:
    """A word is listed by its spelling and its stem, and a phrase by its stems."""
    words = [word for word, _ in grammar.tokenize(text)]
    if len(words) == 1:
        # A question word's stem would take in other words: "cuanto" and "cuantía".
        return words if words[0] in grammar.stop_words else [words[0], LISTED + grammar.stem(words[0])]
    key = grammar.phrase_key(words)
    # Without its article, "une fois" would be just "fois", which means something else.
    return [LISTED + key] if " " in key else []


def _english_terms(text: str, table: RelatedWords) -> Meanings:
    key = word_lists.english_key(text)
    if " " not in key:
        return {key: 1}
    stems = [ENGLISH.stem(word) for word, _ in tokenize(text) if word not in ENGLISH.stop_words]
    if key not in table.rows:
        return dict.fromkeys(stems, WORD_OF_UNKNOWN_PHRASE)
    is_question = key.partition(" ")[0] in ENGLISH.question_words
    return dict.fromkeys(() if is_question else stems, WORD_OF_KNOWN_PHRASE) | {key: 1}


def _guesses(
    local: Spellings, english: Spellings, listed: dict[str, Meanings], table: RelatedWords, cache: Path
) -> dict[str, Meanings]:
    """Each stem's nearest English words. The listed stems show how far each similarity can be trusted."""
    opposites, listed_only = word_lists.read_apart()
    targets = [term for term in english if " " not in term and term not in listed_only]
    nearest, similarities = _nearest(
        _centred_vectors(list(local.values()), cache), _centred_vectors([english[t] for t in targets], cache)
    )
    # A guess is judged by its own similarity, and by how far it is behind the best one.
    scores = 2 * similarities - similarities[:, :1]
    known = [(row, listed[LISTED + stem]) for row, stem in enumerate(local) if LISTED + stem in listed]
    correctness = [_correctness(targets[at], truth, table) for row, truth in known for at in nearest[row]]
    calibration = IsotonicRegression(out_of_bounds="clip")
    calibration.fit(scores[[row for row, _ in known]].ravel(), correctness)
    confidences = calibration.predict(scores.ravel()).reshape(scores.shape)

    guesses: dict[str, Meanings] = {}
    for row, (stem, spellings) in enumerate(local.items()):
        meanings = guesses[stem] = {}
        for at, confidence in zip(nearest[row], confidences[row].tolist(), strict=True):
            term = targets[at]
            if confidence >= MIN_GUESS_CONFIDENCE and not any(
                (term, other) in opposites for other in meanings
            ):
                meanings[term] = confidence
        same_spelling = ENGLISH.stem(fold_word(next(iter(spellings))))
        if table.is_english(same_spelling):
            meanings[same_spelling] = max(SAME_SPELLING, meanings.get(same_spelling, 0))
    return guesses


def _centred_vectors(terms: list[dict[str, float]], cache: Path) -> vectors.Vectors:
    return vectors.remove_main_directions(vectors.for_terms(vectors.MULTILINGUAL, terms, cache), 1)


def _nearest(sources: vectors.Vectors, targets: vectors.Vectors) -> tuple[np.ndarray, np.ndarray]:
    """Each source's nearest targets and their similarities, by cross-domain local scaling (CSLS)."""
    source_hubness, target_hubness = _hubness(sources, targets), _hubness(targets, sources)
    nearest, similarities = [], []
    for start in range(0, len(sources), BLOCK):
        block = slice(start, start + BLOCK)
        scaled = 2 * sources[block] @ targets.T - target_hubness - source_hubness[block, None] / 2
        best = np.argpartition(scaled, -GUESSES_PER_WORD)[:, -GUESSES_PER_WORD:]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(scaled, best, 1)), 1)
        nearest.append(best)
        similarities.append(np.take_along_axis(scaled, best, 1))
    return np.vstack(nearest), np.vstack(similarities)


def _hubness(these: vectors.Vectors, others: vectors.Vectors) -> vectors.Vectors:
    blocks = (these[start : start + BLOCK] @ others.T for start in range(0, len(these), BLOCK))
    return np.concatenate(
        [np.partition(b, -HUB_NEIGHBOURS)[:, -HUB_NEIGHBOURS:].mean(axis=1) for b in blocks]
    )


def _correctness(guess: str, truth: Meanings, table: RelatedWords) -> float:
    if guess in truth:
        return 1
    return max((strength for term, strength in table.closely_related(guess, 0) if term in truth), default=0)


def _strongest_first(meanings: Meanings) -> list[tuple[str, float]]:
    return sorted(meanings.items(), key=lambda item: (-item[1], item[0]))
