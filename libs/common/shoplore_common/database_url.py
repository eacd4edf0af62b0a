"""Adapts a PostgreSQL URL, as hosting providers hand it out, to asyncpg."""

from urllib.parse import parse_qsl, unquote

from shoplore_common.errors import StartupError

# libpq reads these itself. asyncpg would send them to the server, which refuses them as unknown settings.
# Options that demand a check, such as `require_auth`, are left in, so that they fail rather than lapse.
# `channel_binding` has a check of its own, below.
_LIBPQ_ONLY = {
    *("channel_binding", "connect_timeout", "tcp_user_timeout", "fallback_application_name"),
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("sslcompression", "sslsni", "load_balance_hosts", "gssencmode=disable", "gssencmode=prefer"),
}


def for_asyncpg(url: str) -> str:
    """The URL without the options that only libpq understands. Everything else stays as it was spelled."""
    address, _, query = url.partition("?")
    _check_channel_binding(dict(parse_qsl(query)))
    kept = [
        option
        for option in query.split("&")
        if _LIBPQ_ONLY.isdisjoint({unquote(option), unquote(option.partition("=")[0])})
    ]
    return f"{address}?{'&'.join(kept)}".removesuffix("?")


def _check_channel_binding(options: dict[str, str]) -> None:
    """asyncpg has no channel binding. A verified certificate is its only way to tell an impostor."""
    if options.get("channel_binding", "prefer") in ("prefer", "disable"):
        return
    if options.get("sslmode") != "verify-full":
        raise StartupError(
            "SHOPLORE_DATABASE_URL demands channel binding, which Shoplore's driver cannot do. Have it check "
            "the server's certificate instead: use sslmode=verify-full&sslrootcert=FILE, where FILE holds "
            "your provider's root certificate."
        )
