"""Turns a search's reply into a tool's result, small enough to be asked for again and again."""

from shoplore_common.contracts.facts import Hit, Hits
from shoplore_gateway.connector import fact_results
from shoplore_gateway.connector.results import Result, pick, to_json, with_lists
from shoplore_gateway.runtime.context import Context

# A result has at most 6,000 characters unless more hits were asked for. The rest is for the business's name.
_MAX_LENGTH = 5800
_USUAL_HITS = 10
# These come before any passage. Then the passages, and then the other hits.
_FIRST_HITS = 4
_MAX_UNMATCHED = 10

_NO_HITS = "No fact has these words. Try others, or get_context."
_DISPUTED = "A fact with `pending` is disputed. Give both versions, and say that the owner has not decided."
_PARTIAL = "This is a part of what matches. For a whole list, use read_document or get_context."


def hits(context: Context, found: Hits, asked: int | None) -> Result:
    result = pick(found, "total", "today", "timezone", "note")
    result["unmatched"] = found.unmatched[:_MAX_UNMATCHED]
    facts = [_hit(context, hit) for hit in found.facts]
    passages = [passage.model_dump(mode="json") for passage in found.passages]
    if (asked or 0) <= _USUAL_HITS:
        longest_hints = {"hint": f"{_DISPUTED} {_PARTIAL}", "omitted": _USUAL_HITS}
        room = _MAX_LENGTH - len(to_json(result | longest_hints | {"facts": [], "passages": []}))
        facts, passages = _fit(facts, passages, room)

    hints = [] if found.facts else [_NO_HITS]
    hints += [_DISPUTED] if any(hit.pending for hit in found.facts) else []
    hints += [_PARTIAL] if found.total > len(facts) else []
    result |= {"hint": " ".join(hints)} if hints else {}
    result = with_lists(result | {"passages": passages}, {"facts": facts})
    omitted = len(found.facts) - len(result["facts"])
    return result | ({"omitted": omitted} if omitted else {})


def _hit(context: Context, hit: Hit) -> Result:
    """A document's row has its document as its source."""
    shown = fact_results.fact(context, hit)
    needless = ("source", "sourceLabel", "date") if hit.document else ()
    return {name: value for name, value in shown.items() if name not in needless}


def _fit(facts: list[Result], passages: list[Result], room: int) -> tuple[list[Result], list[Result]]:
    """The best hit is always given, however long it is."""
    fitting = facts[:1]
    room -= len(to_json(fitting))
    for item in (*facts[1:_FIRST_HITS], *passages, *facts[_FIRST_HITS:]):
        if (length := len(to_json(item)) + 1) <= room:
            fitting.append(item)
            room -= length
    return [each for each in facts if each in fitting], [each for each in passages if each in fitting]
