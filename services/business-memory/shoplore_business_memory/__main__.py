from collections.abc import Sequence

from shoplore_business_memory.actions import after_restore
from shoplore_business_memory.app import NAME, running
from shoplore_common import app, restoring
from shoplore_common.settings import BackEndSettings


def main(arguments: Sequence[str] | None = ()) -> None:
    options = restoring.argument_parser(NAME).parse_args(arguments)
    if options.job:
        restoring.run(NAME, BackEndSettings, after_restore.run, options.replaced)
    app.run(NAME, BackEndSettings, lambda settings: app.serve(running(settings), settings))


if __name__ == "__main__":
    main(None)
