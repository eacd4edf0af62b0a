"""Says in plain words all that a key, connector or agent token can reach, by asking the policy."""

from dataclasses import dataclass, replace
from typing import Self

from shoplore_common.contracts.business import PRIVATE_SECTIONS, SECTIONS, TITLES
from shoplore_common.i18n import _, pgettext
from shoplore_common.identity import Actor, Visibility
from shoplore_gateway.domain import policy
from shoplore_gateway.domain.credentials import AgentToken, Connector, Key
from shoplore_gateway.domain.policy import Permission, Principal

_FACTS: dict[Visibility, str] = {
    "public": _("It reads only the facts that are for customers."),
    "team": _("It reads the facts for customers and the team, but not “Owners only”."),
    "owners": _("It reads every fact, “Owners only” included."),
}
_CONTACTS: dict[Visibility, str] = {
    "public": _("In Team and suppliers it reads those that are for customers, with phones and addresses."),
    "team": _("It reads Team and suppliers, with phones and addresses, but not those for “Owners only”."),
    "owners": _("It reads all of Team and suppliers, with phones and addresses."),
}
_CHANGES_TO_FACTS = {
    Permission.ADD_FACTS: _("It can add facts, and suggest corrections."),
    Permission.ASK: _("It can leave questions in Review."),
    Permission.SEND_EDITION: _("It can send documents for the owner to approve."),
    Permission.CORRECT_FACTS: _("Trusted: its corrections and withdrawals apply at once, without Review."),
}


@dataclass(frozen=True)
class Reach:
    # The credential as it would be authenticated.
    principal: Principal

    @classmethod
    def of(cls, credential: Key | Connector | AgentToken) -> Self:
        id_, sees = credential.id, credential.sees
        if isinstance(credential, AgentToken):
            actor = Actor(kind="agent", id=id_, role=credential.holder_role, sees=sees)
            return cls(Principal(actor, credential.name, b"", None))
        if isinstance(credential, Key):
            sections, project = tuple(credential.sections or ()) or None, credential.project_id
            actor = Actor(kind="key", id=id_, sections=sections, sees=sees, trusted=credential.trusted)
        else:
            role, project = credential.holder_role, None
            actor = Actor(kind="connector", id=id_, role=role, sees=sees, trusted=credential.trusted)
        return cls(Principal(actor, credential.name, b"", None, credential.access, credential.facts, project))

    def may(self, permission: Permission) -> bool:
        return policy.allows(self.principal, permission)

    @property
    def badge(self) -> str:
        if self.may(Permission.WRITE_SECTIONS) or self.may(Permission.ADD_FACTS):
            return pgettext("what a key or an AI does", "reads and writes")
        return (
            pgettext("what a key or an AI does", "reads and asks")
            if self.may(Permission.ASK)
            else pgettext("what a key or an AI does", "reads only")
        )

    @property
    def trust_would_matter(self) -> bool:
        trusted = self.principal.actor.model_copy(update={"trusted": True})
        return policy.allows(replace(self.principal, actor=trusted), Permission.CORRECT_FACTS)

    @property
    def may_be_shown_everything(self) -> bool:
        actor = self.principal.actor
        return not self.principal.project if actor.kind == "key" else policy.can_manage(actor.role)

    def sentences(self, *, facts_on: bool) -> list[str]:
        sentences = [self._business_page()]
        if self.may(Permission.READ_HISTORY):
            sentences.append(_("It sees that page’s history."))
        if self.may(Permission.READ_ACTIVITY):
            sentences.append(_("It reads Activity."))
        if not self.may(Permission.READ_FACTS):
            return [*sentences, _("It sees no facts.")]
        sees = self.principal.actor.sees
        sentences += [_FACTS[sees], _CONTACTS[sees]]
        sentences += [words for permission, words in _CHANGES_TO_FACTS.items() if self.may(permission)]
        return sentences if facts_on else [*sentences, _("There are no facts until business memory is on.")]

    def _business_page(self) -> str:
        actor, changes = self.principal.actor, self.may(Permission.WRITE_SECTIONS)
        if actor.sections is None:
            if actor.sees == "public":
                return _("It reads your Business page as last confirmed, without Goals and Notes.")
            return (
                _("It reads and changes your Business page.")
                if changes
                else _("It reads your Business page.")
            )
        hidden = PRIVATE_SECTIONS if actor.sees == "public" else ()
        cards = [
            _("“%(name)s”", name=TITLES[name])
            for name in SECTIONS
            if name in actor.sections and name not in hidden
        ]
        if not cards:
            return _("It reads none of your Business page.")
        if changes:
            return _("It reads and changes only %(cards)s on your Business page.", cards=cards)
        return _("It reads only %(cards)s on your Business page.", cards=cards)
