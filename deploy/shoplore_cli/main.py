"""Declares the `shoplore` commands and their flags. Each imports its module late, to start quickly."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from shoplore_cli.errors import CommandError
from shoplore_cli.home import Home
from shoplore_cli.services import Service, service_environment
from shoplore_common.text import printable


class _ErrorReportingGroup(TyperGroup):
    """Reports an expected failure of any command as one sentence, without a traceback."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except CommandError as error:
            sys.exit("\n".join(map(printable, str(error).split("\n"))))
        except BrokenPipeError:
            raise
        except OSError as error:
            sys.exit(printable(f"Cannot use {error.filename or 'a file'} ({error.strerror})."))


app = typer.Typer(
    cls=_ErrorReportingGroup,
    help="Run and look after Shoplore, a memory of how a small business works.",
    no_args_is_help=True,
    add_completion=False,
    # The decorated traceback can print local variables, which here hold passwords.
    pretty_exceptions_enable=False,
)

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        envvar="SHOPLORE_HOME",
        metavar="DIR",
        help="The folder for data, secrets and logs.",
        show_default="your user's data folder",
        readable=False,
    ),
]
HostOption = Annotated[str, typer.Option(envvar="SHOPLORE_HOST", help="The address to listen on.")]
PortOption = Annotated[
    int, typer.Option(envvar="SHOPLORE_PORT", min=1, max=65535, help="The port to listen on.")
]
DomainOption = Annotated[
    str | None,
    typer.Option(envvar="SHOPLORE_DOMAIN", metavar="NAME", help="Serve HTTPS for this name, through Caddy."),
]
BackupDirOption = Annotated[
    Path | None,
    typer.Option(
        envvar="SHOPLORE_BACKUP_DIR", metavar="DIR", help="Back up here daily, keeping the last 14."
    ),
]


@app.command()
def up(
    host: HostOption = "127.0.0.1",
    port: PortOption = 8080,
    domain: DomainOption = None,
    backup_dir: BackupDirOption = None,
    home: HomeOption = None,
) -> None:
    """Start PostgreSQL, Valkey and the four services, and keep them running until Ctrl-C."""
    from shoplore_cli.commands.up import run

    run(Home(home), host, port, domain=domain, backup_dir=backup_dir)


@app.command()
def service(
    install: Annotated[bool, typer.Option("--install", help="Install and start it, using sudo.")] = False,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8080,
    domain: DomainOption = None,
    backup_dir: BackupDirOption = None,
    home: HomeOption = None,
) -> None:
    """Print a systemd unit that runs `shoplore up` from boot, as you and with these options."""
    from shoplore_cli.commands import service

    if home is None and os.environ.get("SUDO_USER") and os.geteuid() == 0:
        raise CommandError(
            "Under sudo this would use root's home, not yours: leave sudo out, or give --home."
        )
    text = service.unit(Home(home), host, port, domain=domain, backup_dir=backup_dir)
    if reminder := service.settings_left_out():
        print(reminder, file=sys.stderr)
    print(service.install(Home(home), text) if install else text.rstrip())


@app.command()
def doctor(home: HomeOption = None) -> None:
    """Check the services, the public address, OAuth discovery, mail, disk space and the last backup."""
    from shoplore_cli.commands.doctor import run

    if not run(Home(home)):
        raise typer.Exit(1)


@app.command()
def serve(service: Service) -> None:
    """Run one service in the foreground, set up by SHOPLORE_* variables."""
    os.execve(service.command[0], service.command, service_environment(os.environ))


@app.command()
def status(
    home: HomeOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with passwords and tokens.")] = False,
) -> None:
    """Show whether each service and server is ready."""
    from shoplore_cli.commands.status import gather, show

    states = gather(Home(home))
    if as_json:
        print(json.dumps(states, indent=2))
        return
    show(states)
    if not all(state["ready"] for state in states.values()):
        raise typer.Exit(1)


@app.command()
def invite(home: HomeOption = None) -> None:
    """Print a one-time link with which someone can make an account."""
    from shoplore_cli.operator_api import OperatorClient

    print(OperatorClient.find(Home(home)).invite())


@app.command()
def reset_link(email: str, home: HomeOption = None) -> None:
    """Print a one-time link with which someone can choose a new password."""
    from shoplore_cli.operator_api import OperatorClient

    print(OperatorClient.find(Home(home)).reset_link(email))


@app.command()
def remove_second_factor(email: str, home: HomeOption = None) -> None:
    """Remove the second factor of someone who has lost it, and end their sign-ins."""
    from shoplore_cli.operator_api import OperatorClient

    OperatorClient.find(Home(home)).remove_second_factor(email)
    print("The second factor is removed and every sign-in has ended. The password alone signs in again.")


@app.command()
def mcp(url: Annotated[str, typer.Option(help="Shoplore's address.")] = "http://127.0.0.1:8080/mcp") -> None:
    """Serve MCP on stdin and stdout, with the key or agent token in SHOPLORE_TOKEN."""
    from shoplore_cli.commands.mcp import run

    run(url, os.environ.get("SHOPLORE_TOKEN", ""))


@app.command("import")
def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False)],
    document: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The document that the file updates.", show_default="the file's name"
        ),
    ] = None,
    url: Annotated[
        str, typer.Option(envvar="SHOPLORE_URL", help="Shoplore's address.")
    ] = "http://127.0.0.1:8080",
    key: Annotated[
        str,
        typer.Option(envvar="SHOPLORE_TOKEN", help="A full API key that may use facts.", show_default=False),
    ] = "",
) -> None:
    """Send files, such as a price list, to become facts once the owner approves."""
    from shoplore_cli.commands.import_files import run

    if not run(files, document, url, key):
        raise typer.Exit(1)


@app.command()
def demo(home: HomeOption = None) -> None:
    """Load an invented business to look around in, and print how to sign in."""
    from shoplore_cli.commands.demo import load
    from shoplore_cli.operator_api import OperatorClient

    print(load(OperatorClient.find(Home(home))))


@app.command()
def logs(
    source: Annotated[str | None, typer.Argument(help="A service, postgres, redis, caddy or up.")] = None,
    level: Annotated[str, typer.Option(help="The lowest level to show, such as warning.")] = "debug",
    request_id: Annotated[str | None, typer.Option(help="Show one request, across the services.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many of the newest lines.")] = 100,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing new lines.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
    home: HomeOption = None,
) -> None:
    """Read the logs, merged by time."""
    from shoplore_cli.commands.logs import Filter, show

    show(Home(home), source, Filter(level.lower(), request_id), limit=limit, follow=follow, as_json=as_json)


@app.command()
def backup(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Write over FILE if it exists.")] = False,
    home: HomeOption = None,
) -> None:
    """Save all four databases, as of one instant, in one private file. Shoplore may be running."""
    from shoplore_cli.commands.backup import save

    print(save(Home(home), file, overwrite=replace))


@app.command()
def restore(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Lose the data that the home holds.")] = False,
    keep_credentials: Annotated[
        bool, typer.Option("--keep-credentials", help="Let the backup's sign-ins, keys and tokens work.")
    ] = False,
    exact: Annotated[
        bool,
        typer.Option("--exact", help="With --replace, bring back even what was erased or deleted since."),
    ] = False,
    sealing_key: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The sealing.key of the home that made the backup."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Put a backup into a home. Shoplore must be stopped."""
    from shoplore_cli.commands import backup

    print(
        backup.restore(Home(home), file, backup.RestoreOptions(replace, exact, keep_credentials, sealing_key))
    )
