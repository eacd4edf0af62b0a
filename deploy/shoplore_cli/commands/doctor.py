"""`shoplore doctor`: checks an installation, and says in plain words what is wrong and what to do."""

import asyncio
import json
import shutil
import socket
import ssl
import urllib.request
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.client import HTTPException
from ipaddress import ip_address
from typing import Any, Literal
from urllib.error import HTTPError
from urllib.parse import urlsplit

import aiosmtplib
from rich import filesize
from rich.console import Console
from rich.text import Text

from shoplore_cli import https
from shoplore_cli.commands import status
from shoplore_cli.errors import CommandError
from shoplore_cli.home import Home
from shoplore_cli.operator_api import OperatorClient, gateway_settings
from shoplore_gateway.domain.mail import SmtpServer
from shoplore_gateway.runtime import smtp

MIN_FREE_BYTES = 1_000_000_000
MAX_BACKUP_AGE = timedelta(days=2)
_TIMEOUT = 10
_COLOURS = {"ok": "green", "note": "yellow", "problem": "bold red"}


@dataclass(frozen=True)
class Finding:
    """A `note` is about something that is off by choice. Only a `problem` fails the command."""

    level: Literal["ok", "note", "problem"]
    subject: str
    message: str


def run(home: Home) -> bool:
    """Print each finding as it is made, and give whether there was no problem."""
    console, healthy = Console(soft_wrap=True), True
    for finding in examine(home):
        level = (f"{finding.level:<8}", _COLOURS[finding.level])
        console.print(Text.assemble(level, (f"{finding.subject}: ", "bold"), finding.message))
        healthy &= finding.level != "problem"
    return healthy


def examine(home: Home) -> Iterator[Finding]:
    try:
        settings = gateway_settings(home)
    except CommandError as error:
        yield Finding("problem", "Services", str(error))
    else:
        yield check_services(home, settings)
        yield from check_public_address(home, settings)
        yield check_mail(settings)
        yield from check_refused_mail(settings)
    # A container has no home. Its disks and backups belong to the database's server.
    if home.identity():
        yield check_disk(home)
        yield check_backup(home)


def check_services(home: Home, settings: Mapping[str, str]) -> Finding:
    if home.is_running():
        down = [name for name, state in status.gather(home).items() if not state["ready"]]
    else:
        down = [] if OperatorClient.from_settings(settings).is_healthy() else ["a service (see /ops/health)"]
    if down:
        return Finding("problem", "Services", f"Not ready: {', '.join(down)}. The logs say why.")
    return Finding("ok", "Services", "All are ready.")


def check_public_address(home: Home, settings: Mapping[str, str]) -> Iterator[Finding]:
    subject = "Public address"
    url = settings.get("SHOPLORE_PUBLIC_URL", OperatorClient.from_settings(settings).url).rstrip("/")
    parts, site = urlsplit(url), _PublicSite(home, url)
    try:
        answers = site.get_json("/healthz").get("service") == "gateway"
    except (OSError, HTTPException) as error:
        yield Finding("problem", subject, f"{url} cannot be reached from this machine. {_explain(error)}")
        return
    if not answers:
        yield Finding(
            "problem", subject, f"{url} answers, but not as Shoplore: check where its proxy points."
        )
        return

    if _is_loopback(parts.hostname or ""):
        advice = "phones and hosted assistants cannot reach it. Use `up --domain`, or a tunnel."
        yield Finding("note", subject, f"{url} is on this machine only, so {advice}")
    elif parts.scheme != "https":
        advice = (
            "passwords travel in the clear and hosted assistants refuse it. Use `up --domain`, or a tunnel."
        )
        yield Finding("problem", subject, f"{url} is not HTTPS, so {advice}")
    else:
        yield Finding("ok", subject, f"{url} answers, with a valid certificate.")
    if parts.scheme == "https" and not settings.get("SHOPLORE_TRUSTED_PROXIES"):
        advice = "so all visitors share one sign-in limit. Set it to the proxy's address."
        yield Finding("problem", "Proxy", f"SHOPLORE_TRUSTED_PROXIES is not set, {advice}")
    yield _check_discovery(site)


def _check_discovery(site: "_PublicSite") -> Finding:
    """Follow the steps by which an assistant finds where to sign in."""
    subject = "OAuth discovery"
    expected = {
        "/.well-known/oauth-protected-resource/mcp": ("resource", f"{site.url}/mcp"),
        "/.well-known/oauth-authorization-server": ("issuer", site.url),
    }
    try:
        if "resource_metadata" not in site.sign_in_challenge():
            advice = (
                "Have the proxy pass on /mcp and its WWW-Authenticate header, with no sign-in of its own."
            )
            return Finding("problem", subject, f"/mcp does not tell an assistant where to sign in. {advice}")
        for path, (key, value) in expected.items():
            if site.get_json(path).get(key) != value:
                advice = "Have the proxy pass on /.well-known/, and check SHOPLORE_PUBLIC_URL."
                return Finding("problem", subject, f"{path} does not name {value}. {advice}")
    except (OSError, HTTPException) as error:
        return Finding("problem", subject, _explain(error))
    return Finding("ok", subject, f"An assistant given {site.url}/mcp finds where to sign in.")


