"""What an owner agrees to by turning facts on."""

from shoplore_common.i18n import _

# Recorded with each consent. Raise it whenever the meaning of the text changes.
VERSION = 3
# The default location. One that the operator wrote cannot be translated.
OWN_SERVER = _("the server that runs this Shoplore")


def text(location: str) -> list[str]:
    return [
        _(
            "Shoplore will keep short facts about how your business works, from your interview and brief and "
            "from you, your team and your AI. Each one is stored with its source and date."
        ),
        _(
            "Before a fact is saved, people's names, emails, phone numbers, street addresses, card, bank "
            "and id numbers and passwords are replaced. This is automatic and can miss something, so you "
            "can erase any fact. Customer lists, raw emails and copies of records are refused, and searches "
            "are never stored."
        ),
        _(
            "The exceptions are two short lists that you keep yourself, “Team and suppliers” and the keep "
            "list. What is on them is saved as you type it, and stays if you turn the memory off. Deleting "
            "an entry in “Team and suppliers” takes that person out of every fact."
        ),
        _(
            "If you give it a web address, such as your site, a shared sheet or a calendar, Shoplore "
            "connects to that address then and once a day, until you stop it. The address is stored "
            "encrypted. Nothing from your memory is sent there."
        ),
        _(
            "The facts are stored here: %(location)s.",
            location=OWN_SERVER if location == OWN_SERVER else location,
        ),
        _(
            "The memory is yours. It is not sold, used to train models or shown to another business. You can "
            "export it, or turn it off and delete it, at any time."
        ),
        _(
            "Searching it sends nothing to any AI service. When your AI or an agent recalls a fact, that "
            "fact does reach the model that it runs on."
        ),
    ]
