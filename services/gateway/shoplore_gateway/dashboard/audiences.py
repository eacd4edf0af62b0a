"""Showing a person what one audience is given: customers, the team, or owners."""

from dataclasses import dataclass, replace
from typing import Self

from shoplore_common.identity import Actor, Visibility, readable_with
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.runtime.context import Context


@dataclass(frozen=True)
class Audience:
    sees: Visibility
    # Those whose view this person may take.
    offered: tuple[Visibility, ...]
    # A read-only key's, so that what is shown is built just as a key's reply is.
    context: Context

    @classmethod
    def chosen_in(cls, request: PageRequest, default: Visibility = "team") -> Self:
        context = request.context
        offered = tuple(readable_with(context.actor.clearance))
        sees = next((each for each in offered if each == request.http.query.get("sees")), default)
        key = replace(
            context.principal, actor=Actor(kind="key", id=context.actor.id, sees=sees), access="read"
        )
        return cls(sees, offered, replace(context, optional_principal=key))
