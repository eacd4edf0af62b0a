"""Add facts one by one as the service does, and count the conflicts: python -m benchmarks.conflicts"""

import argparse
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from time import process_time

from shoplore_fact_memory.text.redaction import Profile, Redactor

from .businesses import COMPATIBLE, PLAIN, REWORDED, load
from .outcomes import FALSE_CONFLICT, SHOWN, outcomes

_HERE = Path(__file__).parent
HELD_OUT = [*sorted((_HERE / "held_out").iterdir()), _HERE.parent / "search/paraphrase_held_out.json"]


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
