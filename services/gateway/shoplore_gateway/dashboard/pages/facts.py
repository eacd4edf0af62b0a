"""The forms that add and change facts. Memory has all of them, and Review has some."""

from dataclasses import dataclass
from urllib.parse import urlencode

from aiohttp import web

from shoplore_common.contracts.business import SECTIONS, Section
from shoplore_common.contracts.facts import STARTS_AFTER_END, VISIBILITY_LABELS, Added, Fact
from shoplore_common.errors import Refusal
from shoplore_common.i18n import _, join, ngettext
from shoplore_gateway import operations
from shoplore_gateway.dashboard import forms, messages, redaction_preview
from shoplore_gateway.dashboard.page_request import PageRequest

_MAX_SIMILAR = 5
_MAX_RELATED = 20


@dataclass(frozen=True)
class JustAdded:
    """A fact that was just added, and what it may have made out of date."""

    fact: Fact
    similar: list[Fact]
    sections: list[Section]


async def add(request: PageRequest) -> web.Response:
    form = request.form
    options = {name: form[name] for name in ("validFrom", "validUntil") if form[name]}
    # Not the form's default, which would open up an "Owners only" fact whose words are typed again.
    if form.value("visibility", "team") != "team":
        options["visibility"] = form["visibility"]
    added = await redaction_preview.save(request, operations.facts.ADD_FACT, form.pick("text") | options)
    notice = _describe_add(request, added)
    similar = list(dict.fromkeys(fact.id for fact in [*added.conflicts, *added.similar]))[:_MAX_SIMILAR]
    sections = list(dict.fromkeys(line.section for line in added.page_lines))
    if _has_ended(request, added.fact) or (added.duplicate and not (similar or sections)):
        # It is not among the newest facts in use, so it is shown alone.
        return request.redirect(f"{request.http.path}?fact={added.fact.id}#facts", notice)
    if not (similar or sections):
        return request.redirect(f"{request.http.path}#fact-{added.fact.id}", notice)
    question = urlencode({"added": added.fact.id, "similar": similar, "section": sections}, doseq=True)
    return request.redirect(f"{request.http.path}?{question}", notice)


async def find_just_added(request: PageRequest) -> JustAdded | None:
    """Reads what `add` named in the address. Facts that have gone since are left out."""
    query = request.http.query
    if "added" not in query or not (fact := await find_live(request, query["added"])):
        return None
    found = [await find_live(request, id_) for id_ in query.getall("similar", [])[:_MAX_SIMILAR]]
    similar = [each for each in found if each]
    sections = [name for name in SECTIONS if name in query.getall("section", [])]
    return JustAdded(fact, similar, sections) if similar or sections else None


async def find_left_by_erasure(request: PageRequest) -> list[Fact]:
    """Reads what `erase` named in the address. Facts that have been erased since are left out."""
    found = [await _find(request, id_) for id_ in request.http.query.getall("related", [])[:_MAX_RELATED]]
    return [fact for fact in found if fact]


async def find_live(request: PageRequest, id_: str) -> Fact | None:
    fact = await _find(request, id_)
    return None if fact is None or fact.status == "withdrawn" else fact


async def _find(request: PageRequest, id_: str) -> Fact | None:
    try:
        return await operations.facts.READ_FACT(request.context, {"id": id_})
    except Refusal as refusal:
        if refusal.problem.code != "not_found":
            raise
        return None


async def replace(request: PageRequest) -> web.Response:
    """Adds the new fact's words again, now naming the fact that they replace."""
    new = await operations.facts.READ_FACT(request.context, {"id": request.form["added"]})
    again = {"text": new.text, "validFrom": new.valid_from, "validUntil": new.valid_until}
    if not (old := await find_live(request, request.form["id"])):
        return request.redirect(
            request.http.path, _("That fact was withdrawn already, so there is nothing to replace.")
        )
    added = await operations.facts.ADD_FACT(request.context, again | {"replaces": old.id})
    notice: str
    if added.replacement == "proposed":
        notice = _("Suggested. The owner decides in Review.")
    elif new.valid_from and new.valid_from > request.context.workspace.today():
        notice = _("Replaced. The old fact stays in use until the new one starts.")
    elif added.fact.text != new.text or await find_live(request, str(old.id)):
        notice = _("Replaced. All else that the old fact said is kept.")
    else:
        notice = _("Replaced. The old fact is withdrawn.")
    if added.fact.visibility != new.visibility:
        label = VISIBILITY_LABELS[old.visibility]
        notice = join(notice, _("Like the old one, the new one is set to “%(label)s”.", label=label))
    return request.redirect(f"{request.http.path}#fact-{added.fact.id}", notice)


