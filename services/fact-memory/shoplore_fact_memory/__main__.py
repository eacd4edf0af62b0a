from collections.abc import Sequence

from shoplore_common import app, restoring
from shoplore_fact_memory.actions import after_restore
from shoplore_fact_memory.app import NAME, FactMemorySettings, running


def main(arguments: Sequence[str] | None = ()) -> None:
    options = restoring.argument_parser(NAME).parse_args(arguments)
    if options.job:
        restoring.run(NAME, FactMemorySettings, after_restore.run, options.replaced)
    app.run(NAME, FactMemorySettings, lambda settings: app.serve(running(settings), settings))


if __name__ == "__main__":
    main(None)
