"""The words of each mail. They hold names, counts and links, and never a fact's or a section's text."""

from dataclasses import dataclass

from shoplore_common.identity import Role
from shoplore_common.text import printable


@dataclass(frozen=True)
class Letter:
    subject: str
    paragraphs: list[str]
    unsubscribe_url: str | None = None


@dataclass(frozen=True)
class Waiting:
    review_items: int
    imports: int
    unconfirmed_sections: int
    stopped_webhooks: int
    failing_documents: int = 0


def invite(inviter: str, business: str, role: Role, url: str) -> Letter:
    inviter, business = printable(inviter), printable(business)
    article = "an" if role[0] in "aio" else "a"
    return Letter(
        f"{inviter} invited you to {business} on Shoplore",
        [
            f"{inviter} invited you to join {business} on Shoplore, as {article} {role}. To join, open:",
            url,
            "The link works once, for seven days from the invite. If you did not expect it, ignore it.",
        ],
    )


def verification(url: str) -> Letter:
    return Letter(
        "Verify your email address for Shoplore",
        [
            "To confirm that this address belongs to your Shoplore account, open:",
            url,
            "The link works once, for a day. If you did not ask for it, do not open it.",
        ],
    )


def password_reset(url: str) -> Letter:
    return Letter(
        "Choose a new Shoplore password",
        [
            "To choose a new password, open:",
            url,
            "The link works once, for an hour. If you did not ask for it, ignore it: nothing has changed.",
        ],
    )


def email_changed(origin: str) -> Letter:
    return _security_notice("Your Shoplore account has a new email address", origin)


def second_factor_added(origin: str) -> Letter:
    return _security_notice("A second factor was added to your Shoplore account", origin)


def second_factor_removed(origin: str) -> Letter:
    return _security_notice("The second factor was removed from your Shoplore account", origin)


def digest(business: str, waiting: Waiting, home: str, unsubscribe_url: str) -> Letter | None:
    """Returns None if nothing waits. `home` is the address under which the business's pages are."""
    counts = [
        (waiting.review_items, "item", "in Review", "review"),
        (waiting.imports, "import", "to approve", "review"),
        (waiting.unconfirmed_sections, "section", "of the Business page to confirm", "business"),
        (waiting.stopped_webhooks, "webhook", "that Shoplore has switched off", "connections/webhooks"),
        (waiting.failing_documents, "document", "whose web address could not be fetched", "documents"),
    ]
    lines = [
        f"{count:,} {noun}{'' if count == 1 else 's'} {rest}:\n{home}/{page}"
        for count, noun, rest, page in counts
        if count
    ]
    if not lines:
        return None
    business = printable(business)
    return Letter(
        f"Waiting for you at {business}",
        [
            f"This is waiting for you at {business}.",
            *lines,
            f"To change how often you get this:\n{home}/settings/profile",
            f"To stop it:\n{unsubscribe_url}",
        ],
        unsubscribe_url,
    )


def _security_notice(what: str, origin: str) -> Letter:
    advice = f"If you did not ask for this, tell whoever runs the Shoplore at {origin} at once."
    return Letter(what, [f"{what}.", advice])
