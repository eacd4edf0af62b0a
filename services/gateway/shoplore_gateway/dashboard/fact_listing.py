"""What the Memory page lists: a search's hits, one fact, a page of facts, or the groups that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shoplore_common.contracts.facts import Fact, FactGroup
from shoplore_gateway import operations
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.domain.policy import Permission

_FILTERS = ("status", "source", "addedBy", "visibility", "documentId", "sectionId", "inDocument")
_PAGE_SIZE = 20
_CHOOSING_PAGE_SIZE = 200
# Up to this many facts are quicker to read than to open group by group.
_MAX_UNGROUPED = 8
# Shown under the groups, so that a fact that was just added is in sight.
_NEWEST = 3


@dataclass(frozen=True)
class Listing:
    facts: Sequence[Fact]
    # Whether each fact has a tick box.
    choosing: bool
    query: str = ""
    filters: dict[str, str] = field(default_factory=dict)
    cursor: str | None = None
    # Shown in place of the facts in them.
    groups: Sequence[FactGroup] = ()
    # The section that the facts are from, if one is opened.
    section: FactGroup | None = None


async def read(request: PageRequest) -> Listing:
    context = request.context
    choosing = "choose" in request.http.query and context.may(Permission.CURATE)
    limit = _CHOOSING_PAGE_SIZE if choosing else _PAGE_SIZE
    if query := "" if request.form.error("query") else request.form["query"].strip():
        hits = await operations.facts.SEARCH_FACTS(context, {"query": query, "limit": limit})
        return Listing(hits.facts, choosing, query)
    if id_ := request.http.query.get("fact"):
        return Listing([await operations.facts.READ_FACT(context, {"id": id_})], choosing)

    filters = request.query(*_FILTERS)
    in_document = "documentId" in filters
    may_group = not (choosing or request.query("list", "cursor", "sectionId", "inDocument"))
    if in_document and filters.get("status", "live") != "live":
        # A row that a later version dropped is in no section.
        may_group = False
    options = {"groups": may_group or "sectionId" in filters, "order": "oldest" if in_document else "newest"}
    listed = await operations.facts.LIST_FACTS(context, request.paging(limit=limit) | filters | options)
    groups = listed.groups or []
    if may_group and len(listed.facts) > _MAX_UNGROUPED and _divide_the_list(groups):
        return Listing(listed.facts[:_NEWEST], choosing, filters=filters, groups=groups)
    section = next((each for each in groups if str(each.section_id) == filters.get("sectionId")), None)
    return Listing(listed.facts, choosing, filters=filters, cursor=listed.next_cursor, section=section)


def _divide_the_list(groups: Sequence[FactGroup]) -> bool:
    """A lone source or section would only be one more tap, but a lone document leads on to its sections."""
    return len(groups) > 1 or any(each.document_id and not each.section_id for each in groups)
