"""The mail settings, each kind of TLS, and a mail server that is down."""

import asyncio
from datetime import datetime

import aiosmtplib
import pytest
import trustme

from shoplore_cli.commands import doctor
from shoplore_cli.databases import connected
from shoplore_cli.ports import reserved_port
from shoplore_common import settings
from shoplore_common.errors import StartupError
from shoplore_gateway import stores
from shoplore_gateway.domain import letters, mail
from shoplore_gateway.domain.mail import SmtpServer
from shoplore_gateway.runtime import smtp
from shoplore_gateway.settings import GatewaySettings
from tests.harness.callers import PASSWORD
from tests.harness.in_process import OPERATOR_TOKEN, rows, until
from tests.harness.receivers import MailServer, server_tls, token_in

SENDER = "shoplore@example.com"


@pytest.fixture
def port():
    with reserved_port() as port:
        yield port


async def send(server, recipient="kit@example.com"):
    await smtp.send(server, mail.sender(SENDER), recipient, letters.verification("https://example.com/x"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SMTP_URL", "mail.example.com"),
        ("SMTP_URL", "https://me:hunter2@mail.example.com"),
        ("SMTP_URL", "smtp://me:hunter2/x@mail.example.com"),
        ("SMTP_URL", "smtp://me:hunter2@mail.example.com?tls=off"),
        ("MAIL_FROM", "Shoplore"),
        ("WEBHOOK_ALLOW", "10.0.0.0/8, the office"),
        ("SEALING_KEY", "hunter2"),
    ],
)
def test_a_wrong_setting_is_named_and_not_repeated(monkeypatch, name, value):
    monkeypatch.setenv(f"SHOPLORE_{name}", value)

    with pytest.raises(StartupError, match=f"SHOPLORE_{name} is wrong") as refused:
        settings.load(GatewaySettings)

    assert "hunter2" not in str(refused.value)


async def test_mail_needs_both_of_its_settings(start_gateway):
    with pytest.raises(ValueError, match="SHOPLORE_SMTP_URL and SHOPLORE_MAIL_FROM"):
        await start_gateway(mail_from=SENDER)


def test_only_loopback_may_go_without_tls():
    urls = (
        "smtp://mail.example.com",
        "smtps://mail.example.com",
        "smtp://[::1]:25",
        "smtp://localhost?tls=off",
    )

    assert [(each.port, each.tls) for each in map(SmtpServer.parse, urls)] == [
        (587, "required"),
        (465, "implicit"),
        (25, "if_offered"),
        (587, "off"),
    ]


async def test_nothing_is_sent_in_the_clear_where_tls_is_required(port):
    with MailServer(port) as server, pytest.raises(aiosmtplib.SMTPException):
        await send(SmtpServer("127.0.0.1", port, "required"))

    assert server.messages == []


async def test_smtps_sends_only_to_a_trusted_certificate(port, monkeypatch):
    authority, target = trustme.CA(), SmtpServer.parse(f"smtps://127.0.0.1:{port}")
    with (
        MailServer(port, implicit_tls=server_tls(authority)) as server,
        authority.cert_pem.tempfile() as trusted,
    ):
        with pytest.raises((aiosmtplib.SMTPException, OSError)):
            await send(target)
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        await send(target, "kit@bücher.example")
        await send(target, "chef@straße.example")
        await send(target, "zoë@example.com")

    assert [to for to, _ in server.messages] == [
        ["kit@xn--bcher-kva.example"],
        ["chef@xn--strae-oqa.example"],
        ["zoë@example.com"],
    ]


async def test_a_mail_server_that_is_down_loses_nothing(start_gateway, database, port):
    anyone = await start_gateway(smtp_url=f"smtp://127.0.0.1:{port}", mail_from=SENDER)
    person = await anyone.sign_up()
    await until(
        lambda: rows(database, "SELECT 1 FROM mail_queue WHERE attempts > 0 AND NOT sending"), "a try"
    )

    with MailServer(port) as server:
        message = await asyncio.to_thread(server.wait_for, person.email, "Verify")

    await anyone("POST /api/auth/verify", {"token": token_in(message)})


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("550 5.1.1 <kit@example.com>: User unknown in relay recipient table", smtp.Undeliverable),
        ("553 5.1.3 The recipient address is not a valid RFC 5321 address", smtp.Undeliverable),
        ("550 Unrouteable address", smtp.Undeliverable),
        ("550 No such user here: <relay-sender@example.com>", smtp.Undeliverable),
        ("550 Requested action not taken: mailbox unavailable", smtp.Undeliverable),
        ("550 relay not permitted", smtp.Refused),
        ("550 SMTP AUTH is required for message submission on port 587", smtp.Refused),
        ("553 sorry, that domain isn't in my list of allowed rcpthosts", smtp.Refused),
        ("554 5.7.1 <kit@example.com>: Relay access denied", smtp.Refused),
        ("550 5.1.0 <shoplore@example.com>: Sender address rejected: User unknown", smtp.Refused),
        ("550-Unrouteable address\r\n550 Sender verify failed", smtp.Refused),
        ("550 Administrative prohibition", smtp.Refused),
        ("450 4.1.1 User unknown", aiosmtplib.SMTPException),
    ],
)
async def test_only_a_refusal_of_the_recipient_drops_a_mail(port, reply, outcome):
    with MailServer(port) as server:
        server.refusals["kit@example.com"] = reply
        with pytest.raises(outcome):
            await send(SmtpServer("127.0.0.1", port, "off"))


async def test_a_wrong_password_is_a_refusal(port, monkeypatch):
    authority = trustme.CA()
    with MailServer(port, starttls=server_tls(authority)), authority.cert_pem.tempfile() as trusted:
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        with pytest.raises(smtp.Refused):
            await send(SmtpServer("127.0.0.1", port, "required", "shop", "a guess"))


