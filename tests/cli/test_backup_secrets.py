"""A backup alone gives up no authenticator's or webhook's secret."""

import re
import subprocess
from contextlib import closing
from types import SimpleNamespace
from zipfile import ZipFile

import pyotp
import pytest

from shoplore_cli import binaries
from shoplore_cli.databases import server_major
from tests.harness.callers import PASSWORD, Caller
from tests.harness.pages import Shown
from tests.harness.servers import finish
from tests.harness.stack import Stack
from tests.released.releases import FORMAT_2

ADMIN, WEBHOOK = FORMAT_2.secrets["admin"], f"/api/webhooks/{FORMAT_2.secrets['webhook']['id']}"
SIGN_IN = {"email": ADMIN["email"], "password": PASSWORD}


@pytest.fixture(scope="module")
def taken(servers, tmp_path_factory):
    """A backup of an upgraded home, whose data key was in its database as it is."""
    folder = tmp_path_factory.mktemp("taken")
    taken = SimpleNamespace(file=folder / "shop.backup", key=folder / "sealing.key")
    with FORMAT_2.upgraded(servers) as stack:
        taken.said = stack.run("backup", taken.file).stdout
        taken.key.write_text((stack.home / "sealing.key").read_text())
        assert (stack.home / "sealing.key").stat().st_mode & 0o077 == 0
    return taken


@pytest.fixture
def empty(servers):
    with closing(Stack(servers=servers)) as stack:
        yield stack


def gateway_sql(servers, backup):
    pg_restore = binaries.postgres_program("pg_restore", finish(server_major(servers.database_url)))
    with ZipFile(backup) as file:
        return subprocess.check_output([pg_restore, "--file=-"], input=file.read("gateway.dump")).decode()


def test_neither_key_is_in_a_backup(servers, taken):
    [data_key] = re.findall(
        r"COPY public.data_key .*\nt\t(\w+)\tf", gateway_sql(servers, FORMAT_2.folder / "shop.backup")
    )

    stored = gateway_sql(servers, taken.file) + taken.file.read_text(errors="replace")

    assert data_key not in stored
    assert taken.key.read_text().strip() not in stored
    assert "keep a copy of" in taken.said


def test_a_restore_without_the_key_resets_both_and_says_so_and_one_with_it_brings_them_back(taken, empty):
    said = empty.run("restore", taken.file).stdout
    admin = Caller(empty.start().url, workspace=FORMAT_2.secrets["workspace"])
    admin.post("/api/auth/signin", SIGN_IN)

    assert "every second factor was removed" in said
    admin.events("webhook.switch_off")
    assert "without its sealing key" in Shown(admin, "activity").text
    assert admin.get(WEBHOOK)["offReason"] == "secret_lost"
    admin.patch(WEBHOOK, {"enabled": True}, expect=409)
    assert "whsec_" in Shown(admin, WEBHOOK.replace("/api", "connections")).submit("renew").text
    assert [each["enabled"] for each in admin.get("/api/webhooks")["webhooks"]] == [True]

    empty.stop()
    again = empty.run("restore", taken.file, "--replace", "--sealing-key", taken.key)
    assert (again.returncode, "was removed" in again.stdout) == (0, False), again.stderr
    empty.start()
    admin.post("/api/auth/signin", SIGN_IN, expect=401)
    admin.post("/api/auth/signin", SIGN_IN | {"code": pyotp.parse_uri(ADMIN["authenticator"]).now()})


def test_a_wrong_key_is_refused_and_resets_nothing(taken, empty, tmp_path):
    (tmp_path / "other.key").write_text("0123456789abcdef" * 4)

    wrong = empty.run("restore", taken.file, "--sealing-key", tmp_path / "other.key")
    no_key_at_all = empty.run("restore", taken.file, "--sealing-key", taken.file)

    assert (wrong.returncode, "is not this backup's key" in wrong.stderr) == (1, True), wrong.stderr
    assert "does not hold a sealing key" in no_key_at_all.stderr
    assert not (empty.home / "secrets.json").exists()
