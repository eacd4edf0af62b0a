"""Reads the MCP reference memory server's knowledge graph: entities with observations, and relations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.vocabulary import keyword

from .contents import Contents, Row, Skip
from .drafts import Draft, check_drafts, usable

# A name is repeated in each of its facts, so an unbounded one would multiply the file's size.
_MAX_NAME_LENGTH = 200
_MAX_WORDS = 8
# Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


def is_record(item: object) -> bool:
    return isinstance(item, dict) and ("observations" in item or "relationType" in item)


def read(records: Sequence[tuple[int, object]], today: date) -> Contents:
    rows, skipped = check_drafts((draft for record in records for draft in _drafts(*record)), today)
    people = _People(
        name
        for _number, record in records
        if isinstance(record, dict)
        and keyword(record.get("entityType")) == "person"
        and (name := usable(record.get("name"), _MAX_NAME_LENGTH))
    )
    return Contents("mcp-memory", [replace(row, names=people.named_in(row.text)) for row in rows], skipped)


def _drafts(number: int, record: object) -> Iterator[Draft | Skip]:
    if not isinstance(record, dict) or not is_record(record):
        yield Skip(number, _("It is neither an entity with observations nor a relation."))
    elif "relationType" in record:
        start, verb, end = (
            usable(record.get(key), _MAX_NAME_LENGTH) for key in ("from", "relationType", "to")
        )
        if start and verb and end:
            yield Draft(Row(number, ""), f"{start} {verb.replace('_', ' ')} {end}")
        else:
            yield Skip(number, _("The relation lacks a readable “from”, “to” or “relationType”."))
    elif not (name := usable(record.get("name"), _MAX_NAME_LENGTH)):
        yield Skip(
            number,
            _("The entity lacks a readable name of up to %(limit)s characters.", limit=_MAX_NAME_LENGTH),
        )
    elif not (observations := record["observations"]):
        yield Skip(number, _("The entity has no observations."))
    else:
        for observation in observations if isinstance(observations, list) else [observations]:
            text = observation.strip() if isinstance(observation, str) else ""
            yield Draft(Row(number, ""), text and f"{name}: {text}")


class _People:
    """Finds the graph's people in a text, in a time that does not grow with their number."""

    def __init__(self, names: Iterable[str]) -> None:
        self._single: set[str] = set()
        self._several: set[tuple[str, ...]] = set()
        for name in names:
            words = _WORD.findall(name)[:_MAX_WORDS]
            if len(words) == 1:
                # A one-word name must match in case, which is all that tells "Will" from "will".
                self._single.add(words[0])
            elif words:
                self._several.add(tuple(word.casefold() for word in words))
        self._openings = {words[:2] for words in self._several}

    def named_in(self, text: str) -> tuple[str, ...]:
        """Returns the names, spelled as `text` spells them."""
        if not (self._single or self._several):
            return ()
        words = list(_WORD.finditer(text))
        folded = tuple(word[0].casefold() for word in words)
        names = [word[0] for word in words if word[0] in self._single]
        for first, word in enumerate(words):
            if folded[first : first + 2] in self._openings:
                names += [
                    text[word.start() : words[last].end()]
                    for last in range(first + 1, min(first + _MAX_WORDS, len(words)))
                    if folded[first : last + 1] in self._several
                ]
        return tuple(dict.fromkeys(sorted(names, key=len, reverse=True)))
