from collections.abc import Sequence
from functools import partial

from shoplore_common import app, restoring
from shoplore_gateway.actions import after_restore
from shoplore_gateway.app import NAME, running
from shoplore_gateway.settings import GatewaySettings


def main(arguments: Sequence[str] | None = ()) -> None:
    parser = restoring.argument_parser(NAME)
    parser.add_argument("--keep-credentials", action="store_true")
    options = parser.parse_args(arguments)
    if options.job:
        job = partial(after_restore.run, keep_credentials=options.keep_credentials)
        restoring.run(NAME, GatewaySettings, job, options.replaced)
    app.run(NAME, GatewaySettings, lambda settings: app.serve(running(settings), settings))


if __name__ == "__main__":
    main(None)
