"""Hands a letter to the mail server."""

from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from uuid import uuid4

import aiosmtplib

from shoplore_common.text import printable
from shoplore_gateway.domain import mail
from shoplore_gateway.domain.letters import Letter
from shoplore_gateway.domain.mail import SmtpServer

_TIMEOUT = 15
_FIRST_PERMANENT_CODE = 500
_MAX_REPLY_LENGTH = 300
# SMTP's own limit. At the usual 78, the unsubscribe header's link would be encoded, and no client reads that.
_POLICY = SMTP.clone(max_line_length=998)


class Undeliverable(Exception):
    """Trying again cannot help, because of the recipient's address."""


class Refused(Exception):
    """The server has refused for good, for a reason that is the operator's to put right."""

    def __init__(self, reply: aiosmtplib.SMTPResponseException) -> None:
        self.code = reply.code
        self.reply = f"{reply.code} {mail.without_addresses(reply.message)}"[:_MAX_REPLY_LENGTH]


def client(server: SmtpServer, own_name: str | None = None) -> aiosmtplib.SMTP:
    """Returns a client that connects, starts TLS and signs in when its `async with` block is entered."""
    return aiosmtplib.SMTP(
        hostname=server.host,
        port=server.port,
        username=server.username,
        password=server.password,
        local_hostname=own_name,
        use_tls=server.tls == "implicit",
        start_tls=None if server.tls == "if_offered" else server.tls == "required",
        timeout=_TIMEOUT,
    )


async def send(server: SmtpServer, sender: Address, recipient: str, letter: Letter) -> None:
    """Raises Undeliverable or Refused, or else SMTPException or OSError for what may work on another try."""
    try:
        recipient = mail.mailbox(recipient)
        message = _message(sender, recipient, letter)
    except ValueError as error:
        raise Undeliverable from error
    options = [] if recipient.isascii() else ["SMTPUTF8"]
    content = message.as_bytes(policy=_POLICY.clone(utf8=bool(options)))
    try:
        async with client(server, sender.domain) as connection:
            await connection.sendmail(sender.addr_spec, [recipient], content, mail_options=options)
    except aiosmtplib.SMTPNotSupported as error:
        # This server cannot take an address such as zoë@example.com.
        raise Undeliverable from error
    except aiosmtplib.SMTPRecipientsRefused as error:
        [refusal] = error.recipients
        if refusal.code < _FIRST_PERMANENT_CODE:
            raise
        raise (Undeliverable() if mail.blames_recipient(refusal.message) else Refused(refusal)) from error
    except aiosmtplib.SMTPResponseException as error:
        if error.code < _FIRST_PERMANENT_CODE:
            raise
        raise Refused(error) from error


def _message(sender: Address, recipient: str, letter: Letter) -> EmailMessage:
    local, _, domain = recipient.partition("@")
    message = EmailMessage(_POLICY)
    message["From"] = sender
    message["To"] = Address(username=local, domain=domain)
    # A name may hold `=?…?=`, which the library would decode into any characters at all.
    message["Subject"] = " ".join(printable(letter.subject).split()).replace("=?", "= ?")
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = f"<{uuid4()}@{sender.domain}>"
    message["Auto-Submitted"] = "auto-generated"
    if letter.unsubscribe_url:
        message["List-Unsubscribe"] = f"<{letter.unsubscribe_url}>"
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    body = "\n\n".join(letter.paragraphs)
    message.set_content(body, cte="7bit" if body.isascii() else "quoted-printable")
    return message
