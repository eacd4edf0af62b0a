"""Vectors for words and phrases, used only while the table is built."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

SPACY = "en_core_web_lg"
# Each model, with the number of its main directions to drop. Those carry frequency and part of speech.
MODELS = {"sentence-transformers/all-mpnet-base-v2": 2, SPACY: 6}


def unit(vectors: Vectors) -> Vectors:
    result: Vectors = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return result


def for_terms(model: str, terms: Sequence[dict[str, float]], cache: Path) -> Vectors:
    """A vector for each term, from its wordings and their frequencies."""
    known = _cached(model, [wording for term in terms for wording in term], cache)
    rows = [sum(known[wording] * frequency**0.5 for wording, frequency in term.items()) for term in terms]
    vectors = unit(np.array(rows, np.float32))
    vectors -= vectors.mean(axis=0)
    main = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -MODELS[model] :]
    return unit(vectors - vectors @ main @ main.T)


def _cached(model: str, wordings: list[str], cache: Path) -> dict[str, Vectors]:
    path = cache / f"{model.rpartition('/')[2]}.npz"
    known = {}
    if path.exists():
        with np.load(path) as saved:
            known = dict(zip(saved["wordings"].tolist(), saved["vectors"], strict=True))
    if missing := [wording for wording in wordings if wording not in known]:
        known.update(zip(missing, unit(_embed(model, missing)), strict=True))
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(path, wordings=list(known), vectors=list(known.values()))
    return known


def _embed(model: str, wordings: list[str]) -> Vectors:
    # Imported late: each takes seconds, and a run from the cache needs neither.
    if model == SPACY:
        import spacy

        vocab = spacy.load(SPACY).vocab
        return np.array([sum(unit(vocab.get_vector(word)) for word in text.split()) for text in wordings])
    from sentence_transformers import SentenceTransformer

    return np.asarray(SentenceTransformer(model).encode(wordings, batch_size=256))
