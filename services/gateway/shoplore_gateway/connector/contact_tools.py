"""The tool for Team and suppliers."""

from shoplore_gateway import operations
from shoplore_gateway.connector import outputs
from shoplore_gateway.connector.arguments import Arguments
from shoplore_gateway.connector.results import Result, pick
from shoplore_gateway.connector.schemas import STRING, array, string
from shoplore_gateway.connector.tool import Tool
from shoplore_gateway.runtime.context import Context

_NEXT = "Now save what you were told about them with add_fact."
_WAITING = "Customers get the name once the owner accepts it in Review."


async def _add(context: Context, arguments: Arguments) -> Result:
    given = arguments | {"visibility": arguments.get("visibility", "team").strip().lower()}
    contact = await operations.contacts.CREATE_CONTACT(context, given)
    is_waiting = given["visibility"] == "public" != contact.visibility
    hint = f"{_NEXT} {_WAITING}" if is_waiting else _NEXT
    return {"contact": pick(contact, "id", "name", "role", "visibility"), "hint": hint}


TOOLS = (
    Tool(
        "add_contact",
        "Add someone to Team and suppliers",
        operations.contacts.CREATE_CONTACT,
        _add,
        description="Add a colleague or supplier, never a customer, so that later facts keep the name.",
        properties={
            "name": STRING,
            "role": STRING,
            "otherNames": array(STRING),
            "phone": STRING,
            "email": STRING,
            "visibility": string("team (default), public or owners."),
        },
        required=("name", "role"),
        output=outputs.CONTACT,
        effect="adds",
    ),
)
