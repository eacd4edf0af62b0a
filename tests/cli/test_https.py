"""`up --domain` with a real Caddy, on localhost with Caddy's own certificates."""

import re
import socket
import subprocess
from contextlib import closing

import psutil
import pytest
import requests

from shoplore_cli import binaries, https
from shoplore_cli.errors import CommandError
from shoplore_cli.home import Home
from shoplore_cli.ports import reserved_port
from tests.harness.callers import PASSWORD, Caller
from tests.harness.stack import Stack, environment, shoplore, wait_until


class Visitor(Caller):
    def __init__(self, stack):
        super().__init__(stack.public_url)
        self.certificate = str(https.local_root_certificate(Home(stack.home)))

    def send(self, *arguments, **options):
        return super().send(*arguments, verify=self.certificate, **options)

    def is_served(self):
        try:
            return self.send("GET", "/readyz").ok
        except (requests.ConnectionError, OSError):
            return False


@pytest.fixture(scope="module")
def secure(servers):
    with reserved_port() as port, closing(Stack({"SIGNUP": "invite"}, servers)) as stack:
        stack.public_url = f"https://localhost:{port}"
        stack.start("--domain", f"localhost:{port}")
        wait_until(Visitor(stack).is_served, "a certificate")
        yield stack


def test_people_and_assistants_get_the_https_address(secure):
    visitor = Visitor(secure)
    invite = re.search(rf"one-time link: {secure.public_url}/invite/(\S+)", secure.output())[1]
    account = {"email": "robin@example.com", "password": PASSWORD, "name": "Robin", "invite": invite}

    response = visitor.send("POST", "/api/auth/signup", account, headers={"Origin": secure.public_url})

    assert response.status_code == 201
    assert "Secure" in response.headers["Set-Cookie"]
    assert visitor.get("/.well-known/oauth-authorization-server")["issuer"] == secure.public_url
    assert secure.service_env("gateway")["SHOPLORE_TRUSTED_PROXIES"] == "127.0.0.1"


def test_caddy_listens_on_one_loopback_port_and_keeps_its_keys_private(secure):
    sockets = psutil.Process(secure.pid("caddy")).net_connections()
    listening = [f"https://{s.laddr.ip}:{s.laddr.port}" for s in sockets if not s.raddr]

    assert listening == [secure.public_url.replace("localhost", "127.0.0.1")]
    assert secure.status()["caddy"]["ready"]
    assert [path for path in (secure.home / "caddy").rglob("*") if path.stat().st_mode & 0o077] == []


def test_the_doctor_follows_the_address_and_its_discovery(secure):
    result = secure.run("doctor")

    assert result.returncode == 0, result.stdout
    assert f"An assistant given {secure.public_url}/mcp finds where to sign in." in result.stdout


def test_a_failed_request_leaves_no_link_in_the_log(secure):
    visitor = Visitor(secure)
    psutil.Process(secure.pid("gateway")).kill()

    wait_until(lambda: visitor.send("GET", "/invite/a-secret-link").status_code == 502, "a bad gateway")
    wait_until(visitor.is_served, "the gateway")

    assert "error" in secure.run("logs", "caddy", "--level", "error").stdout
    assert "a-secret-link" not in secure.log_text()


def test_a_killed_caddy_comes_back_with_the_same_authority(secure):
    visitor, pid = Visitor(secure), secure.pid("caddy")
    authority = https.local_root_certificate(Home(secure.home)).read_text()

    psutil.Process(pid).kill()

    wait_until(lambda: secure.pid("caddy") != pid and visitor.is_served(), "another Caddy")
    assert https.local_root_certificate(Home(secure.home)).read_text() == authority


def test_caddy_accepts_the_configuration_of_a_public_name():
    """Only adapted, never run: running it would ask a real certificate authority."""
    text = https.caddyfile(https.Site.parse("shop.example.com"), "http://127.0.0.1:8080")
    command = [binaries.caddy(), "adapt", "--config", "-", "--adapter", "caddyfile"]

    adapted = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout

    assert all(part in adapted for part in ('"listen":[":443"]', "shop.example.com", "max-age=31536000"))


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Shop.Example.com", "https://shop.example.com"),
        ("https://shop.example.com/", "https://shop.example.com"),
        ("shop.example.com:443", "https://shop.example.com"),
        ("bäckerei.example", "https://xn--bckerei-5wa.example"),
        ("straße.example:8443", "https://xn--strae-oqa.example:8443"),
    ],
)
def test_a_domain_is_read_as_people_type_it(typed, url):
    assert https.Site.parse(typed).url == url


@pytest.mark.parametrize(
    "typed",
    ["shop", "a.example/path", "a.example {", "a.example\nb.example", "192.0.2.1", "a.example:99999", "a..b"],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(CommandError, match="Give --domain as a name"):
        https.Site.parse(typed)


def test_a_busy_port_or_another_public_address_is_named_before_anything_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, reserved_port() as port:
        busy = taken.getsockname()[1]
        command = ["up", "--home", tmp_path, "--port", port, "--domain", f"localhost:{busy}"]

        assert f"HTTPS needs port {busy}, which is in use" in shoplore(*command).stderr
        assert (
            "unset it"
            in shoplore(*command, env=environment({"PUBLIC_URL": "https://other.localhost"})).stderr
        )
    assert not (tmp_path / "postgres").exists()
