"""Everything that has access to the business: connectors, keys, agent tokens and projects."""

from aiohttp import web

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import operations
from shoplore_gateway.dashboard import lookups, times
from shoplore_gateway.dashboard.controller import PageController
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.dashboard.pages import agents
from shoplore_gateway.domain.accounts import Project
from shoplore_gateway.domain.credentials import Connector, Key
from shoplore_gateway.operations.base import AnyOperation

page = PageController("/w/{workspace}/connections")
page.action(agents.make_token)
page.action(agents.revoke_token)

_SHOWN_BEFORE = _(
    "That key was made already, and is shown only once. If you did not copy it, revoke it and make another."
)


@page.view
async def show(request: PageRequest) -> web.Response:
    context, keys = request.context, None
    if operations.credentials.LIST_KEYS.allows(context):
        keys = await operations.credentials.LIST_KEYS(context, request.paging("keys"))
    return await request.render(
        "connections.html",
        connectors=await operations.credentials.LIST_CONNECTORS(context, request.paging("connectors")),
        keys=keys,
        tokens=await operations.credentials.LIST_AGENT_TOKENS(context, request.paging("agents")),
        projects={project.id: project.name for project in await _projects(request)},
        facts_available=context.gateway.settings.facts == "on",
    )


@page.action
async def make_key(request: PageRequest) -> web.Response:
    """Makes a key and shows it at once, since a redirect would have to carry the secret."""
    form = request.form
    terms = {
        "facts": "facts" in form,
        "sees": form.value("sees", "team"),
        "trusted": "trusted" in form,
        "projectId": form["projectId"] or None,
        "sections": form.get_all("only") or None,
        "expiresAt": times.end_of(request.context, "expiresAt", form["expiresAt"]),
    }
    made = await operations.credentials.CREATE_KEY(request.context, form.pick("name", "access") | terms)
    return await request.show_secret(
        "secret.html", _SHOWN_BEFORE, at="keys", made=made, is_key=True, project=made.project_id
    )


@page.action
async def grant_key(request: PageRequest) -> web.Response:
    return await _grant_facts(request, operations.credentials.UPDATE_KEY)


@page.action
async def grant_connector(request: PageRequest) -> web.Response:
    return await _grant_facts(request, operations.credentials.UPDATE_CONNECTOR)


@page.action
async def change_key(request: PageRequest) -> web.Response:
    listing = operations.credentials.LIST_KEYS
    key = await lookups.get_listed(request.context, listing, "keys", request.form["id"])
    return await _change_terms(request, operations.credentials.UPDATE_KEY, key)


@page.action
async def change_connector(request: PageRequest) -> web.Response:
    listing = operations.credentials.LIST_CONNECTORS
    connector = await lookups.get_listed(request.context, listing, "connectors", request.form["id"])
    return await _change_terms(request, operations.credentials.UPDATE_CONNECTOR, connector)


@page.action
async def revoke_key(request: PageRequest) -> web.Response:
    await operations.credentials.REVOKE_KEY(request.context, request.form.pick("id"))
    return request.redirect_back(_("Revoked. That key no longer works."), at="keys")


@page.action
async def revoke_connector(request: PageRequest) -> web.Response:
    await operations.credentials.REVOKE_CONNECTOR(request.context, request.form.pick("id"))
    return request.redirect_back(_("Revoked. That AI is signed out."))


@page.action
async def make_project(request: PageRequest) -> web.Response:
    request.validate(operations.projects.CREATE_PROJECT, request.form.pick("name"))
    name = request.form["name"].strip().casefold()
    if any(project.name.casefold() == name for project in await _projects(request)):
        raise Refusal.of_field("name", _("You have a project with that name already. Choose another."))
    await operations.projects.CREATE_PROJECT(request.context, request.form.pick("name"))
    return request.redirect_back(_("Project added. You can now make a key for it."), at="projects")


@page.action
async def delete_project(request: PageRequest) -> web.Response:
    await operations.projects.DELETE_PROJECT(request.context, request.form.pick("id"))
    return request.redirect_back(_("The project is deleted, and its keys are revoked."), at="projects")


async def _projects(request: PageRequest) -> list[Project]:
    return await lookups.all_pages(request.context, operations.projects.LIST_PROJECTS, "projects")


async def _grant_facts(request: PageRequest, update: AnyOperation) -> web.Response:
    changed = await update(
        request.context, {"id": request.form["id"], "facts": request.form["facts"] == "yes"}
    )
    if not changed.facts:
        notice = _("It can no longer use your facts.")
    elif request.context.workspace.facts_on:
        notice = _("It can now use your facts.")
    else:
        notice = _("It may use your facts once business memory is on. It is off now.")
    return request.redirect_back(notice, at=f"access-{changed.id}")


async def _change_terms(
    request: PageRequest, update: AnyOperation, credential: Key | Connector
) -> web.Response:
    changes = request.form.changes(
        {"sees": credential.sees, "trusted": "yes" if credential.trusted else "no"}
    )
    if changes:
        terms = {name: value == "yes" if name == "trusted" else value for name, value in changes.items()}
        await update(request.context, {"id": credential.id, **terms})
    return request.redirect_back(
        _("Saved.") if changes else _("Nothing was changed."), at=f"access-{credential.id}"
    )
