"""Rates, CPU and memory of redaction beside Presidio: python -m benchmarks.redaction [DATA_FOLDER]"""

import argparse
import multiprocessing
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from training.redaction.rows import is_held_out, read_records

from .redactors import REDACTORS, Redact, resident_megabytes
from .scoring import Case, Result, rate, score

HELD_OUT_FACTS = [Path(__file__).with_name(f"held_out{part}.jsonl") for part in ("", "_more_languages")]
LANGUAGE_GROUPS = (("de", "es", "fr", "pt", "it", "nl"), ("pl", "tr", "sv", "id", "ar", "ja"))
ENGLISH_SETS = ("ewt", "wnut17", "sgd", "synth")
_FORMS = {"address", "phone", "email", "card", "id"}


class Measure(NamedTuple):
    """One line of the report: a rate for each group of labels. An empty group counts wholly right cases."""

    title: str
    cases: list[Case]
    label_groups: list[tuple[str, ...]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, nargs="?", help="the folder of public sets; without it, facts only"
    )
    parser.add_argument("--facts", type=Path, nargs="+", default=HELD_OUT_FACTS)
    parser.add_argument("--alone", action="store_true", help="without Presidio")
    parser.add_argument("--faults", action="store_true", help="print each of Shoplore's mistakes")
    arguments = parser.parse_args()

    names = ["shoplore"] if arguments.alone else list(REDACTORS)
    redactors = [REDACTORS[name]() for name in names]
    facts = [fact for path in arguments.facts for fact in read_records(path)]
    _print_line("", names)
    for title, cases, groups in (*_fact_measures(facts), *_public_measures(arguments.data)):
        scored = [_score(redact, cases, arguments.faults and redact is redactors[0]) for redact in redactors]
        _print_line(title, [" / ".join(str(rate(each, *labels)) for labels in groups) for each in scored])
    costs = _milliseconds_per_fact(redactors, facts)
    _print_line("CPU per fact, ms (ratio)", [f"{cost:.1f} ({cost / costs[-1]:.2f})" for cost in costs])
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        sizes = [pool.apply(resident_megabytes, (name, facts)) for name in names]
    _print_line("Process memory, MB", [f"{size:.0f}" for size in sizes])


def _fact_measures(facts: list[Case]) -> Iterator[Measure]:
    groups: list[tuple[str, ...]] = [("must_go",), ("must_stay",), ()]
    by_language: dict[str, list[Case]] = {}
    for fact in facts:
        by_language.setdefault(fact.get("language", "en"), []).append(fact)
    for language, cases in by_language.items():
        yield Measure(f"Facts, {language}: caught / terms kept / rows right", cases, groups)
    for languages in LANGUAGE_GROUPS:
        if cases := [fact for fact in facts if fact.get("language") in languages]:
            yield Measure(f"Facts, {' '.join(languages)}", cases, groups)


def _public_measures(data: Path | None) -> Iterator[Measure]:
    if data is None:
        return
    names_and_words: list[tuple[str, ...]] = [("person",), ("word",)]
    paths = [path for name in ENGLISH_SETS for path in sorted(data.rglob(f"{name}.jsonl"))]
    english = [case for path in paths for case in read_records(path) if is_held_out(case)]
    yield Measure("Public English: names / other words kept", english, names_and_words)
    with_numbers = [case for case in english if any(span["label"] in _FORMS for span in case["spans"])]
    forms: list[tuple[str, ...]] = [("address",), ("phone",), ("email", "card", "id")]
    yield Measure("Addresses / phones / emails, cards and ids", with_numbers, forms)
    yield Measure(
        "Public German: names / other words kept", read_records(data / "german.jsonl"), names_and_words
    )
    portuguese = [case for case in read_records(data / "portuguese.jsonl") if is_held_out(case)]
    yield Measure("Public Portuguese: names / other words kept", portuguese, names_and_words)
    people = read_records(data / "names_nonwestern.jsonl")
    for title, recase in (("as written", str), ("lower case", str.lower), ("upper case", str.upper)):
        same_length = [case for case in people if len(recase(case["text"])) == len(case["text"])]
        recased = [{**case, "text": recase(case["text"])} for case in same_length]
        yield Measure(f"Non-Western names, {title}", recased, [("person",)])


def _score(redact: Redact, cases: list[Case], print_faults: bool) -> list[list[Result]]:
    scored = []
    for case in cases:
        output = redact(case["text"], case.get("business", ""))
        scored.append(results := list(score(case, output)))
        faults = [f"{result.label}: {result.value}" for result in results if not result.right]
        if print_faults and faults:
            print(f"  {faults} {output!r}")
    return scored


def _milliseconds_per_fact(redactors: list[Redact], facts: list[Case]) -> list[float]:
    """CPU time. The redactors take turns, so that a change in the machine's load falls on both."""
    spent = [0.0] * len(redactors)
    rounds, facts_per_turn = 2, 25
    for start in list(range(0, len(facts), facts_per_turn)) * rounds:
        for index, redact in enumerate(redactors):
            before = time.process_time()
            for case in facts[start : start + facts_per_turn]:
                redact(case["text"], case["business"])
            spent[index] += time.process_time() - before
    return [1000 * seconds / rounds / len(facts) for seconds in spent]


def _print_line(title: str, cells: list[str]) -> None:
    print(f"{title:46}", *(f"{cell:46}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
