"""Tells an event as one whole sentence. `who` did it, and `name` is the member, key or AI it was done to."""

# Each `match` is a table, and only looks complex.
# ruff: noqa: C901

from shoplore_common.contracts.activity import LoggedEvent
from shoplore_common.contracts.business import TITLES
from shoplore_common.i18n import Translatable, _, ngettext


def sentence(event: LoggedEvent, who: str, name: str) -> Translatable:
    """Returns the most exact one. A newer service may send a detail or an action that is not known here."""
    return (
        _by_detail(event, who, name)
        or _by_change_to_credential(event, who, name)
        or _by_role(event, who, name)
        or _by_action(event, who, name)
        or _("%(who)s made a change.", who=who)
    )


def _by_detail(event: LoggedEvent, who: str, name: str) -> Translatable | None:
    count = _count(event)
    match event.action, event.detail:
        case "webhook.switch_off", "member_left":
            return _("%(who)s switched off a webhook, because its maker is no longer a member.", who=who)
        case "webhook.switch_off", "role_changed":
            return _("%(who)s switched off a webhook, because its maker’s role changed.", who=who)
        case "webhook.switch_off", "secrets_lost":
            return _("%(who)s switched off a webhook whose secret was lost in a restore.", who=who)
        case "workspace.restore", "secrets_lost":
            return _(
                "%(who)s was restored from a backup without its sealing key, so everyone’s second factor "
                "was removed.",
                who=who,
            )
        case "business.confirm", "by_editing":
            return _("%(who)s changed what apps and customers read of the Business page.", who=who)
        case "fact.add", "checkin":
            return ngettext(
                "%(who)s wrote a weekly check-in, which added a fact.",
                "%(who)s wrote a weekly check-in, which added %(count)s facts.",
                count,
                who=who,
            )
        case "fact.update", "dates":
            return ngettext(
                "%(who)s changed the dates of a fact.",
                "%(who)s changed the dates of %(count)s facts.",
                count,
                who=who,
            )
        case "fact.update", "made_public":
            return ngettext(
                "%(who)s opened a fact to customers.",
                "%(who)s opened %(count)s facts to customers.",
                count,
                who=who,
            )
        case "fact.update", "made_team":
            return ngettext(
                "%(who)s set a fact for the team.",
                "%(who)s set %(count)s facts for the team.",
                count,
                who=who,
            )
        case "fact.update", "made_owners":
            return ngettext(
                "%(who)s limited a fact to owners.",
                "%(who)s limited %(count)s facts to owners.",
                count,
                who=who,
            )
        case "fact.update", "relinked":
            return ngettext(
                "%(who)s put a name from Team and suppliers back into a fact.",
                "%(who)s put a name from Team and suppliers back into %(count)s facts.",
                count,
                who=who,
            )
        case "member.update", "end_date":
            return _("%(who)s changed the last day of %(name)s’s internship.", who=who, name=name)
    return None


def _by_change_to_credential(event: LoggedEvent, who: str, name: str) -> Translatable | None:
    match event.action, event.detail:
        case "key.update", "facts_allowed":
            return _("%(who)s allowed the key “%(name)s” to use facts.", who=who, name=name)
        case "key.update", "facts_stopped":
            return _("%(who)s stopped the key “%(name)s” from using facts.", who=who, name=name)
        case "key.update", "sees_public":
            return _("%(who)s limited the key “%(name)s” to what is for customers.", who=who, name=name)
        case "key.update", "sees_team":
            return _("%(who)s set the key “%(name)s” to see what the team may know.", who=who, name=name)
        case "key.update", "sees_owners":
            return _(
                "%(who)s let the key “%(name)s” see everything, “Owners only” included.", who=who, name=name
            )
        case "key.update", "trusted":
            return _(
                "%(who)s trusted the key “%(name)s” to correct facts without Review.", who=who, name=name
            )
        case "key.update", "untrusted":
            return _("%(who)s stopped trusting the key “%(name)s”.", who=who, name=name)
        case "connector.update", "facts_allowed":
            return _("%(who)s allowed “%(name)s” to use facts.", who=who, name=name)
        case "connector.update", "facts_stopped":
            return _("%(who)s stopped “%(name)s” from using facts.", who=who, name=name)
        case "connector.update", "sees_public":
            return _("%(who)s limited “%(name)s” to what is for customers.", who=who, name=name)
        case "connector.update", "sees_team":
            return _("%(who)s set “%(name)s” to see what the team may know.", who=who, name=name)
        case "connector.update", "sees_owners":
            return _("%(who)s let “%(name)s” see everything, “Owners only” included.", who=who, name=name)
        case "connector.update", "trusted":
            return _("%(who)s trusted “%(name)s” to correct facts without Review.", who=who, name=name)
        case "connector.update", "untrusted":
            return _("%(who)s stopped trusting “%(name)s”.", who=who, name=name)
        case "key.revoke", "project_deleted":
            return _("%(who)s revoked the key “%(name)s”, by deleting its project.", who=who, name=name)
        case "key.revoke", "member_left":
            return _("%(who)s ended the key “%(name)s”, because a member has gone.", who=who, name=name)
        case "key.revoke", "role_changed":
            return _("%(who)s ended the key “%(name)s”, because a member’s role changed.", who=who, name=name)
        case "connector.revoke", "member_left":
            return _("%(who)s ended “%(name)s”, because a member has gone.", who=who, name=name)
        case "connector.revoke", "reconnected":
            return _(
                "%(who)s ended the older connection of “%(name)s”, by connecting it again.",
                who=who,
                name=name,
            )
        case "connector.revoke", "token_reused":
            return _(
                "%(who)s disconnected “%(name)s”, because its sign-in was used from two places.",
                who=who,
                name=name,
            )
        case "agent_token.revoke", "member_left":
            return _(
                "%(who)s ended the agent token “%(name)s”, because a member has gone.", who=who, name=name
            )
        case "agent_token.revoke", "memory_off":
            return _("%(who)s revoked the agent token “%(name)s”, by turning memory off.", who=who, name=name)
    return None


