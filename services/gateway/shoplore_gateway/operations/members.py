"""Members and their invites."""

from shoplore_gateway.actions import invites, members
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

CREATE_INVITE = Operation(
    "create_invite",
    "POST /api/invites",
    Permission.MANAGE,
    invites.create,
    "Make an invite link",
    status=201,
)

LIST_INVITES = Operation(
    "list_invites",
    "GET /api/invites",
    Permission.MANAGE,
    invites.list_invites,
    "List open invites",
)

PREVIEW_INVITE = Operation(
    "preview_invite",
    "POST /api/invites/preview",
    Permission.ANYONE,
    invites.preview,
    "See what an invite is for, without using it",
)

ACCEPT_INVITE = Operation(
    "accept_invite",
    "POST /api/invites/accept",
    Permission.OWN_ACCOUNT,
    invites.accept,
    "Join a business with the account that you have",
)

CANCEL_INVITE = Operation(
    "cancel_invite",
    "DELETE /api/invites/{id}",
    Permission.MANAGE,
    invites.cancel,
    "Cancel an invite",
    status=204,
)

LIST_MEMBERS = Operation(
    "list_members",
    "GET /api/members",
    Permission.MANAGE,
    members.list_members,
    "List members",
)

UPDATE_MEMBER = Operation(
    "update_member",
    "PATCH /api/members/{id}",
    Permission.MANAGE,
    members.update,
    "Change a member's role, or the end of an internship",
)

REMOVE_MEMBER = Operation(
    "remove_member",
    "DELETE /api/members/{id}",
    Permission.MANAGE,
    members.remove,
    "Remove a member, with their keys, webhooks, agent tokens, connectors and invites",
    status=204,
)
