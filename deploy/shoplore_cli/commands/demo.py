"""`shoplore demo`: loads an invented bakery through the public API."""

import secrets
from dataclasses import replace

from shoplore_cli.api_client import ApiClient
from shoplore_cli.operator_api import OperatorClient

_BUSINESS = {"name": "Juniper Bakery", "timezone": "America/Los_Angeles", "country": "US"}
_OFFER = (
    "Sourdough loaf, $8.50\nCardamom bun, $4\nBirthday cakes from $45\nSaturday bread class, $60 a person"
)
_SECTIONS = {
    "what": "A neighborhood bakery with twelve seats. We bake slow bread, buns and cakes to order.",
    "audience": "Families and commuters nearby, and four cafés that buy wholesale.",
    "offer": _OFFER,
    "brand": {"colors": "Juniper green and warm cream", "voice": "Warm and brief. No exclamation marks."},
    "place": {
        "hours": "Tuesday to Saturday, 7:00 to 15:00",
        "address": "12 Example Street",
        "contact": "hello@example.com",
    },
    "policies": "Cakes need three days’ notice and half up front. We refund in full until 48 hours before.",
    "goals": "Two more wholesale cafés by summer, and less bread left over at closing.",
}
_ANSWERS = {
    "closed": "Sundays, Mondays and the first week of August",
    "payment": "Card or cash at the counter. Cafés get a monthly invoice",
    "suppliers": "Flour comes every Tuesday, and butter and eggs every Thursday",
    "never": "Promising a same-day cake, or calling anything nut-free",
}
_BRIEF = "The intern’s project is an order form for cakes.\nThe form has to ask about allergies."
_CHECK_IN = (
    "Cardamom buns sell out by ten on Saturdays.\nMost cake orders arrive in the evening, after closing."
)
_PRICE_LIST = """\
Item,Takeaway,Eat in
PASTRIES,,
Croissant,$3.50,$4.00
Almond croissant,$4.25,$4.75
Cinnamon knot,$3.75,$4.25
DRINKS,,
Filter coffee,$3.00,$3.40
Flat white,$4.25,$4.90
Chai latte,$4.60,$5.10
"""
_CONTACTS = [
    {"name": "Sarah Miller", "otherNames": ["Sarah"], "role": "head baker"},
    {"name": "Tomás Rivera", "otherNames": ["Tomás"], "role": "oven engineer", "phone": "(503) 555-0142"},
]


class Caller(ApiClient):
    """A person or program of the demo."""

    def sign_up(self, name: str, email: str, password: str, invite: str) -> "Caller":
        details = {"name": name, "email": email, "password": password, "invite": invite}
        return replace(self, headers={"Cookie": self.send("POST /api/auth/signup", details)["cookie"]})

    def program(self, route: str, body: object) -> "Caller":
        return self.with_token(self.send(route, body)["token"])

    def add(self, text: str, **options: str) -> str:
        return str(self.send("POST /api/facts", {"text": text} | options)["fact"]["id"])


def load(gateway: OperatorClient) -> str:
    """Make new accounts and a new business, leaving existing ones alone, and give the sign-in details."""
    origin, _, invite = gateway.invite().rpartition("/invite/")
    anyone, tag, password = Caller(gateway.url), secrets.token_hex(2), secrets.token_urlsafe(12)
    emails = {role: f"{role}-{tag}@example.com" for role in ("owner", "developer", "intern")}

    owner = anyone.sign_up("Demo Owner", emails["owner"], password, invite)
    owner.send("POST /api/workspaces", _BUSINESS)
    developer, intern = (
        anyone.sign_up(
            f"Demo {role.title()}",
            emails[role],
            password,
            owner.send("POST /api/invites", {"role": role})["token"],
        )
        for role in ("developer", "intern")
    )
    owner.send("PUT /api/business", {"sections": _SECTIONS})
    has_facts = owner.send("GET /api/memory")["state"] != "unavailable"
    assistant = owner.program(
        "POST /api/keys", {"name": "Shop assistant", "access": "full", "facts": has_facts}
    )
    new_offer = _OFFER.replace("$8.50", "$9").replace("\nSaturday", "\nRye loaf on Fridays, $10\nSaturday")
    assistant.send("PUT /api/business", {"sections": {"offer": new_offer}})
    if has_facts:
        _answer_and_turn_on(owner)
        for contact in _CONTACTS:
            owner.send("POST /api/contacts", contact)
        _add_document(owner)
        _add_facts(owner, developer, intern, assistant)
    chat = {"name": "Website chat", "access": "read", "facts": has_facts, "sees": "public"}
    chat_key = owner.send("POST /api/keys", chat)["token"]

    accounts = "".join(f"\n  {role.title():<10} {email}" for role, email in emails.items())
    return (
        f"{_BUSINESS['name']} is loaded. Sign in at {origin}/signin\n{accounts}\n  Password   {password}\n\n"
        f"The website's chat has a key that sees only what is meant for customers: {chat_key}\n"
        "For an account of your own, run `shoplore invite`."
    )


def _answer_and_turn_on(owner: Caller) -> None:
    questions = {each["key"]: each["question"] for each in owner.send("GET /api/sources")["starterQuestions"]}
    answers = [{"key": key, "question": questions[key], "text": text} for key, text in _ANSWERS.items()]
    owner.send("PUT /api/sources/interview", {"answers": answers})
    owner.send("PUT /api/sources/brief", {"text": _BRIEF})
    owner.send("POST /api/memory/on", {"agree": True})


def _add_document(owner: Caller) -> None:
    """Approve a price list, then leave its next edition waiting, so that the differences can be seen."""
    document = owner.send("POST /api/documents", {"name": "Price list", "visibility": "public"})["id"]
    first = owner.upload(_PRICE_LIST.encode(), {"documentId": document})
    owner.send(f"POST /api/imports/{first['id']}/approve")
    second = _PRICE_LIST.replace("Flat white,$4.25", "Flat white,$4.50").replace(
        "Chai latte", "Hot chocolate"
    )
    owner.upload(second.encode(), {"documentId": document})


def _add_facts(owner: Caller, developer: Caller, intern: Caller, assistant: Caller) -> None:
    agent = intern.program("POST /api/agent-tokens", {"name": "Order form agent"})
    intern.send("POST /api/checkins", {"text": _CHECK_IN})
    agent.send("POST /api/system-reads", {"system": "Square orders", "count": 4})
    agent.add("The most ordered cake is lemon and poppy seed.")
    developer.add("The website takes its opening hours from the Business page.")
    owner.add("Sarah Miller opens the shop on Saturdays.")
    owner.add("For oven faults, call Tomás Rivera on (503) 555-0142.")
    owner.add("Gift cards never expire.", visibility="public")
    owner.add("Our margin on wholesale bread is 18%.", visibility="owners")
    owner.add("Local delivery costs $6.")
    assistant.add("Local delivery costs $8.")

    seats = owner.add("The bread class takes six people.")
    owner.send(f"POST /api/facts/{seats}/correct", {"text": "The bread class takes eight people."})
    soup = assistant.add("We serve soup at lunchtime.")
    owner.send(f"POST /api/facts/{soup}/withdraw", {"reason": "That was only for one winter."})
    parking = owner.add("Customers can park behind the shop.")
    agent.send(
        f"POST /api/facts/{parking}/propose", {"text": "Customers can park behind the shop for 30 minutes."}
    )
    assistant.send("POST /api/questions", {"text": "Do you make vegan birthday cakes?"})
