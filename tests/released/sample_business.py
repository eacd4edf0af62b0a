"""Fills a business with one of everything that a release stores, and reads it all back."""

import pyotp

from tests.harness.callers import PASSWORD, sign_up
from tests.harness.connecting import App
from tests.harness.facts import brief, correct, erase, interview, saying, withdraw
from tests.released import sample_documents

ERASED = "The spare till key hangs behind the quince jam."
BRIEF = """\
# Bread
Sourdough is baked on Fridays.
- Rye needs two days' notice.

# What we do not do
Wedding cakes
Deliveries outside the town
"""
WAITING_IMPORT = b"Gift cards never expire.\nLeftover bread goes to the food bank at closing.\n"
SECTIONS = {
    "what": "A neighbourhood bakery and café with twelve seats.",
    "offer": "Sourdough loaf, £4.50\nCardamom bun, £3",
    "brand": {"colors": "Juniper green", "voice": "Warm and brief."},
    "place": {"hours": "Tuesday to Saturday, 7:00 to 15:00"},
    "goals": "Two more wholesale cafés by summer.",
}
READS = [
    *("/api/workspace", "/api/members", "/api/invites", "/api/projects"),
    *("/api/keys", "/api/agent-tokens", "/api/connectors"),
    *("/api/business", "/api/business?view=confirmed", "/api/business?view=history"),
    *(
        "/api/memory",
        "/api/facts?status=all&limit=200",
        "/api/facts?limit=200",
        "/api/facts?status=withdrawn",
    ),
    *("/api/sources", "/api/redaction/keep", "/api/review", "/api/imports", "/api/activity?limit=200"),
    *("/api/documents", "/api/contacts", "/api/webhooks"),
]


def fill(url, webhook_url):
    """Gives the owner, and the secrets with which its people and programs can come back."""
    owner = sign_up(url).new_business("Juniper Bakery", timezone="Europe/London", country="GB")
    intern = owner.invite("intern")
    admin = owner.invite("admin")
    invite = owner.post("/api/invites", {"role": "developer"})["token"]
    owner.put("/api/business", {"sections": SECTIONS})
    owner.post("/api/business/confirm")
    owner.put("/api/redaction/keep", {"terms": ["Victoria Sponge"]})
    interview(owner, closed="Sundays and Mondays", payment="Card or cash at the counter")
    brief(owner, BRIEF)
    owner.post("/api/memory/on", {"agree": True})

    project = owner.post("/api/projects", {"name": "Website"})
    key, agent, app = owner.key(facts=True), intern.agent(), App(url)
    project_key = owner.key("read", projectId=project["id"], sections=["what", "offer"])
    revoked_key = owner.key()
    owner.delete(f"/api/keys/{revoked_key.id}")
    connector = app.sign_in(owner)
    key.put("/api/business", {"sections": {"policies": "Cakes need three days’ notice."}})
    _add_facts(owner, intern, key, agent)

    owner.post(f"/api/imports/{owner.upload(b'The oven is serviced every March.')['id']}/approve")
    waiting = owner.upload(WAITING_IMPORT)
    documents = sample_documents.fill(owner, key)
    _add_private_and_dated_facts(owner, key)
    # An action that no test causes, since nothing listens at this address once the recording is over.
    webhook = admin.post("/api/webhooks", {"url": webhook_url, "actions": ["project.delete"]})
    return owner, {
        "email": owner.email,
        "cookies": owner.cookies,
        "workspace": owner.workspace,
        "invite": invite,
        "project": project["id"],
        "key": key.token,
        "projectKey": project_key.token,
        "revokedKey": revoked_key.token,
        "agent": agent.token,
        "client": app.id,
        "accessToken": connector["access_token"],
        "refreshToken": connector["refresh_token"],
        "waitingImport": waiting["id"],
        "publicKey": owner.key("read", facts=True, sees="public").token,
        "webhook": {"id": webhook["id"], "secret": webhook["secret"]},
        "admin": {
            "id": admin.id,
            "email": admin.email,
            "key": admin.key(facts=True, sees="owners", trusted=True).token,
        }
        | _add_second_factor(admin),
    } | documents


def _add_facts(owner, intern, key, agent):
    owner.add("Sarah Miller opens the shop on Saturdays; ring 020 7946 0018.")
    owner.add("Victoria Sponge is our best seller.")
    owner.add("Hot cross buns are on the counter.", validUntil="2099-04-30")
    correct(owner, owner.add("The bread class takes six people."), "The bread class takes eight people.")
    withdraw(owner, key.add("We serve soup at lunchtime."), reason="That was only for one winter.")
    erase(owner, owner.add(ERASED))
    owner.add("Local delivery costs £6.")
    key.add("Local delivery costs £8.")
    parking = agent.add("Customers can park behind the shop.")
    agent.post(f"/api/facts/{parking['id']}/propose", {"text": "Customers can park for 30 minutes."})
    key.post("/api/questions", {"text": "Do you make vegan birthday cakes?"})
    agent.post("/api/system-reads", {"system": "Square orders", "count": 4})
    intern.post("/api/checkins", {"text": "Cardamom buns sell out by ten on Saturdays."})


def _add_private_and_dated_facts(owner, key):
    owner.patch(f"/api/facts/{saying(owner, 'Wedding cakes')['id']}", {"visibility": "owners"})
    owner.add("We may sell the van next spring.", visibility="owners")
    hire = owner.add("Hiring the back room is £40 an evening.", visibility="public")
    owner.add("Hiring the back room is £45 an evening.", replaces=hire["id"], validFrom="2099-02-01")
    key.add("Wholesale: Burger roll. Per dozen: £7.80")


def _add_second_factor(person):
    uri = person.post("/api/me/second-factor", {"password": PASSWORD})["uri"]
    confirmed = person.post("/api/me/second-factor/confirm", {"code": pyotp.parse_uri(uri).now()})
    return {"authenticator": uri, "recoveryCodes": confirmed["recoveryCodes"]}


def read_all(owner, secrets):
    imports = [f"/api/imports/{secrets[name]}" for name in ("waitingImport", "waitingEdition")]
    return {path: owner.get(path) for path in [*READS, *imports, *(f"{each}/rows" for each in imports)]}
