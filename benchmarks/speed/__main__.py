from argparse import ArgumentParser
from functools import partial

from benchmarks.speed import trials
from tests.harness.stack import Stack

NAMES = ("footprint", "floor", "mem0", "growth", "import")


def main() -> None:
    parser = ArgumentParser("benchmarks.speed")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--mem0-python", help="a Python that has mem0ai and sentence-transformers")
    options = parser.parse_args()
    if "mem0" in options.only and not options.mem0_python:
        parser.error("the mem0 trial needs --mem0-python")
    mem0 = partial(trials.against_mem0, python=options.mem0_python)
    every = (trials.footprint, trials.against_floor, mem0, trials.growth, trials.importing)

    print("| | Measured | Target | From |\n|---|---|---|---|")
    # The limit is raised, not turned off, so that its cost is counted.
    with Stack({"RATE_LIMIT": 600_000}) as stack:
        for name, trial in zip(NAMES, every, strict=True):
            for result in trial(stack) if name in options.only else ():
                missed = " (missed)" if result.value > result.most else ""
                row = (result.what, f"{result.value:.3g}{missed}", f"at most {result.most:g}", result.detail)
                print(f"| {' | '.join(row)} |", flush=True)


main()