async def test_refused_mail_waits_for_the_operator_and_goes_after_a_restart(start_gateway, database, port):
    mail_settings = {"smtp_url": f"smtp://127.0.0.1:{port}", "mail_from": SENDER}
    with MailServer(port) as server:
        server.refusals["kit@example.com"] = "550 <kit@example.com> relay not permitted"
        anyone = await start_gateway(**mail_settings)
        await anyone.sign_up(email="kit@example.com")
        waits = "SELECT due_at > now() + interval '55 minutes' FROM mail_queue WHERE refusals = 1"
        assert await until(lambda: rows(database, waits), "a refusal") == [(True,)]

        operator = {"SHOPLORE_PORT": str(anyone.client.port), "SHOPLORE_OPERATOR_TOKEN": OPERATOR_TOKEN}
        [finding] = await asyncio.to_thread(list, doctor.check_refused_mail(operator))
        assert "1 waiting, after the reply “550 … relay not permitted”" in finding.message
        assert "shoplore_mail_refused 1.0" in await (await anyone.bearing().send("GET /metrics")).text()

        server.refusals.clear()
        await start_gateway(**mail_settings)
        await asyncio.to_thread(server.wait_for, "kit@example.com", "Verify")


async def test_a_names_control_characters_reach_neither_subject_nor_body(port):
    letter = letters.invite("Kit\x07\x9b", "Caf\u00e9\x1b[2J\r\nBcc: x", "viewer", "https://example.com/x")
    with MailServer(port) as server:
        await smtp.send(SmtpServer("127.0.0.1", port, "off"), mail.sender(SENDER), "kit@example.com", letter)

    [message] = server.to("kit@example.com")
    assert message["Subject"] == "Kit invited you to Café [2J Bcc: x on Shoplore"
    assert all(line.isprintable() for line in message.get_content().split("\r\n"))


async def queue_reset(database, person):
    """Queues reset mail as `forgot` does, without using up the allowance that this file's tests share."""
    async with connected(database.administrator_url) as connection:
        await stores.mail.enqueue(connection, stores.mail.Mail("password_reset", person.email))


async def verified_person(anyone, database):
    person = await anyone.sign_up()
    await rows(database, "UPDATE users SET email_verified = true WHERE email = $1", person.email)
    return person


async def queued_resets(database, person):
    query = "SELECT attempts FROM mail_queue WHERE kind = 'password_reset' AND recipient = $1"
    return await rows(database, query, person.email)


async def test_the_operators_link_and_a_new_password_cancel_queued_reset_mail(start_gateway, database, port):
    anyone = await start_gateway(smtp_url=f"smtp://127.0.0.1:{port}", mail_from=SENDER)
    person, bystander = await verified_person(anyone, database), await verified_person(anyone, database)
    for each in (person, bystander):
        await queue_reset(database, each)
    tried = "SELECT 1 FROM password_resets JOIN users ON id = user_id WHERE email = $1"
    await until(lambda: rows(database, tried, person.email), "a try")

    link = await anyone.bearing()("POST /ops/reset-links", {"email": person.email})

    assert await queued_resets(database, person) == []
    await anyone("POST /api/auth/reset", {"token": link["token"], "new": PASSWORD})
    assert await queued_resets(database, bystander)
    await bystander("POST /api/auth/password", {"current": PASSWORD, "new": PASSWORD + " 2"})
    assert await queued_resets(database, bystander) == []


async def test_reset_mail_that_is_cancelled_after_its_claim_makes_no_link(start_gateway, database, port):
    with MailServer(port) as server:
        anyone = await start_gateway(smtp_url=f"smtp://127.0.0.1:{port}", mail_from=SENDER)
        person = await anyone.sign_up()
        message = await asyncio.to_thread(server.wait_for, person.email, "Verify")
        await anyone("POST /api/auth/verify", {"token": token_in(message)})
        claimed = "SELECT 1 FROM mail_queue WHERE kind = 'password_reset' AND sending"
        async with connected(database.administrator_url) as connection, connection.transaction():
            user = await connection.fetchval("SELECT id FROM users WHERE email = $1", person.email)
            await stores.users.lock(connection, user)
            await queue_reset(database, person)
            await until(lambda: rows(database, claimed), "the sender to claim it")
            await stores.mail.delete_password_resets(connection, user)
        # Mail is sent in order, so the sender is done with the reset once a later one arrives.
        await asyncio.to_thread(server.wait_for, (await anyone.sign_up()).email, "Verify")

    assert server.to(person.email, "password") == []
    assert await rows(database, "SELECT 1 FROM password_resets WHERE user_id = $1", user) == []


async def test_asking_for_reset_links_is_throttled(anyone):
    asked = [await anyone.send("POST /api/auth/forgot", {"email": f"{n}@example.com"}) for n in range(21)]

    assert [each.status for each in asked] == [202] * 20 + [429]


@pytest.mark.parametrize(
    ("after", "frequency", "due"),
    [
        ("2027-03-26T06:59+00:00", "daily", "2027-03-26T07:00+00:00"),
        ("2027-03-27T07:00+00:00", "daily", "2027-03-28T06:00+00:00"),  # The clocks go forward.
        ("2027-03-22T07:00+00:00", "weekly", "2027-03-29T06:00+00:00"),
    ],
)
def test_a_digest_is_due_at_eight_in_the_business_s_own_time(after, frequency, due):
    found = mail.next_digest(datetime.fromisoformat(after), frequency, "Europe/Berlin")

    assert found == datetime.fromisoformat(due)
