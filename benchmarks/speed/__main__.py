import sys
import time
import traceback
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from benchmarks.speed import meter, seeding
from benchmarks.speed.result import TABLE_HEAD, Result, table_row
from benchmarks.speed.revision import LAST_RELEASE, Revision
from benchmarks.speed.trials import cpu, editions, fairness, growth, memory, workbook
from tests.harness.stack import Stack

NAMES = ("mem0", "search", "floor", "import", "fairness", "footprint", "growth", "editions")
_COMPARED = {"search", "floor", "import"}


def main() -> None:
    parser = ArgumentParser("benchmarks.speed")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--runs", type=int, default=3, help="the table gives their median and range")
    parser.add_argument("--mem0-python", help="a Python that has mem0ai and sentence-transformers")
    parser.add_argument("--against", default=LAST_RELEASE, help="the git revision to compare with")
    options = parser.parse_args()
    if "mem0" in options.only and not options.mem0_python:
        parser.error("the mem0 trial needs --mem0-python")

    with ExitStack() as resources:
        earlier = Revision(options.against)
        if _COMPARED.intersection(options.only):
            try:
                resources.enter_context(earlier.checked_out())
            except LookupError as error:
                parser.error(str(error))
        trials: dict[str, Callable[[Stack], Iterator[Result]]] = {
            "mem0": partial(cpu.against_mem0, python=options.mem0_python),
            "search": partial(cpu.searches, earlier=earlier),
            "floor": partial(cpu.against_floor, earlier=earlier),
            "import": partial(workbook.until_approvable, earlier=earlier),
            "fairness": fairness.beside_a_busy_business,
            "footprint": memory.footprint,
            "growth": growth.with_facts,
            "editions": editions.approval_and_undo,
        }

        # Standard output is the table alone. Each run's own figures go to standard error as they come.
        print(f"On {meter.machine()}.\n\n{TABLE_HEAD}", flush=True)
        failed = [name for name in options.only if not _run(name, trials[name], options.runs)]
    sys.exit(f"These trials failed: {', '.join(failed)}." if failed else None)


def _run(name: str, trial: Callable[[Stack], Iterator[Result]], times: int) -> bool:
    """Prints the trial's rows. If it fails, it says why and gives False, and the next trial still runs."""
    runs = defaultdict[str, list[Result]](list)
    try:
        for run in range(1, times + 1):
            started = time.monotonic()
            with Stack(seeding.SETTINGS) as stack:
                for result in trial(stack):
                    runs[result.what].append(result)
                    print(f"  {result.what}: {result.value:.3g} ({result.detail})", file=sys.stderr)
            print(f"  Run {run} of {name} took {time.monotonic() - started:.0f} s.", file=sys.stderr)
    except Exception:
        traceback.print_exc()
        return False
    print("\n".join(map(table_row, runs.values())), flush=True)
    return True


main()
