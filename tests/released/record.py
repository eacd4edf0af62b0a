"""Records a release in a new folder here, for the tests that hold every later version to it.

    python -m tests.released.record CHECKOUT FORMAT

CHECKOUT is the release's source, whose stack is run for real on this environment's packages. FORMAT numbers
its stored data. A version number would not do: the first two formats both called themselves 0.1.0.
"""

import json
import os
import shutil
import sys
import tomllib
from pathlib import Path

from tests.harness.facts import export
from tests.harness.receivers import WebhookReceiver
from tests.harness.servers import query
from tests.harness.stack import Stack, wait_until
from tests.released import sample_business

EXPIRING_TABLES = """
    SELECT table_name FROM information_schema.columns
    WHERE table_schema = 'public' AND column_name = 'expires_at' AND table_name <> 'attempts'
"""


def record_data(stack, folder):
    with WebhookReceiver() as receiver:
        owner, secrets = sample_business.fill(stack.url, receiver.url)
    (folder / "export.json").write_bytes(export(owner))
    # So that the sign-ins and tokens are still good whenever the tests run.
    gateway = stack.database_url("gateway")
    for (table,) in query(gateway, EXPIRING_TABLES):
        query(gateway, f"UPDATE {table} SET expires_at = expires_at + interval '100 years'")
    senders = [stack.database_url(name) for name in ("gateway", "business-memory", "fact-memory")]
    wait_until(lambda: not any(query(url, "TABLE outbox") for url in senders), "every event to be logged")

    recorded = {"secrets": secrets, "replies": sample_business.read_all(owner, secrets)}
    (folder / "business.json").write_text(json.dumps(recorded, indent=1, ensure_ascii=False) + "\n")
    stack.run("backup", folder / "shop.backup").check_returncode()
    shutil.copyfile(stack.home / "secrets.json", folder / "home-secrets.json")


def main(checkout, format_number):
    project = tomllib.loads((checkout / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    os.environ["PYTHONPATH"] = os.pathsep.join(str((checkout / package).parent) for package in packages)
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    folder = Path(__file__).with_name(f"format-{format_number}")
    folder.mkdir()
    with Stack({"WEBHOOK_ALLOW": "127.0.0.1/32"}) as stack:
        record_data(stack, folder)
    print(f"Recorded {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]))
