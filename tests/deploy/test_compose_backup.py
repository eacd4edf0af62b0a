"""Compose's backup and restore scripts, run on a real PostgreSQL that holds a release's data."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest

from shoplore_cli import binaries
from shoplore_cli.backups import dumps
from shoplore_cli.services import Service
from tests.deploy.tools import ROOT, output, variables
from tests.harness.servers import own_postgres, query

LIVE_CREDENTIALS = "SELECT FROM credentials WHERE revoked_at IS NULL"


class Installation:
    """What Compose's first start leaves on its server, filled from the first release's backup."""

    def __init__(self, server_url, redis_url, project, folder, scratch):
        self.folder, self.scratch, self.server_url = folder, scratch, server_url
        self.address = server_url.rpartition("@")[2].partition("/")[0]
        query(server_url, "CREATE ROLE postgres SUPERUSER LOGIN PASSWORD 'postgres'")
        self.containers = {name: variables(project, name) for name in Service}
        for settings in self.containers.values():
            url = settings["SHOPLORE_DATABASE_URL"].replace("@postgres/", f"@{self.address}/")
            settings |= {"SHOPLORE_DATABASE_URL": url, "SHOPLORE_REDIS_URL": redis_url}
        self._install_stand_in(variables(project, "postgres"))

        self.in_postgres("psql", "--username=postgres", "--file", folder / "databases.sql")
        with ZipFile(ROOT / "tests" / "released" / "format-1" / "shop.backup") as backup:
            for service in Service:
                with backup.open(f"{service}.dump") as dump:
                    dumps.load(binaries.postgres_for_new_data() / "pg_restore", self.url_of(service), dump)

    def _install_stand_in(self, passwords):
        connection = {"PGHOST": "127.0.0.1", "PGPORT": str(urlsplit(self.server_url).port)}
        setup = self.containers | {
            "postgres": passwords | connection | {"PGPASSWORD": "postgres"},
            "programs": str(binaries.postgres_for_new_data()),
            "log": str(self.scratch / "calls"),
        }
        (self.scratch / "setup.json").write_text(json.dumps(setup))
        source = Path(__file__).with_name("docker_stand_in.py").read_text()
        (self.scratch / "docker").write_text(f"#!{sys.executable}\n{source}")
        (self.scratch / "docker").chmod(0o755)

    def run(self, *command):
        env = {"PATH": f"{self.scratch}:{os.environ['PATH']}", "STAND_IN": str(self.scratch / "setup.json")}
        return subprocess.run(command, env=env, cwd=self.scratch, capture_output=True, text=True, timeout=240)

    def script(self, name, *arguments):
        (self.scratch / "calls").write_text("")
        return self.run(self.folder / name, *arguments)

    def in_postgres(self, *command):
        return output(
            self.run("docker", "compose", "--project-directory", ".", "exec", "-T", "postgres", *command)
        )

    def calls(self):
        return (self.scratch / "calls").read_text().splitlines()

    def url_of(self, service):
        """As the service connects, with the password in .env."""
        return self.containers[service]["SHOPLORE_DATABASE_URL"]

    def rows(self, service, sql):
        return query(f"postgresql://postgres:postgres@{self.address}/{service.identifier}", sql)

    def facts(self):
        return sorted(row["text"] for row in self.rows(Service.FACT_MEMORY, "SELECT text FROM facts"))

    def change_facts(self):
        self.rows(Service.FACT_MEMORY, "UPDATE facts SET text = text || ' Changed.'")
        return self.facts()

    def databases(self):
        names = query(self.server_url, "SELECT datname FROM pg_database WHERE NOT datistemplate")
        return {name for (name,) in names} - {"postgres"}


@pytest.fixture(scope="module")
def shop(servers, project, folder, tmp_path_factory):
    with own_postgres() as server_url:
        shop = Installation(server_url, servers.redis_url, project, folder, tmp_path_factory.mktemp("shop"))
        shop.saved_facts = shop.facts()
        output(shop.script("backup", "shop.sql"))
        shop.backup_calls = shop.calls()
        yield shop


def test_a_backup_is_private_and_taken_with_the_services_stopped(shop):
    file = shop.scratch / "shop.sql"

    assert [call.split()[0] for call in shop.backup_calls] == ["stop", "exec", "start"]
    assert file.stat().st_mode & 0o077 == 0
    assert "SCRAM-SHA-256" not in file.read_text()
    assert "exists already" in shop.script("backup", "shop.sql").stderr


def test_a_restore_replaces_newer_data_and_revokes_credentials(shop):
    shop.change_facts()
    assert shop.rows(Service.GATEWAY, LIVE_CREDENTIALS)

    result = shop.script("restore", "shop.sql")

    assert (result.returncode, result.stderr) == (0, "")
    assert shop.facts() == shop.saved_facts
    assert not shop.rows(Service.GATEWAY, LIVE_CREDENTIALS)
    assert shop.databases() == {service.identifier for service in Service}
    assert "restart valkey" in shop.calls()
    assert shop.calls()[-1] == "up --detach --wait"


def test_a_plain_pg_dumpall_restores_without_changing_the_servers_passwords(shop):
    output(shop.script("restore", "shop.sql", "--keep-credentials", "--exact"))
    password = urlsplit(shop.url_of(Service.GATEWAY)).password
    query(shop.server_url, "ALTER ROLE gateway PASSWORD 'that of another machine'")
    (shop.scratch / "plain.sql").write_text(shop.in_postgres("pg_dumpall", "--username", "postgres"))
    query(shop.server_url, f"ALTER ROLE gateway PASSWORD '{password}'")
    shop.change_facts()

    output(shop.script("restore", "plain.sql", "--keep-credentials"))

    assert shop.facts() == shop.saved_facts
    assert query(shop.url_of(Service.GATEWAY), LIVE_CREDENTIALS)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        pytest.param(lambda text: text[: len(text) // 2], "cut off", id="cut off"),
        pytest.param(
            lambda text: text.replace("COPY public.facts", "COPY nothing"), "as it was", id="damaged"
        ),
    ],
)
def test_a_bad_file_changes_nothing(shop, spoil, said):
    (shop.scratch / "bad.sql").write_text(spoil((shop.scratch / "shop.sql").read_text()))
    newer = shop.change_facts()

    result = shop.script("restore", "bad.sql")

    assert (result.returncode != 0, said in result.stderr) == (True, True), result.stderr
    assert shop.facts() == newer
    assert shop.databases() == {service.identifier for service in Service}


def test_a_restore_that_was_killed_can_be_run_again(shop):
    for service in Service:
        query(
            shop.server_url,
            f"ALTER DATABASE {service.identifier} RENAME TO {service.identifier}_before_restore",
        )
    query(shop.server_url, "CREATE DATABASE activity_log")

    output(shop.script("restore", "shop.sql"))

    assert shop.facts() == shop.saved_facts
    assert shop.databases() == {service.identifier for service in Service}


def test_what_was_deleted_since_stays_deleted_unless_the_backup_is_wanted_exactly(shop):
    intern = "FROM users WHERE name = 'The intern'"
    output(shop.script("restore", "shop.sql"))
    shop.rows(Service.GATEWAY, f"DELETE {intern}")

    assert "still hold" in output(shop.script("restore", "shop.sql"))
    assert not shop.rows(Service.GATEWAY, f"SELECT {intern}")

    assert "must be repeated" in output(shop.script("restore", "shop.sql", "--exact"))
    assert shop.rows(Service.GATEWAY, f"SELECT {intern}")


def test_a_backup_opens_its_secrets_only_with_the_key_in_env(shop):
    key = shop.containers[Service.GATEWAY]["SHOPLORE_SEALING_KEY"]
    output(shop.script("restore", "shop.sql", "--exact"))  # The first release had no data key.
    output(shop.script("backup", "sealed.sql"))
    assert key not in (shop.scratch / "sealed.sql").read_text()
    assert "second factor" not in output(shop.script("restore", "sealed.sql", "--exact"))

    setup = shop.scratch / "setup.json"
    setup.write_text(setup.read_text().replace(key, key[::-1]))

    assert "every second factor was removed" in output(shop.script("restore", "sealed.sql"))
