"""Plain words for what the API says in its own."""

from shoplore_common.errors import Refusal
from shoplore_common.identity import Role

ROLES: dict[Role, str] = {
    "owner": "Can do everything, including export and delete",
    "admin": "Confirms, corrects and manages people and connections",
    "developer": "Edits the Business page and adds facts",
    "viewer": "Reads, and changes nothing",
    "intern": "Adds facts, writes check-ins and connects an agent",
}

_PLAINER = {
    "String should have": "Use",
    "Input should be": "Type",
    "business-memory": "your Business page",
    "fact-memory": "your facts",
    "activity-log": "your activity",
    "Sign in, or send `Authorization: Bearer <token>`.": "Sign in first.",
}


def plain(message: str) -> str:
    for jargon, words in _PLAINER.items():
        message = message.replace(jargon, words)
    return message


def refusal(refused: Refusal) -> str:
    problem = refused.problem
    if problem.code == "invalid" and problem.fields:
        return plain(" ".join(dict.fromkeys(each.message for each in problem.fields)))
    return plain(problem.message)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
