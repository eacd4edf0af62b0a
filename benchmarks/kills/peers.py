"""A website, a mail server and a webhook receiver on loopback. The last two note what reaches them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import Envelope

from shoplore_cli.ports import reserved_port
from tests.harness.sites import Site


@dataclass
class Peers:
    site: Site
    smtp_url: str = ""
    webhook_url: str = ""
    recipients: set[str] = field(default_factory=set)
    event_ids: set[str] = field(default_factory=set)

    async def handle_DATA(self, _server: object, _session: object, envelope: Envelope) -> str:
        self.recipients.update(envelope.rcpt_tos)
        return "250 OK"


@contextmanager
def running_peers() -> Iterator[Peers]:
    peers = Peers(Site())

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            peers.event_ids.add(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["id"])
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            """Prints nothing."""

    with peers.site, reserved_port() as port, ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        mail = Controller(peers, hostname="127.0.0.1", port=port)
        mail.start()
        Thread(target=receiver.serve_forever, daemon=True).start()
        peers.smtp_url = f"smtp://127.0.0.1:{port}"
        peers.webhook_url = f"http://127.0.0.1:{receiver.server_port}/"
        try:
            yield peers
        finally:
            receiver.shutdown()
            mail.stop()
