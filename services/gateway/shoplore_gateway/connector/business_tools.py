"""The tools for the Business page and projects."""

from collections.abc import Mapping
from typing import Any

from shoplore_common.contracts.base import NOTE
from shoplore_common.contracts.business import CAPS, Business, SectionsChange, WriteBusiness, nest
from shoplore_common.contracts.page_lines import DRAFTED_PATHS
from shoplore_common.errors import FieldProblem, Refusal
from shoplore_gateway import operations
from shoplore_gateway.actions import page_lines
from shoplore_gateway.connector import outputs, results, review_count
from shoplore_gateway.connector.arguments import Arguments
from shoplore_gateway.connector.results import Result, pick
from shoplore_gateway.connector.schemas import Schema, boolean, integer, object_schema, string
from shoplore_gateway.connector.tool import Tool
from shoplore_gateway.runtime.context import Context

_SECTION_DESCRIPTIONS = {
    "what": "What the business is.",
    "audience": "Who it is for.",
    "offer": "What it sells, with prices.",
    "brand.colors": "Colours, with codes.",
    "brand.fonts": "Typefaces.",
    "brand.voice": "Tone of voice.",
    "place.hours": "Opening hours.",
    "place.address": "Its own address.",
    "place.contact": "Its own phone, email and website.",
    "policies": "Bookings, returns, delivery, payment.",
    "goals": "What it is working towards.",
    "notes": "Anything else assistants should know.",
}
_MAX_PROJECTS = 200
_FILL_IN = (
    "These sections are empty: {}. Fill them with update_business_memory from what get_context gives, "
    "using only what customers may know."
)
_OUTDATED = (
    "Not settled: by newer facts, each of `outdatedLines` should read as its `new`, or go if that is empty."
)


async def _read(context: Context, arguments: Arguments) -> Result:
    if arguments.get("history"):
        history = await operations.business.BUSINESS_HISTORY(context)
        fields = ("version", "updated_at", "written_by", "changed")
        return results.with_lists(
            {"note": NOTE}, {"versions": [pick(each, *fields) for each in history.versions]}
        )
    project = arguments.get("project", context.principal.project)
    page = await operations.business.READ_BUSINESS(context, {"project": project})
    outdated = (await page_lines.outdated(context, page)).changes
    result = _page(page) | await review_count.waiting(context)
    hints = [result.get("hint"), _OUTDATED if outdated else None, _fill_in_hint(context, page)]
    result |= {"hint": hint} if (hint := " ".join(filter(None, hints))) else {}
    lines = [pick(change, "section", "old", "new") for change in outdated]
    return results.with_lists(result, {"outdatedLines": lines} if lines else {})


def _fill_in_hint(context: Context, page: Business) -> str | None:
    texts = SectionsChange.parse(page.sections).texts()
    empty = [path for path in DRAFTED_PATHS if texts.get(path) == ""]
    may_fill = operations.business.WRITE_BUSINESS.allows(context) and operations.facts.SEARCH_FACTS.allows(
        context
    )
    return _FILL_IN.format(", ".join(empty)) if empty and may_fill else None


async def _update(context: Context, arguments: Arguments) -> Result:
    write = {"sections": arguments["sections"], "baseVersion": arguments.get("baseVersion")}
    change = WriteBusiness.parse(write).sections
    if not arguments.get("allowClear") and _count_named(change) > 1:
        write["sections"] = await _without_blanks(context, change.texts())
    written = await operations.business.WRITE_BUSINESS(context, write)
    return {"changed": written.changed} | _page(written)


def _count_named(change: SectionsChange) -> int:
    named = change.model_dump(exclude_unset=True).values()
    return sum(max(len(each), 1) if isinstance(each, dict) else 1 for each in named)


async def _without_blanks(context: Context, texts: Mapping[str, str]) -> dict[str, Any]:
    """Drops blank texts from a write, or refuses it if one would erase something.

    A blank is dropped even where the page is empty now, since someone may fill it in before the write.
    """
    if blank := [path for path, new in texts.items() if not new]:
        page = await operations.business.READ_BUSINESS(context)
        existing = SectionsChange.parse(page.sections).texts()
        if lost := [f"sections.{path}" for path in blank if existing.get(path)]:
            raise Refusal(
                "invalid",
                f"Nothing was changed. This would erase the text of {', '.join(lost)}. Send only what you "
                "mean to change, or set allowClear if the user wants that text gone.",
                fields=[FieldProblem(field=path, message="This would be erased.") for path in lost],
            )
    return nest({path: new for path, new in texts.items() if new})


