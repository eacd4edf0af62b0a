"""A website of the test's own, on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TYPES = {".csv": "text/csv", ".ics": "text/calendar", ".txt": "text/plain", ".css": "text/css"}


def page(title, body, head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def redirect(to):
    return lambda reply: reply.start(302, Location=to)


def endless(reply):
    reply.start(200, **{"Content-Type": "text/html"})
    while True:
        reply.wfile.write(b"<p>More</p>" * 10_000)


def held(text):
    """A reply that sets its `asked`, and then waits for its `release`."""

    def write(reply):
        write.asked.set()
        write.release.wait(120)
        reply.start(200, **{"Content-Type": TYPES.get(reply.path[-4:], "text/html")})
        reply.wfile.write(text.encode())

    write.asked, write.release = threading.Event(), threading.Event()
    return write


class Site:
    """`pages` gives each path a text, bytes, a status, or a function that writes the reply."""

    def __init__(self, pages=None, host="127.0.0.1"):
        self.pages, self.asked, self.agents = pages or {}, [], set()
        self.otherwise = lambda _path: 404
        self.closed = threading.Event()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.asked.append(self.path)
                site.agents.add(self.headers["User-Agent"])
                answer = site.pages.get(self.path) or site.otherwise(self.path)
                if callable(answer):
                    answer(self)
                elif isinstance(answer, int):
                    self.start(answer)
                else:
                    self.start(200, **{"Content-Type": TYPES.get(self.path[-4:], "text/html")})
                    self.wfile.write(answer.encode() if isinstance(answer, str) else answer)

            def start(self, status, **headers):
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            def handle_error(self, *_):
                """A reader that gave up, or was killed, is part of these tests."""

        self._server = Server((host, 0), Handler)
        self.url = f"http://{host}:{self._server.server_port}"

    def hang(self, _reply):
        self.closed.wait(120)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()