def check_mail(settings: Mapping[str, str]) -> Finding:
    """Connect and sign in to the mail server, without sending anything."""
    if not (url := settings.get("SHOPLORE_SMTP_URL")):
        advice = "Set SHOPLORE_SMTP_URL and SHOPLORE_MAIL_FROM for invites, password resets and digests."
        return Finding("note", "Mail", f"It is off. {advice}")
    try:
        server = SmtpServer.parse(url)
    except ValueError as error:
        return Finding("problem", "Mail", f"SHOPLORE_SMTP_URL is wrong: {error}.")
    host = server.host
    try:
        asyncio.run(_sign_in_to_mail_server(server))
    except aiosmtplib.SMTPAuthenticationError:
        return Finding("problem", "Mail", f"{host} refuses the user or password in SHOPLORE_SMTP_URL.")
    except (aiosmtplib.SMTPException, OSError) as error:
        return Finding("problem", "Mail", f"{host} cannot be used ({error}): check SHOPLORE_SMTP_URL.")
    return Finding("ok", "Mail", f"{host} accepts Shoplore's connection.")


def check_refused_mail(settings: Mapping[str, str]) -> Iterator[Finding]:
    """A server may accept the connection, and still refuse to relay."""
    try:
        refusals = OperatorClient.from_settings(settings).mail_refusals()
    except CommandError:
        return  # `check_services` has said that the gateway or its database is down.
    for reply, count in refusals.items():
        advice = "Check SHOPLORE_SMTP_URL and SHOPLORE_MAIL_FROM. A restart sends what waits."
        yield Finding("problem", "Refused mail", f"{count} waiting, after the reply “{reply}”. {advice}")


async def _sign_in_to_mail_server(server: SmtpServer) -> None:
    async with smtp.client(server) as client:
        await client.noop()


def check_disk(home: Home) -> Finding:
    free = shutil.disk_usage(home.path).free
    space = f"{filesize.decimal(free)} free in {home.path}."
    if free < MIN_FREE_BYTES:
        return Finding("problem", "Disk", f"Only {space} Make room: nothing can be saved once it is full.")
    return Finding("ok", "Disk", space)


def check_backup(home: Home) -> Finding:
    advice = "Start Shoplore with `up --backup-dir DIR` for one each day, or run `shoplore backup FILE`."
    if (taken := home.last_backup()) is None:
        return Finding("note", "Backup", f"None has been taken. {advice}")
    age = datetime.now(UTC) - taken
    if age > MAX_BACKUP_AGE:
        hint = "If daily backups are on, `shoplore logs up` says why they fail."
        return Finding("problem", "Backup", f"The last one is {age.days} days old. {advice} {hint}")
    return Finding("ok", "Backup", f"The last one was taken at {taken.astimezone():%Y-%m-%d %H:%M}.")


class _PublicSite:
    """Calls the public address as a stranger would. No credential is ever sent there."""

    def __init__(self, home: Home, url: str) -> None:
        self.url = url
        context = ssl.create_default_context()
        if _is_loopback(urlsplit(url).hostname or "") and https.local_root_certificate(home).exists():
            context.load_verify_locations(https.local_root_certificate(home))
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
        self._opener = urllib.request.build_opener(*handlers)

    def get_json(self, path: str) -> dict[str, Any]:
        """The reply's object, or an empty one for an error or anything else."""
        try:
            with self._opener.open(self.url + path, timeout=_TIMEOUT) as reply:
                return dict(json.loads(reply.read(100_000)))
        except ssl.SSLError:
            raise
        except (HTTPError, ValueError, TypeError):
            return {}

    def sign_in_challenge(self) -> str:
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        request = urllib.request.Request(f"{self.url}/mcp", b"{}", headers)
        try:
            self._opener.open(request, timeout=_TIMEOUT).close()
        except HTTPError as refusal:
            return refusal.headers.get("WWW-Authenticate", "")
        return ""


def _explain(error: Exception) -> str:
    match getattr(error, "reason", error):
        case socket.gaierror():
            return "Its name is not in the DNS: add a record that points to this machine."
        case ssl.SSLCertVerificationError(verify_message=reason):
            return f"Its certificate is not valid ({reason})."
        case ssl.SSLError():
            return "It has no certificate yet. With --domain, `shoplore logs caddy` says why."
        case _:
            return "Check that its DNS record points here, and that the firewall and router let its port in."


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")
