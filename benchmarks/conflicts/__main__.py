"""Add facts one by one as the service does, and count the conflicts: python -m benchmarks.conflicts"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from time import process_time

from shoplore_fact_memory.text.conflicts import conflicting
from shoplore_fact_memory.text.redaction import Profile, Redactor
from shoplore_fact_memory.text.search import Index

from .businesses import COMPATIBLE, PLAIN, REWORDED, Business, load

_HERE = Path(__file__).parent
HELD_OUT = [*sorted((_HERE / "held_out").iterdir()), _HERE.parent / "search/paraphrase_held_out.json"]
FALSE_CONFLICT, SHOWN = "false conflict", "outdated fact shown"

# What was measured, whether it happened, and the two facts.
Outcome = tuple[str, bool, str, str]


def outcomes(business: Business, redact: Callable[[str], str] = str) -> Iterator[Outcome]:
    facts, index = list(map(redact, business.facts)), Index(business.language)

    def check(text: str) -> tuple[list[str], list[str]]:
        similar = {key: facts[key] for key in index.neighbours(text)}
        return list(similar.values()), [facts[key] for key in conflicting(text, similar, business.language)]

    for key, fact in enumerate(facts):
        if business.is_consistent:
            _, rivals = check(fact)
            yield FALSE_CONFLICT, bool(rivals), " | ".join(rivals), fact
        index.put(key, fact)
    for statement in business.statements:
        old, new = redact(statement.old), redact(statement.new)
        similar, rivals = check(new)
        yield statement.kind, old in rivals, old, new
        if statement.kind != COMPATIBLE:
            yield SHOWN, old in similar, old, new


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", default=HELD_OUT, help="see businesses.py")
    parser.add_argument("--errors", action="store_true", help="print each wrong result")
    parser.add_argument("--unredacted", action="store_true", help="skip redaction, which is most of the time")
    arguments = parser.parse_args()
    redact: Callable[[str], str] = str
    if not arguments.unredacted:
        redactor, profile = Redactor(), Profile("Corner Shop")
        redact = cache(lambda text: redactor.redact(text, profile).text)
    for path in arguments.files:
        tried, happened = Counter[str](), Counter[str]()
        started = process_time()
        for business in load(path):
            for measure, result, old, new in outcomes(business, redact):
                tried[measure] += 1
                happened[measure] += result
                if arguments.errors and result == (measure in (FALSE_CONFLICT, COMPATIBLE)):
                    print(f"  {measure}: {old} || {new}")
        print(f"{path.parent.name}/{path.name} ({process_time() - started:.1f} s of CPU)")
        for measure in filter(tried.get, (FALSE_CONFLICT, PLAIN, REWORDED, COMPATIBLE, SHOWN)):
            share = happened[measure] / tried[measure]
            print(f"  {measure}: {happened[measure]} of {tried[measure]} ({share:.1%})")


if __name__ == "__main__":
    main()