async def _list_projects(context: Context, _arguments: Arguments) -> Result:
    page = await operations.projects.LIST_PROJECTS(context, {"limit": _MAX_PROJECTS})
    more = {"more": "Only the newest are listed."} if page.next_cursor else {}
    projects = [pick(project, "id", "name") for project in page.projects]
    return results.with_lists(more | {"note": NOTE}, {"projects": projects})


async def _project_context(context: Context, arguments: Arguments) -> Result:
    found = await operations.projects.PROJECT_CONTEXT(context, {"id": arguments["projectId"]})
    page = results.fit_sections(pick(found.business, "sections")["sections"])
    return pick(found, "project") | page | pick(found.business, "updated_at", "confirmed") | {"note": NOTE}


def _page(page: Business) -> Result:
    about = ("empty", "version", "updated_at", "written_by", "confirmed", "unconfirmed_sections", "can_edit")
    return results.fit_sections(pick(page, "sections")["sections"]) | pick(page, *about, "note")


def _sections_schema(only: tuple[str, ...] | None = None) -> Schema:
    texts = nest({path: string(_SECTION_DESCRIPTIONS[path], cap) for path, cap in CAPS.items()})
    shown = {
        name: each if name in CAPS else object_schema(each)
        for name, each in texts.items()
        if name in (only or texts)
    }
    return object_schema(shown) | {"description": "Only what changes, each with its whole new text."}


def _own_sections(context: Context, properties: Mapping[str, Schema]) -> Mapping[str, Schema]:
    return {**properties, "sections": _sections_schema(context.actor.sections)}


def _history_if_allowed(context: Context, properties: Mapping[str, Schema]) -> Mapping[str, Schema]:
    allowed = operations.business.BUSINESS_HISTORY.allows(context)
    return {name: schema for name, schema in properties.items() if allowed or name != "history"}


TOOLS = (
    Tool(
        "get_business_memory",
        "Read the Business page",
        operations.business.READ_BUSINESS,
        _read,
        description=(
            "Read the Business page: the basics of the user's business. Call this first, before you write, "
            "build, advise or ask about the business. The owner has not checked `unconfirmedSections`, so "
            "ask before you publish from them."
        ),
        properties={
            "history": boolean("True lists the last 50 versions instead, without their text."),
            "project": string("Id of the project that you work on, if any."),
        },
        output=outputs.BUSINESS_PAGE,
        filter_properties=_history_if_allowed,
    ),
    Tool(
        "update_business_memory",
        "Update the Business page",
        operations.business.WRITE_BUSINESS,
        _update,
        description=(
            "Save the business's basics as you learn them. A text that you send REPLACES the one there: read "
            "the page first, and send the old text together with what is new. Leave out every section and "
            "field that you are not changing. Write only what you were told or saw, and nothing about a "
            "single customer. The owner then confirms it in Shoplore."
        ),
        properties={
            "sections": _sections_schema(),
            "baseVersion": integer("The `version` that you read, so that you overwrite no later change."),
            "allowClear": boolean("True lets blanks erase existing text. Only if the user asked for that."),
        },
        required=("sections",),
        output=outputs.UPDATED_PAGE,
        effect="replaces",
        filter_properties=_own_sections,
    ),
    Tool(
        "list_projects",
        "List projects",
        operations.projects.LIST_PROJECTS,
        _list_projects,
        description="List the business's projects, such as its website, with their ids.",
        properties={},
        output=outputs.PROJECTS,
        for_customers=False,
    ),
    Tool(
        "get_project_context",
        "Read a project's context",
        operations.projects.PROJECT_CONTEXT,
        _project_context,
        description="Read a project's name with the Business page, when you start work on it.",
        properties={"projectId": string("An id from list_projects.")},
        required=("projectId",),
        output=outputs.PROJECT_CONTEXT,
        for_customers=False,
    ),
)
