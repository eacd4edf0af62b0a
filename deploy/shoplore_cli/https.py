"""Runs Caddy in front of the gateway, for `up --domain`. Caddy gets and renews the certificate."""

import errno
import re
import socket
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import idna

from shoplore_cli import binaries
from shoplore_cli.children import Child, LogFile
from shoplore_cli.errors import CommandError
from shoplore_cli.home import Home
from shoplore_cli.ports import LOOPBACK
from shoplore_cli.probes import is_listening
from shoplore_cli.services import base_environment, setting

_HTTP_PORT, _HTTPS_PORT = 80, 443
_LABEL = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
_DOMAIN = re.compile(rf"(?P<name>localhost|(?:{_LABEL}\.)+(?=[a-z]){_LABEL})(?::(?P<port>[1-9]\d{{0,4}}))?")

# The log drops each record's request, because a one-time link is a request's address.
_CADDYFILE = """\
{{
	admin off
	persist_config off
	skip_install_trust
	grace_period 20s
	{options}
	servers {{
		protocols h1 h2
	}}
	log {{
		format filter {{
			wrap json {{
				time_key time
				time_format rfc3339_nano
				message_key event
			}}
			fields {{
				request delete
			}}
		}}
	}}
}}

{url} {{
	header Strict-Transport-Security max-age={hsts_seconds}
	reverse_proxy {gateway_url}
}}
"""


@dataclass(frozen=True)
class Site:
    """The public name and port. A `localhost` site stays on loopback, with Caddy's own certificates."""

    name: str
    port: int

    @classmethod
    def parse(cls, domain: str) -> Self:
        bare = domain.strip().lower().removeprefix("https://").removesuffix("/")
        name, colon, typed_port = bare.partition(":")
        try:
            found = _DOMAIN.fullmatch(idna.encode(name, uts46=True).decode() + colon + typed_port)
        except UnicodeError:
            found = None
        if found is None or (port := int(found["port"] or _HTTPS_PORT)) > 65535:
            raise CommandError("Give --domain as a name, such as shop.example.com, with no path.")
        return cls(found["name"], port)

    @property
    def url(self) -> str:
        return f"https://{self.name}" + ("" if self.port == _HTTPS_PORT else f":{self.port}")

    @property
    def is_local(self) -> bool:
        return f".{self.name}".endswith(".localhost")

    @property
    def redirects_http(self) -> bool:
        return self.port == _HTTPS_PORT and not self.is_local


def caddy(home: Home, site: Site, gateway_url: str) -> Child:
    """Check that the site can be served, and give its Caddy, not yet started."""
    if (setting("PUBLIC_URL") or site.url).rstrip("/") != site.url:
        raise CommandError(f"SHOPLORE_PUBLIC_URL is not {site.url}: unset it, since --domain sets it.")
    if site.port == urlsplit(gateway_url).port:
        raise CommandError("--port is the gateway's own, behind HTTPS: it must differ from the domain's.")
    for port in [site.port, _HTTP_PORT] if site.redirects_http else [site.port]:
        _require_free(LOOPBACK if site.is_local else "", port)
    folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(home.path))
    return Child(
        "caddy",
        [binaries.caddy(), "run", "--config", "-", "--adapter", "caddyfile"],
        base_environment() | folders,
        LogFile(home.logs / "caddy.log"),
        is_ready=partial(is_listening, site.url),
        standard_input=caddyfile(site, gateway_url).encode(),
    )


def caddyfile(site: Site, gateway_url: str) -> str:
    options = [] if site.redirects_http else ["auto_https disable_redirects"]
    if site.is_local:
        options.append(f"default_bind {LOOPBACK}")
    # HSTS covers every port of a name, so on localhost it would lock a browser out of other local servers.
    hsts_seconds = 0 if site.is_local else 31_536_000
    return _CADDYFILE.format(
        options="\n\t".join(options), url=site.url, gateway_url=gateway_url, hsts_seconds=hsts_seconds
    )


def gateway_settings(site: Site, gateway_url: str) -> dict[str, str]:
    """The settings that give the gateway its public address, and make it trust Caddy's forwarded headers."""
    # Caddy is on this machine, so it connects from loopback or from the address that it connects to.
    addresses = socket.getaddrinfo(urlsplit(gateway_url).hostname, None, type=socket.SOCK_STREAM)
    proxies = [setting("TRUSTED_PROXIES"), LOOPBACK, *(str(address[4][0]) for address in addresses)]
    trusted = ",".join(dict.fromkeys(filter(None, proxies)))
    return {"SHOPLORE_PUBLIC_URL": site.url, "SHOPLORE_TRUSTED_PROXIES": trusted}


def local_root_certificate(home: Home) -> Path:
    """The file that a client must trust to reach a `localhost` site."""
    return home.caddy / "pki" / "authorities" / "local" / "root.crt"


def _require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        if error.errno == errno.EACCES:
            raise CommandError(
                f"HTTPS needs port {port}, on which this user may not listen: "
                "install Shoplore with `shoplore service --install --domain …`, which allows it."
            ) from None
        raise CommandError(
            f"HTTPS needs port {port}, which is in use: stop what uses it, "
            "or leave out --domain and have that web server forward to Shoplore."
        ) from None
