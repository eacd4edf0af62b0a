"""The words of each mail. They hold names, counts and links, and never a fact's or a section's text."""

from dataclasses import dataclass

from shoplore_common.i18n import _, join, ngettext
from shoplore_common.identity import Role
from shoplore_common.text import printable


@dataclass(frozen=True)
class Letter:
    """Its words are marked for translation, and are put into the reader's language as it is sent."""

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
    return Letter(
        _("%(inviter)s invited you to %(business)s on Shoplore", inviter=inviter, business=business),
        [
            join(_invitation(inviter, business, role), _("To join, open:")),
            url,
            _("The link works once, for seven days from the invite. If you did not expect it, ignore it."),
        ],
    )


def verification(url: str) -> Letter:
    return Letter(
        _("Verify your email address for Shoplore"),
        [
            _("To confirm that this address belongs to your Shoplore account, open:"),
            url,
            _("The link works once, for a day. If you did not ask for it, do not open it."),
        ],
    )


def password_reset(url: str) -> Letter:
    return Letter(
        _("Choose a new Shoplore password"),
        [
            _("To choose a new password, open:"),
            url,
            _("The link works once, for an hour. If you did not ask for it, ignore it: nothing has changed."),
        ],
    )


def email_changed(origin: str) -> Letter:
    return _security_notice(_("Your Shoplore account has a new email address"), origin)


def second_factor_added(origin: str) -> Letter:
    return _security_notice(_("A second factor was added to your Shoplore account"), origin)


def second_factor_removed(origin: str) -> Letter:
    return _security_notice(_("The second factor was removed from your Shoplore account"), origin)


def digest(business: str, waiting: Waiting, home: str, unsubscribe_url: str) -> Letter | None:
    """Returns None if nothing waits. `home` is the address under which the business's pages are."""
    lines = [_above(words, f"{home}/{page}") for words, page in _what_waits(waiting)]
    if not lines:
        return None
    business = printable(business)
    return Letter(
        _("Waiting for you at %(business)s", business=business),
        [
            _("This is waiting for you at %(business)s.", business=business),
            *lines,
            _above(_("To change how often you get this:"), f"{home}/settings/profile"),
            _above(_("To stop it:"), unsubscribe_url),
        ],
        unsubscribe_url,
    )


def _what_waits(waiting: Waiting) -> list[tuple[str, str]]:
    """Returns the words for each kind of thing that waits, and the page that it waits on."""
    lines: list[tuple[str, str]] = []
    if count := waiting.review_items:
        lines.append((ngettext("%(count)s item in Review:", "%(count)s items in Review:", count), "review"))
    if count := waiting.imports:
        words = ngettext("%(count)s import to approve:", "%(count)s imports to approve:", count)
        lines.append((words, "review"))
    if count := waiting.unconfirmed_sections:
        words = ngettext(
            "%(count)s section of the Business page to confirm:",
            "%(count)s sections of the Business page to confirm:",
            count,
        )
        lines.append((words, "business"))
    if count := waiting.stopped_webhooks:
        words = ngettext(
            "%(count)s webhook that Shoplore has switched off:",
            "%(count)s webhooks that Shoplore has switched off:",
            count,
        )
        lines.append((words, "connections/webhooks"))
    if count := waiting.failing_documents:
        words = ngettext(
            "%(count)s document whose web address could not be fetched:",
            "%(count)s documents whose web address could not be fetched:",
            count,
        )
        lines.append((words, "documents"))
    return lines


def _invitation(inviter: str, business: str, role: Role) -> str:
    names = {"inviter": inviter, "business": business}
    return {
        "owner": _("%(inviter)s invited you to join %(business)s on Shoplore, as an owner.", **names),
        "admin": _("%(inviter)s invited you to join %(business)s on Shoplore, as an admin.", **names),
        "developer": _("%(inviter)s invited you to join %(business)s on Shoplore, as a developer.", **names),
        "viewer": _("%(inviter)s invited you to join %(business)s on Shoplore, as a viewer.", **names),
        "intern": _("%(inviter)s invited you to join %(business)s on Shoplore, as an intern.", **names),
    }[role]


def _above(words: str, url: str) -> str:
    return join(words, url, separator="\n")


def _security_notice(subject: str, origin: str) -> Letter:
    advice = _(
        "If you did not ask for this, tell whoever runs the Shoplore at %(origin)s at once.", origin=origin
    )
    return Letter(subject, [join(subject, ".", separator=""), advice])
