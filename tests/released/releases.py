"""What `record.py` has saved of each released format. The secrets belong to stacks that no longer exist."""

import json
import secrets
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from shoplore_cli import binaries
from shoplore_cli.backups import dumps
from shoplore_cli.databases import databases_of, server_major
from shoplore_cli.home import Home
from tests.harness.callers import Caller
from tests.harness.servers import finish
from tests.harness.stack import Stack


@dataclass(frozen=True)
class Release:
    format: int

    def __str__(self):
        return f"format-{self.format}"

    @property
    def folder(self):
        return Path(__file__).with_name(str(self))

    @property
    def secrets(self):
        return self.read_json("business.json")["secrets"]

    @property
    def replies(self):
        """What the release answered its owner, by path, just before the backup."""
        return self.read_json("business.json")["replies"]

    def read_json(self, name):
        return json.loads((self.folder / name).read_bytes())

    def owner(self, stack):
        """The owner, still signed in as on that day."""
        return Caller(stack.url, cookies=self.secrets["cookies"], workspace=self.secrets["workspace"])

    @contextmanager
    def upgraded(self, servers):
        """Today's code, started on the release's home and its databases exactly as they were."""
        with closing(Stack({"WEBHOOK_ALLOW": "127.0.0.1/32"}, servers)) as stack:
            stack.home.mkdir()
            on_our_server = {"id": secrets.token_hex(5), "own_postgres": False}
            identity = self.read_json("home-secrets.json") | on_our_server
            (stack.home / "secrets.json").write_text(json.dumps(identity))
            pg_restore = binaries.postgres_program("pg_restore", finish(server_major(servers.database_url)))
            databases = databases_of(Home(stack.home).identity(), servers.database_url)
            with ZipFile(self.folder / "shop.backup") as backup:
                for service, database in databases.items():
                    finish(database.create())
                    with backup.open(f"{service}.dump") as dump:
                        dumps.load(pg_restore, database.url, dump)
            yield stack.start()


FORMAT_1 = Release(1)  # made by a644a58
FORMAT_2 = Release(2)  # made by 1364b97: documents, contacts and visibility
RELEASES = [FORMAT_1, FORMAT_2]
