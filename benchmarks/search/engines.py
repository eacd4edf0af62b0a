"""The search engines compared. Each ranks one business's facts for each of its queries."""

import http.cookiejar
import json
import re
import secrets
import sqlite3
import urllib.request
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from datetime import date
from typing import Any

from shoplore_fact_memory.text.search import Index

DEPTH = 10
BATCH = 200
# Fixed, so that a question about "tomorrow" always gets the same answer.
TODAY = date(2027, 1, 6)
SNOWBALL_NAMES = {
    "de": "german",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "nl": "dutch",
    "pt": "portuguese",
}

# For each query, the places of the best facts in the list given.
Rankings = list[list[int]]
Engine = Callable[[list[str], list[str], str | None], Rankings]


def in_process(facts: list[str], queries: list[str], language: str | None) -> Rankings:
    index = Index.build(((key, text, False) for key, text in enumerate(facts, start=1)), language)
    return [[hit.key - 1 for hit in index.search(query, limit=DEPTH, today=TODAY)] for query in queries]


def fts5(facts: list[str], queries: list[str], language: str | None) -> Rankings:
    """SQLite's BM25 with its Porter stemmer, and the query's words joined by OR."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE facts USING fts5(text, tokenize='porter unicode61')")
        database.executemany("INSERT INTO facts (rowid, text) VALUES (?, ?)", enumerate(facts))
        select = "SELECT rowid FROM facts WHERE facts MATCH ? ORDER BY rank LIMIT ?"
        matches = [" OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) for query in queries]
        return [[place for (place,) in database.execute(select, (match, DEPTH))] for match in matches]


def bm25s(facts: list[str], queries: list[str], language: str | None) -> Rankings:
    """With the stemmer and stop words of the collection's language."""
    import bm25s as library
    import Stemmer

    language = SNOWBALL_NAMES.get(language, "english")
    options = {"stopwords": language, "stemmer": Stemmer.Stemmer(language), "show_progress": False}
    retriever = library.BM25()
    retriever.index(library.tokenize(facts, **options), show_progress=False)
    places, scores = retriever.retrieve(
        library.tokenize(queries, **options), k=min(DEPTH, len(facts)), show_progress=False
    )
    return [row[found > 0].tolist() for row, found in zip(places, scores, strict=True)]


class MiniLM:
    """Cosine of all-MiniLM-L6-v2's sentence embeddings. The model knows English only."""

    def __init__(self) -> None:
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")

    def __call__(self, facts: list[str], queries: list[str], language: str | None) -> Rankings:
        asked, held = (self._model.encode(texts, normalize_embeddings=True) for texts in (queries, facts))
        rankings: Rankings = (-asked @ held.T).argsort()[:, :DEPTH].tolist()
        return rankings


class Gateway:
    """A running Shoplore with open sign-up. Each business gets a workspace, which is deleted afterwards."""

    def __init__(self, url: str) -> None:
        self._url = url.rstrip("/")
        self._opener = urllib.request.build_opener(
            urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        )
        email = f"benchmark-{secrets.token_hex(4)}@example.com"
        self._post(
            "/api/auth/signup", {"email": email, "password": secrets.token_hex(16), "name": "Benchmark"}
        )

    def __call__(self, facts: list[str], queries: list[str], language: str | None) -> Rankings:
        workspace = self._post("/api/workspaces", {"name": "Search benchmark", "language": language})["id"]
        self._post("/api/memory/on", {"agree": True}, workspace)
        # Facts that are equal after redaction share an id, and a refused fact has none: it counts as missed.
        places = defaultdict(list)
        for start in range(0, len(facts), BATCH):
            batch = {"facts": [{"text": text} for text in facts[start : start + BATCH]]}
            for place, result in enumerate(
                self._post("/api/facts/batch", batch, workspace)["results"], start
            ):
                if "fact" in result:
                    places[result["fact"]["id"]].append(place)
        rankings = []
        for query in queries:
            found = self._post("/api/facts/search", {"query": query, "limit": DEPTH}, workspace)["facts"]
            rankings.append([place for fact in found for place in places[fact["id"]]][:DEPTH])
        self._post("/api/workspace/delete", {"confirm": "DELETE"}, workspace)
        return rankings

    def _post(self, path: str, body: dict[str, Any], workspace: str | None = None) -> Any:
        headers = {"Content-Type": "application/json"} | ({"X-Workspace": workspace} if workspace else {})
        request = urllib.request.Request(self._url + path, json.dumps(body).encode(), headers)
        with self._opener.open(request, timeout=300) as reply:
            return json.loads(reply.read() or "null")