def _by_role(event: LoggedEvent, who: str, name: str) -> Translatable | None:
    match event.action, event.detail:
        case "invite.create", "owner":
            return _("%(who)s made an invite link for an owner.", who=who)
        case "invite.create", "admin":
            return _("%(who)s made an invite link for an admin.", who=who)
        case "invite.create", "developer":
            return _("%(who)s made an invite link for a developer.", who=who)
        case "invite.create", "viewer":
            return _("%(who)s made an invite link for a viewer.", who=who)
        case "invite.create", "intern":
            return _("%(who)s made an invite link for an intern.", who=who)
        case "member.join", "owner":
            return _("%(who)s joined as an owner.", who=who)
        case "member.join", "admin":
            return _("%(who)s joined as an admin.", who=who)
        case "member.join", "developer":
            return _("%(who)s joined as a developer.", who=who)
        case "member.join", "viewer":
            return _("%(who)s joined as a viewer.", who=who)
        case "member.join", "intern":
            return _("%(who)s joined as an intern.", who=who)
        case "member.update", "owner":
            return _("%(who)s made %(name)s an owner.", who=who, name=name)
        case "member.update", "admin":
            return _("%(who)s made %(name)s an admin.", who=who, name=name)
        case "member.update", "developer":
            return _("%(who)s made %(name)s a developer.", who=who, name=name)
        case "member.update", "viewer":
            return _("%(who)s made %(name)s a viewer.", who=who, name=name)
        case "member.update", "intern":
            return _("%(who)s made %(name)s an intern.", who=who, name=name)
    return None


