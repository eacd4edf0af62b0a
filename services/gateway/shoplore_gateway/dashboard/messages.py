"""The dashboard's wording for roles, errors and counts."""

from collections.abc import Callable, Mapping

from shoplore_common import private_words
from shoplore_common.contracts.attribution import Author
from shoplore_common.contracts.facts import VISIBILITY_LABELS
from shoplore_common.contracts.imports import Counts
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join, ngettext
from shoplore_common.identity import Role, Visibility
from shoplore_gateway.domain.accounts import Departure, DepartureReason
from shoplore_gateway.translation import translate

ROLE_LABELS: dict[Role, str] = {
    "owner": _("Owner"),
    "admin": _("Admin"),
    "developer": _("Developer"),
    "viewer": _("Viewer"),
    "intern": _("Intern"),
}
ROLES: dict[Role, str] = {
    "owner": _("Can do everything, including export and delete"),
    "admin": _("Confirms and corrects, and manages people and connections"),
    "developer": _("Edits the Business page and adds facts"),
    "viewer": _("Reads, and changes nothing"),
    "intern": _("Adds facts, writes check-ins and connects an agent"),
}

# What each placeholder stands for, counted.
KINDS: dict[str, Callable[[int], str]] = {
    "person": lambda count: ngettext("%(count)s name", "%(count)s names", count),
    "email": lambda count: ngettext("%(count)s email address", "%(count)s email addresses", count),
    "phone": lambda count: ngettext("%(count)s phone number", "%(count)s phone numbers", count),
    "card": lambda count: ngettext("%(count)s card number", "%(count)s card numbers", count),
    "id": lambda count: ngettext("%(count)s id or bank number", "%(count)s id or bank numbers", count),
    "address": lambda count: ngettext("%(count)s street address", "%(count)s street addresses", count),
    "secret": lambda count: ngettext("%(count)s secret", "%(count)s secrets", count),
    "birthdate": lambda count: ngettext("%(count)s birth date", "%(count)s birth dates", count),
    "handle": lambda count: ngettext("%(count)s social media name", "%(count)s social media names", count),
}

# The kinds that can be a contact's detail, each under a field of the same name.
CONTACT_DETAILS = ("phone", "email", "address")

# Words about money and plans, for which "Owners only" is suggested. The script uses this pattern too.
PRIVATE_WORDS = private_words.ANYWHERE

# Who may know something: (value, label, hint).
VISIBILITY_CHOICES: list[tuple[Visibility, str, str]] = [
    (
        "public",
        VISIBILITY_LABELS["public"],
        _("Anyone, even through a website’s chatbot. For prices, hours and policies."),
    ),
    (
        "team",
        VISIBILITY_LABELS["team"],
        _("Everyone who works with you, and their AIs. For how the work is done."),
    ),
    ("owners", VISIBILITY_LABELS["owners"], _("Owners and admins. For wages, costs and plans.")),
]
# What a key or connector may read: (value, label, hint).
SEES_CHOICES: list[tuple[Visibility, str, str]] = [
    (
        "public",
        _("Only what is for customers"),
        _("For a website’s chatbot. It can read and leave questions, but not change anything."),
    ),
    ("team", _("What the team may know"), _("Everything but what is marked “Owners only”.")),
    ("owners", _("Everything"), _("Also what is marked “Owners only”, such as wages and plans.")),
]

NOT_A_MEMBER = _(
    "You are not a member of this business, or it was deleted. Its owner can send you an invite link."
)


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
    reasons: dict[DepartureReason, str] = {
        "left": _("You left %(name)s.", name=ended.name),
        "removed": _("You are no longer a member of %(name)s.", name=ended.name),
        "internship_ended": _("Your internship at %(name)s has ended.", name=ended.name),
    }
    return join(reasons[ended.reason], _("Its owner can invite you again."))


def author(who: Author) -> str:
    """Names who did something, as in "Claude (for Kit)", so that no program can pass for a person."""
    if who.holder:
        # Translators: an AI or agent, and the person whom it works for.
        return _("%(name)s (for %(holder)s)", name=who.name, holder=who.holder.name)
    match who.kind:
        case "key":
            return _("%(name)s (a key)", name=who.name)
        case "connector":
            return _("%(name)s (an AI)", name=who.name)
        case "agent":
            return _("%(name)s (an agent)", name=who.name)
    return who.name


def changes(counts: Counts) -> str:
    """Sums up an import in the reader's language, as in "12 new, 2 changed and 1 removed"."""
    parts = [
        # Translators: these three count a file's rows, and are listed alone or after a colon.
        (counts.new, ngettext("%(count)s new", "%(count)s new", counts.new)),
        (counts.changed, ngettext("%(count)s changed", "%(count)s changed", counts.changed)),
        (counts.removed, ngettext("%(count)s removed", "%(count)s removed", counts.removed)),
    ]
    return translate([words for count, words in parts if count] or _("No changes"))


def counted(counts: Mapping[str, int]) -> list[str]:
    """Names how many there are of each kind of personal detail, as in "2 phone numbers"."""
    return [KINDS[kind](count) for kind, count in counts.items()]


def replaced(counts: Mapping[str, int]) -> str:
    """Says what was replaced, as a sentence to `join` to another. Empty if nothing was."""
    # Translators: a list such as "1 name and 2 phone numbers". Put it after a colon if its case would change.
    return _("We replaced %(details)s.", details=counted(counts)) if counts else ""
