"""The dashboard's wording for roles, errors and counts."""

from collections.abc import Mapping, Sequence

from shoplore_common import private_words
from shoplore_common.contracts.attribution import Author
from shoplore_common.contracts.imports import Counts
from shoplore_common.errors import Refusal
from shoplore_common.identity import Role, Visibility
from shoplore_gateway.domain.accounts import Departure, DepartureReason
from shoplore_gateway.translation import translate

ROLES: dict[Role, str] = {
    "owner": "Can do everything, including export and delete",
    "admin": "Confirms, corrects and manages people and connections",
    "developer": "Edits the Business page and adds facts",
    "viewer": "Reads, and changes nothing",
    "intern": "Adds facts, writes check-ins and connects an agent",
}

# What each placeholder stands for.
KINDS = {
    "person": "name",
    "email": "email address",
    "phone": "phone number",
    "card": "card number",
    "id": "id or bank number",
    "address": "street address",
    "secret": "secret",
    "birthdate": "birth date",
    "handle": "social media name",
}

# The kinds that can be a contact's detail, each under a field of the same name.
CONTACT_DETAILS = ("phone", "email", "address")

# Words about money and plans, for which "Owners only" is suggested. The script uses this pattern too.
PRIVATE_WORDS = private_words.ANYWHERE

# Who may know something: (value, label, hint).
VISIBILITY_CHOICES: list[tuple[Visibility, str, str]] = [
    ("public", "Customers", "Anyone, even through a website’s chatbot. For prices, hours and policies."),
    ("team", "Team", "Everyone who works with you, and their AIs. For how the work is done."),
    ("owners", "Owners only", "Owners and admins. For wages, costs and plans."),
]
# What a key or connector may read: (value, label, hint).
SEES_CHOICES: list[tuple[Visibility, str, str]] = [
    (
        "public",
        "Only what is for customers",
        "For a website’s chatbot. It can read and leave questions, but not change anything.",
    ),
    ("team", "What the team may know", "Everything but what is marked “Owners only”."),
    ("owners", "Everything", "Also what is marked “Owners only”, such as wages and plans."),
]

NOT_A_MEMBER = (
    "You are not a member of this business, or it was deleted. Its owner can send you an invite link."
)
_DEPARTURES: dict[DepartureReason, str] = {
    "left": "You left {name}.",
    "removed": "You are no longer a member of {name}.",
    "internship_ended": "Your internship at {name} has ended.",
}

_PROGRAMS = {"key": "{name} (a key)", "connector": "{name} (an AI)", "agent": "{name} (an agent)"}


def refusal_text(refused: Refusal) -> str:
    problem = refused.problem
    if problem.code == "invalid" and problem.fields:
        return " ".join(dict.fromkeys(translate(each.message) for each in problem.fields))
    return translate(problem.message)


def find_private_words(text: str) -> str | None:
    """Returns the first words in a text that suggest it is about money or plans."""
    found = PRIVATE_WORDS.search(text)
    return found[0] if found else None


def departure(ended: Departure) -> str:
    return f"{_DEPARTURES[ended.reason].format(name=ended.name)} Its owner can invite you again."


def author(who: Author) -> str:
    """Names who did something, as in "Claude (for Kit)", so that no program can pass for a person."""
    if who.kind in _PROGRAMS and not who.holder:
        return _PROGRAMS[who.kind].format(name=who.name)
    return f"{who.name} (for {who.holder.name})" if who.holder else who.name


def pluralize(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"


def join_with_and(things: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


def changes(counts: Counts) -> str:
    """Sums up an import, as in "12 new, 2 changed and 1 removed"."""
    parts = {"new": counts.new, "changed": counts.changed, "removed": counts.removed}
    return join_with_and([f"{count:,} {word}" for word, count in parts.items() if count]) or "no changes"


def replaced(counts: Mapping[str, int]) -> str:
    """Says what was replaced, as a sentence to append to another. Empty if nothing was."""
    kinds = [pluralize(count, KINDS.get(kind, kind)) for kind, count in counts.items()]
    return f" We replaced {join_with_and(kinds)}." if kinds else ""