def _by_action(event: LoggedEvent, who: str, name: str) -> Translatable | None:
    count = _count(event)
    match event.action:
        case "business.update":
            cards = [_("“%(name)s”", name=TITLES[section]) for section in event.sections or ()]
            return _("%(who)s changed %(cards)s.", who=who, cards=cards)
        case "business.confirm":
            return _("%(who)s confirmed the Business page.", who=who)
        case "business.erase_version":
            return _("%(who)s erased an old version of the Business page.", who=who)
        case "business.erase_text":
            return _("%(who)s erased some text from the history of the Business page.", who=who)
        case "memory.on":
            return _("%(who)s turned on business memory.", who=who)
        case "memory.off":
            return _("%(who)s turned off and deleted business memory.", who=who)
        case "memory.export":
            return _("%(who)s exported the memory.", who=who)
        case "fact.add":
            return ngettext("%(who)s added a fact.", "%(who)s added %(count)s facts.", count, who=who)
        case "fact.correct":
            return ngettext("%(who)s corrected a fact.", "%(who)s corrected %(count)s facts.", count, who=who)
        case "fact.withdraw":
            return ngettext("%(who)s withdrew a fact.", "%(who)s withdrew %(count)s facts.", count, who=who)
        case "fact.restore":
            return ngettext("%(who)s restored a fact.", "%(who)s restored %(count)s facts.", count, who=who)
        case "fact.erase":
            return ngettext("%(who)s erased a fact.", "%(who)s erased %(count)s facts.", count, who=who)
        case "fact.update":
            return ngettext(
                "%(who)s changed the dates of a fact, or who sees it.",
                "%(who)s changed the dates of %(count)s facts, or who sees them.",
                count,
                who=who,
            )
        case "fact.confirm":
            return _("%(who)s said that a fact is still true.", who=who)
        case "review.conflict":
            return _("%(who)s added something that seems to disagree with another fact.", who=who)
        case "import.undo":
            return _("%(who)s undid an import.", who=who)
        case "document.create":
            return _("%(who)s added a document.", who=who)
        case "document.update":
            return _("%(who)s changed a document’s name, or who sees it.", who=who)
        case "document.delete":
            return _("%(who)s deleted a document.", who=who)
        case "contact.create":
            return _("%(who)s added someone to Team and suppliers.", who=who)
        case "contact.update":
            return _("%(who)s changed an entry in Team and suppliers.", who=who)
        case "contact.delete":
            return _("%(who)s deleted an entry from Team and suppliers.", who=who)
        case "connector.token_reused":
            return _(
                "%(who)s refused an out-of-date sign-in from “%(name)s”, which is still connected. That "
                "is usually a second window. If you do not recognize it, revoke it.",
                who=who,
                name=name,
            )
        case "source.update":
            return _("%(who)s updated the interview or brief.", who=who)
        case "source.delete":
            return _("%(who)s deleted the interview or brief.", who=who)
        case "keep.update":
            return _("%(who)s changed the keep list.", who=who)
        case "review.propose":
            return _("%(who)s suggested a correction.", who=who)
        case "review.publish":
            return _("%(who)s asked to show something to customers.", who=who)
        case "review.ask":
            return _("%(who)s asked a question.", who=who)
        case "review.resolve":
            return _("%(who)s settled an item in Review.", who=who)
        case "import.upload":
            return _("%(who)s sent an import for approval.", who=who)
        case "import.approve" if not count:
            return _("%(who)s approved an import.", who=who)
        case "import.approve":
            return ngettext(
                "%(who)s approved an import of a fact.",
                "%(who)s approved an import of %(count)s facts.",
                count,
                who=who,
            )
        case "import.reject":
            return _("%(who)s threw an import away.", who=who)
        case "workspace.create":
            return _("%(who)s set up this business.", who=who)
        case "workspace.update":
            return _("%(who)s changed the business’s details.", who=who)
        case "workspace.restore":
            return _("%(who)s was restored from a backup.", who=who)
        case "workspace.require_second_factor":
            return _("%(who)s required a second factor of owners and admins.", who=who)
        case "workspace.waive_second_factor":
            return _("%(who)s stopped requiring a second factor.", who=who)
        case "webhook.create":
            return _("%(who)s added a webhook.", who=who)
        case "webhook.update":
            return _("%(who)s changed a webhook.", who=who)
        case "webhook.delete":
            return _("%(who)s deleted a webhook.", who=who)
        case "webhook.test":
            return _("%(who)s sent a test to a webhook.", who=who)
        case "webhook.switch_off":
            return _("%(who)s switched off a webhook that no longer works.", who=who)
        case "invite.create":
            return _("%(who)s made an invite link.", who=who)
        case "invite.cancel":
            return _("%(who)s cancelled an invite.", who=who)
        case "member.join":
            return _("%(who)s joined.", who=who)
        case "member.update":
            return _("%(who)s changed the membership of %(name)s.", who=who, name=name)
        case "member.remove" if event.target_id == event.actor.id:
            return _("%(who)s left the business.", who=who)
        case "member.remove":
            return _("%(who)s ended the membership of %(name)s.", who=who, name=name)
        case "project.create":
            return _("%(who)s added the project “%(name)s”.", who=who, name=name)
        case "project.delete":
            return _("%(who)s deleted the project “%(name)s”.", who=who, name=name)
        case "key.create":
            return _("%(who)s made the key “%(name)s”.", who=who, name=name)
        case "key.update":
            return _("%(who)s changed what the key “%(name)s” may do.", who=who, name=name)
        case "key.revoke":
            return _("%(who)s revoked the key “%(name)s”.", who=who, name=name)
        case "connector.create":
            return _("%(who)s connected “%(name)s”.", who=who, name=name)
        case "connector.update":
            return _("%(who)s changed what “%(name)s” may do.", who=who, name=name)
        case "connector.revoke":
            return _("%(who)s disconnected “%(name)s”.", who=who, name=name)
        case "agent_token.create":
            return _("%(who)s made the agent token “%(name)s”.", who=who, name=name)
        case "agent_token.revoke":
            return _("%(who)s revoked the agent token “%(name)s”.", who=who, name=name)
    return None


def _count(event: LoggedEvent) -> int:
    return 1 if event.count is None else event.count
