"""A stack for each file, which can send mail, call webhooks and fetch pages on loopback."""

from contextlib import ExitStack

import pytest
import trustme

from shoplore_cli.ports import reserved_port
from tests.harness.bakery_site import PRICES, menu, shop_page
from tests.harness.callers import sign_up
from tests.harness.receivers import MailServer, WebhookReceiver, server_tls
from tests.harness.sites import Site
from tests.harness.stack import Stack


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def mail(authority):
    with reserved_port() as port, MailServer(port, starttls=server_tls(authority)) as server:
        yield server


@pytest.fixture(scope="module")
def reaching(servers, mail, authority):
    settings = {
        "SMTP_URL": mail.url,
        "MAIL_FROM": "Juniper’s Shoplore <shoplore@example.com>",
        "WEBHOOK_ALLOW": "127.0.0.1/32",
        "FETCH_ALLOW": "127.0.0.1/32",
    }
    with authority.cert_pem.tempfile() as trusted:
        stack = Stack(settings, servers)
        stack.env["SSL_CERT_FILE"] = trusted
        with stack:
            yield stack


@pytest.fixture(scope="module")
def person(reaching):
    return sign_up(reaching.url)


@pytest.fixture
def owner(reaching):
    return sign_up(reaching.url).new_business()


@pytest.fixture
def start_receiver():
    with ExitStack() as receivers:
        yield lambda tls=None: receivers.enter_context(WebhookReceiver(tls))


@pytest.fixture
def receiver(start_receiver):
    return start_receiver()


@pytest.fixture
def site():
    pages = {
        "/prices.csv": PRICES,
        "/": shop_page("Welcome", "<p>We bake sourdough every morning.</p>"),
        "/menu.html": menu(),
        "/visit": shop_page("Visit", "<p>Dogs are welcome in the garden. Ask for Sarah Miller.</p>"),
    }
    with Site(pages) as running:
        yield running
