from collections.abc import Sequence

from shoplore_activity_log import actions
from shoplore_activity_log.app import NAME, ActivityLogSettings, running
from shoplore_common import app, restoring


def main(arguments: Sequence[str] | None = ()) -> None:
    options = restoring.argument_parser(NAME).parse_args(arguments)
    if options.job:
        restoring.run(NAME, ActivityLogSettings, actions.after_restore, options.replaced)
    app.run(NAME, ActivityLogSettings, lambda settings: app.serve(running(settings), settings))


if __name__ == "__main__":
    main(None)
