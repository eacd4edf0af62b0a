"""Rates, CPU and memory of redaction beside Presidio: python -m benchmarks.redaction [DATA_FOLDER]"""

import argparse
import json
import multiprocessing
import time
from collections.abc import Iterator
from pathlib import Path

from training.redaction.rows import is_held_out, lines_of

from .redactors import REDACTORS, Redact, megabytes
from .scoring import Case, Mark, marks

ENGLISH_SETS = ("ewt", "wnut17", "sgd", "synth")
Measure = tuple[str, list[Case], list[set[str]]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, nargs="?", help="the folder of public sets; without it, facts only"
    )
    parser.add_argument("--facts", type=Path, default=Path(__file__).with_name("business_facts.jsonl"))
    parser.add_argument("--alone", action="store_true", help="without Presidio")
    parser.add_argument("--faults", action="store_true", help="print each of Shoplore's mistakes")
    arguments = parser.parse_args()

    names = ["shoplore"] if arguments.alone else list(REDACTORS)
    redactors = [REDACTORS[name]() for name in names]
    facts = _cases(arguments.facts)
    _line("", names)
    for title, cases, groups in _measures(facts, arguments.data):
        judged = [
            _judged(redact, cases, show=arguments.faults and redact is redactors[0]) for redact in redactors
        ]
        _line(title, [" / ".join(_rate(each, labels) for labels in groups) for each in judged])
    costs = _milliseconds(redactors, facts)
    _line("CPU per fact, ms (ratio)", [f"{cost:.1f} ({cost / costs[-1]:.2f})" for cost in costs])
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        _line("Process memory, MB", [f"{pool.apply(megabytes, (name, facts)):.0f}" for name in names])


def _cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in lines_of(path)]


def _measures(facts: list[Case], data: Path | None) -> Iterator[Measure]:
    yield "Business facts: caught / terms kept", facts, [{"must_go"}, {"must_stay"}]
    if data is None:
        return
    english = [case for name in ENGLISH_SETS for case in _cases(data / f"{name}.jsonl") if is_held_out(case)]
    yield "Public English: names / other words kept", english, [{"person"}, {"word"}]
    yield (
        "Addresses / phones / emails, cards and ids",
        english,
        [{"address"}, {"phone"}, {"email", "card", "id"}],
    )
    people = _cases(data / "names_nonwestern.jsonl")
    for title, change in (("as written", str), ("lower case", str.lower), ("upper case", str.upper)):
        changed = [{**case, "text": change(case["text"])} for case in people]
        same_length = [
            new for new, old in zip(changed, people, strict=True) if len(new["text"]) == len(old["text"])
        ]
        yield f"Non-Western names, {title}", same_length, [{"person"}]
    german = [case for case in _cases(data / "german.jsonl") if is_held_out(case)]
    yield "German: names / other words kept", german, [{"person"}, {"word"}]


def _judged(redact: Redact, cases: list[Case], *, show: bool) -> list[Mark]:
    judged: list[Mark] = []
    for case in cases:
        output = redact(case["text"], case.get("business", ""))
        of_case = list(marks(case, output))
        judged += of_case
        if show and (wrong := [f"{mark.label}: {mark.value}" for mark in of_case if not mark.right]):
            print(f"  {wrong} {output!r}")
    return judged


def _rate(judged: list[Mark], labels: set[str]) -> str:
    results = [mark.right for mark in judged if mark.label in labels]
    return f"{100 * sum(results) / len(results):.1f} of {len(results)}"


def _milliseconds(redactors: list[Redact], facts: list[Case]) -> list[float]:
    """The redactors take turns, so that a change in the machine's load falls on both."""
    spent = [0.0] * len(redactors)
    rounds, turn = 3, 25
    for start in list(range(0, len(facts), turn)) * rounds:
        for index, redact in enumerate(redactors):
            before = time.process_time()
            for case in facts[start : start + turn]:
                redact(case["text"], case["business"])
            spent[index] += time.process_time() - before
    return [1000 * seconds / rounds / len(facts) for seconds in spent]


def _line(title: str, cells: list[str]) -> None:
    print(f"{title:44}", *(f"{cell:44}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
