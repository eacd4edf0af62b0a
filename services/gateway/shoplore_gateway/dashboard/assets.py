"""The stylesheet, the scripts and the icon. Each URL holds a content hash, so browsers may cache it."""

from hashlib import blake2b
from importlib.resources import files

from aiohttp import hdrs, web

_TYPES = {
    "style.css": "text/css",
    "script.js": "text/javascript",
    "private_path.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}
_BODIES = {name: (files(__package__) / "static" / name).read_bytes() for name in _TYPES}

URLS = {
    name: f"/static/{name}?v={blake2b(body, digest_size=6).hexdigest()}" for name, body in _BODIES.items()
}


def routes() -> list[web.RouteDef]:
    return [web.get(f"/static/{name}", _send) for name in _TYPES]


async def _send(request: web.Request) -> web.Response:
    name = request.url.name
    headers = {hdrs.CACHE_CONTROL: "public, max-age=31536000, immutable"}
    return web.Response(body=_BODIES[name], content_type=_TYPES[name], charset="utf-8", headers=headers)