async def correct(request: PageRequest) -> web.StreamResponse:
    context = request.context
    operations.facts.CORRECT_FACT.authorize(context)
    fact = await operations.facts.READ_FACT(context, request.form.pick("id"))
    changes = request.form.changes(
        {
            "text": fact.text,
            "validFrom": fact.valid_from,
            "validUntil": fact.valid_until,
            "visibility": fact.visibility,
        }
    )
    dates: dict[str, str | None] = {
        name: changes[name] or None for name in ("validFrom", "validUntil") if name in changes
    }
    visibility = {"visibility": changes["visibility"]} if "visibility" in changes else {}
    request.validate(operations.facts.UPDATE_FACT, {"id": fact.id, **dates, **visibility})
    # Checked here too, since the words are saved before the dates are.
    first_day = dates.get("validFrom", fact.valid_from)
    last_day = dates.get("validUntil", fact.valid_until)
    if first_day and last_day and str(first_day) > str(last_day):
        raise Refusal.of_field("validFrom", STARTS_AFTER_END)

    notice: str = _("Saved.") if changes else _("Nothing was changed.")
    if "text" in changes:
        correction = {"id": fact.id, "text": changes["text"], "baseText": fact.text}
        request.validate(operations.facts.CORRECT_FACT, correction)
        await redaction_preview.require_for_texts(request, [("", changes["text"])])
        # A fact that is being hidden is hidden before it gets its new words.
        if visibility.get("visibility") == "owners" or (visibility and fact.visibility == "public"):
            await operations.facts.UPDATE_FACT(context, {"id": fact.id, **visibility})
            visibility = {}
        with forms.conflict_as_clash("text"):
            corrected = await operations.facts.CORRECT_FACT(context, correction)
        notice = join(_("Corrected."), messages.replaced(corrected.redacted))
    if dates or visibility:
        await operations.facts.UPDATE_FACT(context, {"id": fact.id, **dates, **visibility})
    return await _back_to_facts(request, notice, fact)


async def withdraw(request: PageRequest) -> web.StreamResponse:
    arguments = request.form.pick("id", "reason")
    changed = await redaction_preview.save(request, operations.facts.WITHDRAW_FACT, arguments, "reason")
    notice = _("Withdrawn. To restore it, filter Memory by “Withdrawn”.")
    return await _back_to_facts(request, join(notice, messages.replaced(changed.redacted)))


async def withdraw_all(request: PageRequest) -> web.Response:
    reply = await operations.facts.WITHDRAW_BY(request.context, {"addedBy": request.form["id"]})
    notice = ngettext("%(count)s fact withdrawn.", "%(count)s facts withdrawn.", reply.withdrawn)
    return request.redirect(request.http.path, notice)


async def restore(request: PageRequest) -> web.StreamResponse:
    changed = await operations.facts.RESTORE_FACT(request.context, request.form.pick("id"))
    return await _back_to_facts(request, _("Restored."), changed.fact)


async def erase(request: PageRequest) -> web.StreamResponse:
    erased = await operations.facts.ERASE_FACT(request.context, request.form.pick("id"))
    offered_before = [id_ for id_ in request.http.query.getall("related", []) if id_ != request.form["id"]]
    if related := list(dict.fromkeys([*offered_before, *map(str, erased.related)]))[:_MAX_RELATED]:
        question = urlencode({"related": related}, doseq=True)
        return request.redirect(f"{request.http.path}?{question}", _("Erased for good."))
    return await _back_to_facts(request, _("Erased for good."))


async def set_visibility(request: PageRequest) -> web.StreamResponse:
    if not (ids := request.form.get_all("ids")):
        raise Refusal("invalid", _("Tick at least one fact first."))
    visibility = request.form["visibility"]
    await operations.facts.SET_VISIBILITY(request.context, {"ids": ids, "visibility": visibility})
    label = next(label for value, label in VISIBILITY_LABELS.items() if value == visibility)
    notice = ngettext(
        "%(count)s fact set to “%(label)s”.", "%(count)s facts set to “%(label)s”.", len(ids), label=label
    )
    return await _back_to_facts(request, notice)


def _describe_add(request: PageRequest, added: Added) -> str:
    if added.date_change == "changed":
        return _("Your memory already has that fact, so its dates are changed.")
    if added.date_change == "proposed":
        return _("The memory already has that fact. Your dates wait in Review, for the owner.")
    if _has_ended(request, added.fact):
        return _("Its last day has passed, so it is saved as ended, and your AI will not use it.")
    if added.duplicate:
        return added.hint or _("Your memory already has that fact.")
    clash = (
        _("It seems to disagree with another fact, so it is waiting in Review.") if added.conflicts else ""
    )
    return join(_("Added to memory."), messages.replaced(added.redacted), clash)


def _has_ended(request: PageRequest, fact: Fact) -> bool:
    return fact.valid_until is not None and fact.valid_until < request.context.workspace.today()


async def _back_to_facts(request: PageRequest, notice: str, fact: Fact | None = None) -> web.StreamResponse:
    """Returns to the list. A search has no address to redirect to, so it is run again."""
    if query := request.form["query"]:
        return await request.show_again(notice, keeping={"query": query})
    return request.redirect_back(notice, at=f"fact-{fact.id}" if fact else "facts")
