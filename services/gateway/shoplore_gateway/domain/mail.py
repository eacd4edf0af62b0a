"""Mail servers, addresses that mail can go to, and when a digest is due."""

import re
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from email.headerregistry import Address
from email.utils import parseaddr
from ipaddress import ip_address
from typing import Literal, Self
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

import idna

from shoplore_common.i18n import _
from shoplore_common.text import printable

DigestFrequency = Literal["daily", "weekly", "never"]

_DIGEST_TIME = time(8)
# Without the characters that have a meaning in a header, one address cannot be read as two.
_LOCAL_PART = re.compile(r'[^@\s<>()\[\],;:"\\]+')
_ADDRESS = re.compile(r"\S*@\S*")
# RFC 3463: no such mailbox or domain, bad syntax, moved away, a domain without mail, a disabled mailbox.
_RECIPIENT_STATUSES = ("5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1")
_STATUS = re.compile(r"\b5\.\d{1,3}\.\d{1,3}\b(?!\.\d)")
# How servers that give no such status say the same, as in "550 Unrouteable address".
_BAD_RECIPIENT = re.compile(
    r"(unknown|invalid|bad|no such|unroute?able) (user|recipient|mailbox|address|account|domain)"
    r"|(user|recipient|mailbox|address|account) (is )?"
    r"(unknown|not found|unavailable|disabled|does not exist)",
    re.IGNORECASE,
)
_ABOUT_US = re.compile(r"sender|relay|auth|log ?in|block|spam|polic", re.IGNORECASE)
_URL_ADVICE = "write it as smtp://user:password@host:587 or smtps://user:password@host:465"


@dataclass(frozen=True)
class SmtpServer:
    host: str
    port: int
    # `implicit` is TLS from the start. The others say when to use STARTTLS.
    tls: Literal["implicit", "required", "if_offered", "off"]
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        """Raises a ValueError whose message never holds the URL, which may have a password in it."""
        try:
            parts = urlsplit(url.strip())
            host, port = parts.hostname, parts.port
        except ValueError:
            raise ValueError(f"{_URL_ADVICE}, with the user and password percent-encoded") from None
        if parts.scheme not in ("smtp", "smtps") or not host or parts.path.strip("/") or parts.fragment:
            raise ValueError(_URL_ADVICE)
        login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else (None, None)
        match parts.scheme, parts.query:
            case "smtps", "":
                return cls(host, port or 465, "implicit", *login)
            case "smtp", "":
                return cls(host, port or 587, "if_offered" if _is_loopback(host) else "required", *login)
            case "smtp", "tls=off" if _is_loopback(host):
                return cls(host, port or 587, "off", *login)
        raise ValueError("its only option is ?tls=off, for smtp:// to a loopback address")


def mailbox(address: str) -> str:
    """Returns the address as SMTP needs it, with its domain in ASCII. Raises ValueError if it is none."""
    local, _at, domain = address.rpartition("@")
    try:
        # IDNA 2008. Python's own codec has the rules of 2003, which turn straße.example into strasse.example.
        ascii_domain = idna.encode(domain, uts46=True).decode()
        if _LOCAL_PART.fullmatch(local) and local.isprintable() and not ascii_domain.endswith("."):
            return f"{local}@{ascii_domain}"
    except UnicodeError:
        pass
    raise ValueError(_("Give an email address, such as name@example.com."))


def sender(text: str) -> Address:
    """Reads `name@example.com` or `A Name <name@example.com>`."""
    name, address = parseaddr(text)
    try:
        local, _at, domain = mailbox(address).partition("@")
        return Address(name or "Shoplore", local, domain)
    except ValueError:
        raise ValueError("write it as name@example.com or as A Name <name@example.com>") from None


def without_addresses(reply: str) -> str:
    """A mail server's reply on one line, as it may be shown to the operator."""
    return _ADDRESS.sub("…", printable(reply))


def blames_recipient(reply: str) -> bool:
    """Whether a refusal says that this recipient cannot get mail, as "5.1.1 User unknown" does.

    The same code 550 also stands for "relay not permitted", which the operator can put right. So a refusal
    that does not clearly blame the recipient never does.
    """
    words = without_addresses(reply)
    status = _STATUS.search(words)
    if status and status[0] in _RECIPIENT_STATUSES:
        return "sender" not in words.lower()
    if status and status[0].startswith("5.7."):
        return False
    return bool(_BAD_RECIPIENT.search(words)) and not _ABOUT_US.search(words)


def next_digest(after: datetime, frequency: DigestFrequency, timezone: str) -> datetime:
    """The next 08:00 in the business's time zone. For a weekly digest, the next on a Monday."""
    zone = ZoneInfo(timezone)
    due = datetime.combine(after.astimezone(zone).date(), _DIGEST_TIME, zone)
    while due <= after or (frequency == "weekly" and due.weekday() != 0):
        due += timedelta(days=1)
    return due


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
