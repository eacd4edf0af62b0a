"""Rank labelled questions with Shoplore and its rivals: python -m benchmarks.search.quality [DATA]"""

import argparse
import json
import math
import random
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from . import engines

HELD_OUT = Path(__file__).with_name("paraphrase_held_out.json")
LANGUAGES_HELD_OUT = Path(__file__).with_name("languages_held_out.json")
OTHER_LANGUAGES = ("es", "fr", "de", "pt", "it", "nl")


@dataclass(frozen=True)
class Row:
    name: str
    path: Path
    # The business's language, for a file whose collections do not give their own.
    language: str | None = None
    with_typos: bool = False
    # For a file in several languages: which businesses to take, and whether to ask in English or their own.
    only: tuple[str, ...] = ()
    in_english: bool = False

    @property
    def is_english(self) -> bool:
        return self.language is None and self.only in ((), ("en",)) and "Chinese" not in self.name


def rows(data: Path | None) -> Iterator[Row]:
    yield Row("Paraphrases, held-out trades", HELD_OUT)
    yield Row("Held-out businesses, English", LANGUAGES_HELD_OUT, only=("en",))
    yield Row("Spanish, French and German", LANGUAGES_HELD_OUT, only=OTHER_LANGUAGES[:3])
    yield Row("Portuguese, Italian and Dutch", LANGUAGES_HELD_OUT, only=OTHER_LANGUAGES[3:])
    yield Row("Those six, asked in English", LANGUAGES_HELD_OUT, only=OTHER_LANGUAGES, in_english=True)
    if data:
        yield Row("Paraphrases, tuned on", data / "paraphrase.json")
        yield Row("Business FAQs", data / "bizfaq.json")
        yield Row("Business FAQs, one typo", data / "bizfaq.json", with_typos=True)
        yield Row("XQuAD, English", data / "xquad_en.json")
        yield Row("XQuAD, German", data / "xquad_de.json", "de")
        yield Row("XQuAD, Spanish", data / "xquad_es.json", "es")
        yield Row("COVID-QA, German", data / "covid_de.json", "de")
        yield Row("XQuAD, Chinese", data / "xquad_zh.json")


def mistype(query: str, rng: random.Random) -> str:
    """Drop, add, change or swap one letter, anywhere in one word of five letters or more."""
    words = list(re.finditer("[A-Za-z]{5,}", query))
    if not words:
        return query
    word = rng.choice(words)
    at = rng.randrange(word.start(), word.end() - 1)
    first, second = query[at], query[at + 1]
    other = rng.choice(string.ascii_lowercase.replace(first.lower(), ""))
    typed = rng.choice([second, first + other + second, other + second, second + first])
    return query[:at] + typed + query[at + 2 :]


def ndcg(ranking: list[int], relevant: set[int]) -> float:
    gain = sum(1 / math.log2(rank + 2) for rank, place in enumerate(ranking) if place in relevant)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(len(relevant), engines.DEPTH)))


def measure(engine: engines.Engine, row: Row) -> tuple[float, float]:
    """Mean nDCG@10 and recall@10."""
    rng = random.Random(0)
    gains, recalls = [], []
    for business in json.loads(row.path.read_text(encoding="utf-8"))["collections"]:
        language = business.get("language", row.language)
        if row.only and language not in row.only:
            continue
        asked_in = "en" if row.in_english else language
        labelled = [
            q for q in business["queries"] if q["relevant"] and q.get("language", asked_in) == asked_in
        ]
        place_of = {fact["id"]: place for place, fact in enumerate(business["facts"])}
        queries = [mistype(query["q"], rng) if row.with_typos else query["q"] for query in labelled]
        rankings = engine([fact["text"] for fact in business["facts"]], queries, language)
        for query, ranking in zip(labelled, rankings, strict=True):
            relevant = {place_of[fact] for fact in query["relevant"]}
            gains.append(ndcg(ranking, relevant))
            recalls.append(len(relevant.intersection(ranking)) / len(relevant))
    return fmean(gains), fmean(recalls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="the folder of collections; see __init__.py")
    parser.add_argument("--url", help="measure through this gateway, not in process")
    parser.add_argument("--rivals", action="store_true", help="add bm25s and MiniLM, which need installing")
    arguments = parser.parse_args()

    compared: dict[str, engines.Engine] = {
        "Shoplore": engines.Gateway(arguments.url) if arguments.url else engines.in_process,
        "SQLite FTS5": engines.fts5,
    }
    if arguments.rivals:
        compared |= {"bm25s": engines.bm25s, "MiniLM": engines.MiniLM()}
    print("| nDCG@10; recall@10 |", " | ".join(compared), "|\n|---|" + "---|" * len(compared))
    for row in rows(arguments.data):
        cells = [
            "English only"
            if name == "MiniLM" and not row.is_english
            else "{:.3f}; {:.3f}".format(*measure(engine, row))
            for name, engine in compared.items()
        ]
        print("|", " | ".join([row.name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
