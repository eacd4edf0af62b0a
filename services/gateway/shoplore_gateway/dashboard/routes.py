"""Every page of the dashboard."""

from typing import Any

from aiohttp import web

from shoplore_gateway.dashboard import assets
from shoplore_gateway.dashboard.pages import (
    activity,
    auth,
    business,
    connections,
    contacts,
    document,
    documents,
    history,
    home,
    imports,
    internship,
    interview,
    language,
    memory,
    profile,
    reference,
    review,
    security,
    settings,
    start,
    webhooks,
    website,
)
from shoplore_gateway.runtime.context import Gateway

_PAGES = [
    *(auth.signin, auth.signup, auth.invite, auth.forgot, auth.reset, auth.signout),
    *(home.root, home.new, home.business),
    language.page,
    start.page,
    *(business.page, business.preview, website.page, history.page, history.restoring),
    memory.page,
    *(documents.page, imports.under_documents, document.page, document.text),
    *(review.page, imports.under_review),
    contacts.page,
    interview.page,
    connections.page,
    *(webhooks.page, webhooks.one),
    internship.page,
    activity.page,
    *(settings.page, settings.member, settings.account),
    *(profile.page, profile.alone, profile.verify, security.page, security.alone),
    # Last, since it matches whatever the others do not.
    home.fallback,
]


def routes(gateway: Gateway, openapi: dict[str, Any]) -> list[web.RouteDef]:
    pages = [reference.page(openapi), *_PAGES]
    return [
        *assets.routes(),
        *profile.unsubscribe_routes(gateway),
        *(route for page in pages for route in page.routes(gateway)),
    ]
