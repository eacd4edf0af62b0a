import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from shoplore_common import app
from shoplore_fact_memory.app import NAME, FactMemorySettings, after_restore, running


def main(arguments: Sequence[str] | None = ()) -> None:
    parser = ArgumentParser(NAME)
    parser.add_argument("job", nargs="?", choices=["after-restore"], help="do this instead of serving")
    if parser.parse_args(arguments).job:
        app.run(NAME, FactMemorySettings, after_restore)
    # While a thread redacts or loads an index, each wake-up of the event loop waits this long for the GIL.
    sys.setswitchinterval(0.0005)
    app.run(NAME, FactMemorySettings, lambda settings: app.serve(running(settings), settings))


if __name__ == "__main__":
    main(None)
