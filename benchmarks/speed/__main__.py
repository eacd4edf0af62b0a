from argparse import ArgumentParser
from collections import defaultdict
from functools import partial

from benchmarks.speed.result import Result, table_row
from benchmarks.speed.trials import cpu, editions, fairness, growth, memory
from tests.harness.stack import Stack

NAMES = ("footprint", "floor", "mem0", "growth", "import", "editions", "fairness")


def main() -> None:
    parser = ArgumentParser("benchmarks.speed")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--runs", type=int, default=3, help="the table gives their median and range")
    parser.add_argument("--mem0-python", help="a Python that has mem0ai and sentence-transformers")
    options = parser.parse_args()
    if "mem0" in options.only and not options.mem0_python:
        parser.error("the mem0 trial needs --mem0-python")
    trials = {
        "footprint": memory.footprint,
        "floor": cpu.against_floor,
        "mem0": partial(cpu.against_mem0, python=options.mem0_python),
        "growth": growth.with_facts,
        "import": growth.with_rows,
        "editions": editions.approval_and_undo,
        "fairness": fairness.beside_a_busy_business,
    }

    print("| | Median | Range | At most | From |\n|---|---|---|---|---|")
    for name in (name for name in NAMES if name in options.only):
        runs = defaultdict[str, list[Result]](list)
        for _ in range(options.runs):
            # The rate limit is raised, not turned off, so that its cost is counted.
            with Stack({"RATE_LIMIT": 600_000}) as stack:
                for result in trials[name](stack):
                    runs[result.what].append(result)
        print("\n".join(map(table_row, runs.values())), flush=True)


main()
