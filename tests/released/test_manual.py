"""A program that follows the released manual keeps working.

The examples here and in `manual/` are those of 1364b97's manual. They stay as they are when today's manual
changes. To break one on purpose, change it here and give the upgrade step in the changelog.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from typer.testing import CliRunner

from shoplore_cli.main import app
from shoplore_cli.services import Service
from tests.harness.callers import Caller
from tests.harness.connecting import connect, use
from tests.harness.facts import approve, contact, document, export, inbox, look_up, resolve, saying, texts
from tests.harness.stack import TIMEOUT, wait_until

EXAMPLES = Path(__file__).with_name("manual")
PRICES = "Item,Takeaway,Eat in\nPASTRIES,,\nCroissant,£3.20,£3.80\nCinnamon bun,£3.90,£4.50\n"


@pytest.fixture
def owner(person):
    return person.new_business(facts=True)


@pytest.fixture
def run(stack, tmp_path):
    """Runs a command in an empty folder, and gives what it printed."""

    def run_command(*command, **variables):
        env = os.environ | {"URL": stack.url, "NO_PROXY": "127.0.0.1"} | variables
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=TIMEOUT)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run_command


@pytest.fixture
def run_script(run):
    return lambda name, **variables: run("bash", "-eo", "pipefail", EXAMPLES / name, **variables)


def replies_in(printed):
    """The JSON objects that several calls of curl have printed one after another."""
    while printed := printed.lstrip():
        reply, end = json.JSONDecoder().raw_decode(printed)
        printed = printed[end:]
        yield reply


def test_the_readmes_price_list(stack, owner, ai, tmp_path):
    def send_and_approve(prices):
        (tmp_path / "prices.csv").write_text(prices)
        options = ("--document", "Price list", "--url", stack.url, "--key", ai.token)
        printed = stack.run("import", tmp_path / "prices.csv", *options).stdout
        approve(owner, owner.get("/api/imports")["imports"][0])
        return printed

    def answer():
        return use(ai, "search_facts", query="How much is a croissant to eat in?")["facts"][0]["text"]

    assert "prices.csv → Price list: 2 new, 0 changed, 0 removed" in send_and_approve(PRICES)
    assert answer() == "PASTRIES: Croissant. Takeaway: £3.20. Eat in: £3.80"
    assert "0 new, 1 changed, 0 removed" in send_and_approve(PRICES.replace("£3.80", "£3.95"))
    assert answer() == "PASTRIES: Croissant. Takeaway: £3.20. Eat in: £3.95"


def test_the_quickstarts_walk(start_stack, run_script):
    # Its own, since the walk signs up under fixed addresses.
    stack = start_stack()
    [invite] = re.findall(r"/invite/(\S+)", stack.run("invite").stdout)
    promised = re.findall(r"  # (.+)", (EXAMPLES / "quickstart.sh").read_text())

    printed = run_script("quickstart.sh", INVITE=invite, URL=stack.url)

    assert len(promised) == 6
    assert re.search(".*".join(map(re.escape, promised)), printed, re.DOTALL), printed


def test_the_api_pages_three_reads(owner, ai, run_script):
    owner.put("/api/business", {"sections": {"what": "A corner cafe."}})
    ai.put("/api/business", {"sections": {"what": "A nightclub."}})
    owner.add("We give a refund within 14 days.")
    owner.add("Delivery costs £6.")

    page, found, context = replies_in(run_script("api.sh", KEY=ai.token))

    assert page["sections"]["what"] == "A corner cafe."
    assert found["facts"][0]["text"] == "We give a refund within 14 days."
    assert "Delivery costs £6." in context["text"]


def test_a_retried_request_counts_once(owner, agent, run_script):
    same = {"TOKEN": agent.token, "UUID": str(uuid4())}

    first, second = (json.loads(run_script("retries.sh", **same)) for _ in range(2))

    assert first["fact"]["text"] == second["fact"]["text"] == saying(owner, "Xero invoices")["text"]


def test_an_edition_is_sent_reviewed_approved_and_undone(owner, ai, run_script, tmp_path):
    (tmp_path / "prices.xlsx").write_text(PRICES)  # A file's format is told from its content.
    prices = document(owner, "Counter prices")
    made, sent = replies_in(run_script("documents.sh", KEY=ai.token, ID=prices["id"]))
    path = f"/api/imports/{sent['id']}"
    assert (made["name"], sent["documentId"]) == ("Price list", prices["id"])

    wait_until(lambda: owner.get(path)["status"] == "pending", "the file to be read")
    croissant, bun = owner.get(f"{path}/rows")["rows"]
    assert (owner.get(path)["counts"]["new"], croissant["change"]) == (2, "new")
    approve(owner, sent, skip=[bun["id"]], edits={croissant["id"]: "A croissant is £3.20."})
    assert texts(owner) == ["A croissant is £3.20."]
    owner.post(f"{path}/undo")
    assert texts(owner) == []


def test_a_fact_is_replaced_at_once_or_through_review(owner, ai):
    old = owner.add("Sourdough is £7.50.")

    added = ai.post("/api/facts", {"text": "Sourdough is £7.90 now."})
    assert [fact["id"] for fact in added["similar"]] == [old["id"]]
    ai.post("/api/facts", {"text": "Sourdough is £7.90 now.", "replaces": old["id"]})
    [item] = inbox(owner)
    resolve(owner, item, "keep_new")
    newest = owner.add("Sourdough is £8.20 now.", replaces=added["fact"]["id"])

    assert texts(owner) == ["Sourdough is £8.20 now."]
    assert look_up(owner, added["fact"])["replacedBy"] == newest["id"]


def test_a_contact_is_filled_in_for_each_reader(owner):
    aisha = contact(owner, "Aisha Khan", "head baker", otherNames=["Aisha"], phone="07700 900456")
    owner.add("Aisha opens. Call +44 7700 900456.", visibility="public")

    assert texts(owner) == ["Aisha Khan opens. Call 07700 900456."]
    assert texts(owner.key(facts=True, sees="public")) == ["[head baker] opens. Call [phone]."]
    owner.delete(f"/api/contacts/{aisha['id']}")
    assert texts(owner) == ["[person] opens. Call [phone]."]


def test_every_tool_takes_its_arguments(owner):
    connector = connect(owner)
    fact, project = owner.add("Local delivery costs £6."), owner.post("/api/projects", {"name": "Website"})
    what = {"sections": {"what": "A bakery."}}

    use(connector, "update_business_memory", **what, baseVersion=0, allowClear=False)
    assert use(connector, "get_business_memory")["sections"]["what"] == "A bakery."
    assert use(connector, "get_business_memory", history=True)["versions"][0]["changed"] == ["what"]
    assert [each["name"] for each in use(connector, "list_projects")["projects"]] == ["Website"]
    assert "A bakery." in json.dumps(use(connector, "get_project_context", projectId=project["id"]))
    context = use(connector, "get_context", query="delivery", maxTokens=500)
    assert "Local delivery" in context["text"]
    found = use(connector, "search_facts", query="delivery zeppelin", also=["shipping"], limit=5)
    assert [(hit["id"], hit["text"]) for hit in found["facts"]] == [(fact["id"], fact["text"])]
    assert {"business", "today", "timezone"} <= found.keys()
    assert "zeppelin" in found["unmatched"]

    use(connector, "add_fact", text="We close for August.", validFrom="2099-08-01", validUntil="2099-08-31")
    use(connector, "note_system_read", system="The till", count=3)
    use(connector, "propose_correction", factId=fact["id"], text="Local delivery costs £7.")
    use(connector, "retire_fact", factId=saying(owner, "August")["id"], reason="We stay open.")
    use(connector, "ask_owner", text="Do you sell gift cards?")
    assert sorted(item["kind"] for item in inbox(owner)) == ["proposal", "proposal", "question"]

    best = use(connector, "search", path="/mcp/knowledge", query="delivery")["results"][0]
    fetched = use(connector, "fetch", path="/mcp/knowledge", id=best["id"])
    assert {"id", "title", "text", "url", "metadata"} <= fetched.keys()
    assert "Local delivery costs £6." in fetched["text"]


def test_the_export_has_its_fields(owner):
    owner.add("We open at 7:30 on weekdays.")

    file = json.loads(export(owner))

    assert file["format"] == "shoplore-memory"
    assert {"business", "exportedAt", "sections", "interview", "brief", "keep", "contacts"} <= file.keys()
    assert file["facts"][0].keys() >= {
        *("id", "text", "source", "sourceLabel", "status", "addedBy", "createdAt", "updatedAt", "validUntil"),
        *("importedAt", "origin", "earlierWordings", "withdrawnAt", "withdrawReason"),
    }


def test_the_generated_python_client(stack, ai, run, tmp_path):
    (tmp_path / "config.yml").write_text("post_hooks: []")
    options = ("--meta", "none", "--output-path", "shoplore_client", "--config", "config.yml")
    run(
        sys.executable,
        "-m",
        "openapi_python_client",
        "generate",
        "--url",
        f"{stack.url}/openapi.json",
        *options,
    )
    code = (EXAMPLES / "clients.py.txt").read_text()

    printed = run(sys.executable, "-c", code, SHOPLORE_URL=stack.url, SHOPLORE_TOKEN=ai.token)

    assert printed.splitlines() == ["A corner cafe.", "Oat milk costs 50 cents extra."]


def test_each_service_can_be_monitored(stack):
    for service in Service:
        operator = Caller(stack.service_url(service), token=stack.operator_token)
        assert [operator.send("GET", path).status_code for path in ("/healthz", "/readyz", "/logs")] == [
            200
        ] * 3
        metrics = operator.send("GET", "/metrics").text
        for name in (f"{service.identifier}_running", "request_seconds", "requests_in_flight", "pool_in_use"):
            assert f"shoplore_{name}" in metrics
    assert Caller(stack.url, token=stack.operator_token).send("GET", "/ops/health").ok


@pytest.mark.parametrize(
    "command",
    [
        "up --host 127.0.0.1 --port 8080 --domain shop.example.com --backup-dir backups --home home",
        "service --install --domain shop.example.com --backup-dir backups",
        "logs gateway --level warning --request-id 1 -n 100 -f --json",
        "restore shop.backup --home home --replace --keep-credentials",
        "backup shop.backup --replace",
        "mcp --url http://127.0.0.1:8080/mcp",
        *("doctor", "status --json", "demo", "serve gateway"),
        *("reset-link robin@example.com", "remove-second-factor robin@example.com"),
    ],
)
def test_the_commands_take_their_options(command):
    """`--help` stops the command from running, but not an unknown option from being refused."""
    result = CliRunner().invoke(app, [*command.split(), "--help"])

    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("service", "words"),
    [(Service.GATEWAY, ["after-restore", "--keep-credentials"]), (Service.FACT_MEMORY, ["after-restore"])],
)
def test_the_after_restore_commands_still_parse(service, words):
    """With no settings they stop at the first one, which is past the command line."""
    result = subprocess.run([*service.command, *words], env={}, capture_output=True, text=True)

    assert "SHOPLORE_DATABASE_URL is not set" in result.stderr
