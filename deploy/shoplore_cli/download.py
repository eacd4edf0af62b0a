"""Install one conda-forge package: `python -m shoplore_cli.download SPEC PREFIX`.

This is a process of its own so that the solver's threads and memory do not stay with `up`.
A failure's cause is the last line of standard output; progress goes to standard error.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from rattler import Client, Gateway, VirtualPackage, install, solve

from shoplore_cli.services import setting


async def download(spec: str, prefix: Path) -> None:
    client = Client.default_client(timeout=120)
    with tempfile.TemporaryDirectory(dir=prefix.parent, prefix=".download-") as scratch:
        records = await solve(
            [setting("CONDA_CHANNEL") or "conda-forge"],
            [spec],
            gateway=Gateway(cache_dir=Path(scratch, "index"), client=client, show_progress=True),
            virtual_packages=VirtualPackage.detect(),
        )
        megabytes = sum(record.size or 0 for record in records) / 1e6
        print(f"  {len(records)} packages, {megabytes:.0f} MB", file=sys.stderr)
        await install(records, prefix, cache_dir=Path(scratch, "packages"), client=client)


def main() -> None:
    # Under root, another user runs these programs.
    os.umask(0o022)
    status = 0
    try:
        asyncio.run(download(sys.argv[1], Path(sys.argv[2])))
    except KeyboardInterrupt:
        status = 130
    except Exception as error:  # rattler's errors have no common base
        print(str(error).strip().partition("\n")[0] or type(error).__name__, flush=True)
        status = 1
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(status)


if __name__ == "__main__":
    main()
