"""Shows what redaction would replace before a form is saved, since replacing cannot be undone.

The form comes back with the terms that it showed, as `seen`, and a choice for each. It is saved once it
holds no term that the person has not seen.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from shoplore_common.contracts.base import In, Out
from shoplore_common.contracts.facts import FACT_CAP
from shoplore_common.contracts.imports import PersonalDetail
from shoplore_common.errors import Refusal
from shoplore_common.text import clean
from shoplore_gateway import operations
from shoplore_gateway.dashboard import highlight, redaction_choices, same_person
from shoplore_gateway.dashboard.forms import Preview, PreviewRequired
from shoplore_gateway.dashboard.page_request import PageRequest
from shoplore_gateway.domain.policy import Permission
from shoplore_gateway.operations.base import Operation

# Cuts a long text into pieces that one preview call takes: at a line's end if it can, else at a space.
_CHUNK = re.compile(rf".{{1,{FACT_CAP}}}(?=\n|\Z)|.{{1,{FACT_CAP}}}(?=\s)|.{{1,{FACT_CAP}}}", re.DOTALL)


async def save(
    request: PageRequest, operation: Operation[In, Out], arguments: Mapping[str, Any], field: str = "text"
) -> Out:
    """Runs an operation that saves one text, once its replacements have been seen."""
    request.validate(operation, arguments)
    await require_for_texts(request, [("", arguments[field])])
    return await operation(request.context, arguments)


async def require_for_texts(request: PageRequest, answers: Iterable[tuple[str, str]]) -> None:
    """Previews texts, given as (the question that it answers or "", text)."""
    terms: dict[str, str] = {}
    passages = []
    for question, text in answers:
        for piece in map(str.strip, _CHUNK.findall(clean(text))):
            arguments = {"text": piece, "question": question}
            found = (await operations.sources.PREVIEW_REDACTION(request.context, arguments)).replacements
            terms |= {piece[each.start : each.end]: each.kind for each in found}
            if found:
                passages.append(highlight.replacements(piece, found))
    await _require(request, terms, passages)


async def require_for_files(request: PageRequest, details: Sequence[PersonalDetail]) -> None:
    """Previews the names and numbers that were found in files."""
    terms = {detail.text: detail.kind for detail in details}
    await _require(request, terms, examples={_on_one_line(each.text): each.example for each in details})


async def _require(
    request: PageRequest,
    terms: Mapping[str, str],
    passages: Sequence[Markup] = (),
    examples: Mapping[str, str] | None = None,
) -> None:
    """Sends the form back if it has a term that was not shown yet. Otherwise carries out the choices."""
    if not terms:
        return
    context, form = request.context, request.form
    terms = {_on_one_line(term): kind for term, kind in terms.items()}
    may_choose = context.may(Permission.CURATE)
    contacts = (await operations.contacts.LIST_CONTACTS(context)).contacts if may_choose else []
    names = [term for term, kind in terms.items() if kind == "person"]
    same_as = same_person.fuller_names(names, contacts)
    try:
        if terms.keys() - form.get_all("seen"):
            raise PreviewRequired
        if may_choose:
            await redaction_choices.apply(request, terms, contacts, same_as)
    except Refusal:
        known = [*names, context.workspace.name, *(contact.name for contact in contacts)]
        form.preview = Preview(terms, list(passages), known, dict(examples or {}), same_as)
        raise


def _on_one_line(term: str) -> str:
    """Joins a term's lines, since a browser rewrites the line ends of what it sends back."""
    return " ".join(term.split())
