"""Counts the priced facts that lose something: python -m benchmarks.redaction.documents FILE... [--faults]"""

import argparse
import asyncio
import time
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from shoplore_fact_memory.runtime.redaction_queue import RedactionContext, RedactionQueue
from shoplore_fact_memory.text import readers
from shoplore_fact_memory.text.contacts import Linker
from shoplore_fact_memory.text.redaction import Profile, Redactor
from shoplore_fact_memory.text.redaction.signs import find_price


async def _no_products(_names: Collection[str]) -> set[str]:
    return set()


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--faults", action="store_true", help="print what each row loses, priced or not")
    arguments = parser.parse_args()

    queue = RedactionQueue(Redactor())
    context = RedactionContext(uuid4(), Profile(""), Linker([]), "", _no_products)
    all_priced = all_damaged = 0
    for path in arguments.files:
        rows = readers.read(path.read_bytes(), today=datetime.now(UTC).date()).rows
        before = time.process_time()
        pairs = list(zip(rows, (await queue.document(rows, context)).rows, strict=True))
        seconds = time.process_time() - before
        priced = [bool(redacted.spans) for row, redacted in pairs if find_price(row.text)]
        all_priced, all_damaged = all_priced + len(priced), all_damaged + sum(priced)
        print(
            f"{path.name:40} {sum(priced)} of {len(priced)} priced facts; {len(rows)} rows in {seconds:.1f} s"
        )
        for row, redacted in pairs if arguments.faults else ():
            if lost := [row.text[start:end] for start, end, _ in redacted.spans]:
                print(f"  {lost} {redacted.text[:120]!r}")
    print(f"{all_damaged} of {all_priced} priced facts have a placeholder")


if __name__ == "__main__":
    asyncio.run(main())
