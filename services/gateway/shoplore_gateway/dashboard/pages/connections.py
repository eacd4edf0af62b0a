"""Connectors, keys and projects."""

from aiohttp import web

from shoplore_gateway import operations as ops
from shoplore_gateway.dashboard import lookups, times
from shoplore_gateway.dashboard.page import Page
from shoplore_gateway.dashboard.visit import Visit

page = Page("/w/{workspace}/connections")


@page.view
async def show(visit: Visit) -> web.Response:
    context = visit.context
    return await visit.render(
        "connections.html",
        connectors=await ops.LIST_CONNECTORS(context, visit.paging("connectors")),
        keys=await ops.LIST_KEYS(context, visit.paging("keys")) if ops.LIST_KEYS.admits(context) else None,
        projects={each.id: each.name for each in await lookups.every(context, ops.LIST_PROJECTS, "projects")},
        facts_available=context.gateway.settings.facts == "on",
    )


@page.action
async def make_key(visit: Visit) -> web.Response:
    """Answers with the page that shows the key: a redirect would have to carry it."""
    form = visit.form
    limits = {
        "facts": "facts" in form,
        "projectId": form["projectId"] or None,
        "sections": form.every("only") or None,
        "expiresAt": times.end_of(visit.context, "expiresAt", form["expiresAt"]),
    }
    made = await ops.CREATE_KEY(visit.context, form.pick("name", "access") | limits)
    return await visit.render("secret.html", made=made, noun="key", project=made.project_id)


@page.action
async def grant_key(visit: Visit) -> web.Response:
    key = await ops.UPDATE_KEY(visit.context, _grant(visit))
    return visit.done(_granted(key.facts), at="keys")


@page.action
async def grant_connector(visit: Visit) -> web.Response:
    connector = await ops.UPDATE_CONNECTOR(visit.context, _grant(visit))
    return visit.done(_granted(connector.facts))


@page.action
async def revoke_key(visit: Visit) -> web.Response:
    await ops.REVOKE_KEY(visit.context, visit.form.pick("id"))
    return visit.done("Revoked. That key no longer works.", at="keys")


@page.action
async def revoke_connector(visit: Visit) -> web.Response:
    await ops.REVOKE_CONNECTOR(visit.context, visit.form.pick("id"))
    return visit.done("Revoked. That AI is signed out.")


@page.action
async def make_project(visit: Visit) -> web.Response:
    await ops.CREATE_PROJECT(visit.context, visit.form.pick("name"))
    return visit.done("Project added. You can now make a key for it.", at="projects")


@page.action
async def delete_project(visit: Visit) -> web.Response:
    await ops.DELETE_PROJECT(visit.context, visit.form.pick("id"))
    return visit.done("The project is deleted, and its keys are revoked.", at="projects")


def _grant(visit: Visit) -> dict[str, object]:
    return {"id": visit.form["id"], "facts": visit.form["facts"] == "yes"}


def _granted(facts: bool) -> str:
    return "It can now use your facts." if facts else "It can no longer use your facts."
