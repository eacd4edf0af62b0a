"""Which of a text's values a new statement changes, and the text with the new ones put in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from shoplore_fact_memory.text.lexical import Kind, Value

from . import hours
from .statements import MAX_STATEMENTS, Part, Reading, read, replaced, stem

_PENCE = re.compile(r"[.,]\d\d(?!\d)")


@dataclass
class Alignment:
    # Each old value that changes, with its new one.
    changes: list[tuple[Value, Value]] = field(default_factory=list)
    # The old values that the new text repeats as they are.
    repeated: list[Value] = field(default_factory=list)
    # The new values that could be meant for several old ones.
    unclear: list[Value] = field(default_factory=list)
    # The new values that have no counterpart.
    added: list[Value] = field(default_factory=list)


def is_row(text: str) -> bool:
    return read(text, None).is_row


def says_several_things(text: str, language: str | None) -> bool:
    return len(read(text, language).statements) > 1


def repeats(one: str, other: str, language: str | None) -> bool:
    """Whether one says again, in other words, a value that the other gives for the same thing."""
    shorter, longer = sorted((read(one, language), read(other, language)), key=lambda each: len(each.text))
    found = align(longer, shorter)
    names_it = any(shorter.whole.words & longer.naming(longer.holding(value)) for value in found.repeated)
    return names_it and not found.changes


def is_unclear(old: str, new: str, language: str | None) -> bool:
    """Whether `new` gives one price for a text that has several, without saying which."""
    before, after = read(old, language), read(new, language)
    unclear = align(before, after).unclear if not after.whole.denies else []
    return len(unclear) == len(after.whole.of_kind(Kind.MONEY)) == 1 and unclear[0].kind == Kind.MONEY


def revised(old: str, new: str, language: str | None, *, is_dated: bool = False) -> str | None:
    """`old` with the values of `new` in it, if that loses nothing of `new` and saves something of `old`.

    A date in `new` is left out only if the fact `is_dated`. Otherwise `new` is added to `old`, whole.
    """
    before, after = read(old, language), read(new, language)
    found = align(before, after)
    says_more = hours.subject_of(after.whole, after.language) - before.whole.words
    says_more -= _halves(after, before.whole.words)
    has_more_values = any(not value.days for value in found.added)
    if says_more or has_more_values or found.unclear or not (found.changes or found.repeated):
        return None
    # "Closed on Saturdays" repeats the day of Saturday's row, and nothing else of it.
    if after.whole.says_closed and not after.whole.of_kind(Kind.TIME) and not before.whole.says_closed:
        return None
    if not any(part.has_value for part in after.statements):
        return None
    if after.whole.denies > before.whole.denies or hours.days_differ(before, after):
        return None
    # A writer who gives the row in full, with other allergens say, means just that.
    cells = {before.written(cell) for cell in before.statements}
    if after.is_row and any(not c.has_value and after.written(c) not in cells for c in after.statements[1:]):
        return None
    restated = [*found.repeated, *(value for value, _ in found.changes)]
    saves_values = any(value not in restated for value in before.whole.values)
    # A lone label, such as "Price", is not worth keeping.
    cells_to_keep = [
        cell for cell in before.statements[1:] if not cell.has_value or len(before.statements) > 2
    ]
    saves_words = any(cell.words - after.whole.words for cell in cells_to_keep)
    if not (saves_values or saves_words):
        return None
    if found.added and not is_dated:
        return f"{old.rstrip('.')}. {new}"
    return with_changes(before, after, found.changes)


def _halves(reading: Reading, known: frozenset[str]) -> set[str]:
    """The "away" of "take away", if "takeaway" is a known word."""
    pairs = pairwise(re.findall(r"[^\W\d_]+", reading.text))
    return {
        stem(half) for pair in pairs if len(pair[0]) <= 4 and stem("".join(pair)) in known for half in pair
    }


def with_changes(old: Reading, new: Reading, changes: Sequence[tuple[Value, Value]]) -> str:
    return replaced(old.text, [(was.start, was.end, styled(was, old, now, new)) for was, now in changes])


def styled(was: Value, old: Reading, now: Value, new: Reading) -> str:
    """The new value, with the old one's capital or pence: "£67" becomes "£67.00" beside "£68.00"."""
    model, words = was.written(old.text), now.written(new.text)
    if was.kind != Kind.MONEY:
        return words[0].upper() + words[1:] if model[0].isupper() else words
    if not (pence := _PENCE.search(model)):
        return re.sub(r"[.,]00(?!\d)", "", words)
    return words if _PENCE.search(words) else re.sub(r"\d(?!.*\d)", rf"\g<0>{pence[0][0]}00", words)


def align(old: Reading, new: Reading) -> Alignment:
    """For a `new` that is known to be about `old`."""
    if max(len(old.statements), len(new.statements)) > MAX_STATEMENTS:
        return Alignment(added=list(new.whole.values))
    found = Alignment()
    for kind in dict.fromkeys(value.kind for value in new.whole.values):
        parts = [part for part in new.statements if part.of_kind(kind)]
        # Each old cell answers only to the statements that fit it best. So "Cat: £68" is not the new price
        # of "a dog's is £64" while the new text has a cell for dogs.
        answering: dict[Part, list[Part]] = {part: [] for part in parts}
        for cell in (cell for cell in old.statements if cell.of_kind(kind)):
            fits = {part: _fit(old, cell, new, part) for part in parts}
            for part in (part for part in parts if fits[part] == max(fits.values())):
                answering[part].append(cell)
        for part, cells in answering.items():
            _align_statement(old, new, part, cells, kind, found)
    return found


def _align_statement(
    old: Reading, new: Reading, part: Part, candidates: Sequence[Part], kind: Kind, found: Alignment
) -> None:
    values = part.of_kind(kind)
    # "Up from £64 to £67" names the old price, and so its cell.
    mentioned = [value for value in values if any(each.holds(value) for each in candidates)]
    if len(values) == 2 and len(mentioned) == 1 and kind in (Kind.MONEY, Kind.PERCENT):
        quoted = [each for each in candidates if each.holds(mentioned[0])]
        if all(len(each.of_kind(kind)) == 1 for each in quoted):
            candidates, values = quoted, [value for value in values if value not in mentioned]

    scores = [_likeness(old, each, new, part) for each in candidates]
    best = [each for each, score in zip(candidates, scores, strict=True) if score == max(scores)]
    is_list = len(new.pieces) > len(new.statements)
    if len(best) == 2 and best[0] is old.name and best[1].words & part.words and not is_list:
        # "Members get the taster for £32" names the item, and then which of its prices.
        best = best[1:]
    if not best:
        found.added += values
    elif len(best) > 1 and not _are_all_meant(best, part, kind):
        # A value that one of them has already changes nothing.
        same = [was for each in best for was in each.of_kind(kind) if any(map(was.same_as, values))]
        if same and len(new.whole.values) > 1:
            found.repeated += same
        else:
            found.unclear += values
    else:
        for each in best:
            _pair_up(each, part, values, found)


def _likeness(old: Reading, cell: Part, new: Reading, part: Part) -> tuple[int, ...]:
    """How well a statement answers to another: by its days, its own words, the words around it, its place."""
    days = hours.days_of(cell) & hours.days_of(part)
    label = cell.words - old.name.words if old.is_row and cell is not old.name else cell.words
    same_end = part.says_open != part.says_closed and cell.says_open == part.says_open
    is_alike = cell.is_threshold == part.is_threshold or old.is_row
    in_place = len(old.statements) == len(new.statements) > 1 and (
        old.statements.index(cell) == new.statements.index(part)
    )
    return (
        len(days),
        is_alike,
        len(label & cell.words_shared_with(part)) + same_end,
        len(label & new.subject(part, beside=old)),
        in_place,
    )


def _fit(old: Reading, cell: Part, new: Reading, part: Part) -> tuple[int, ...]:
    """The likeness. Between equals, a statement that repeats a value is the one that answers to it."""
    return *_likeness(old, cell, new, part), any(map(cell.holds, part.values))


def _are_all_meant(cells: Sequence[Part], part: Part, kind: Kind) -> bool:
    """ "Dog and cat consults are £55" names both cells. "Microchips are £28" means all, if all were £25."""
    first, *others = (value for cell in cells for value in cell.of_kind(kind))
    labels = [cell.words & part.words for cell in cells]
    are_named = all(labels) and len(set(labels)) == len(labels)
    return are_named or (all(map(first.same_as, others)) and all(len(cell.words) <= 2 for cell in cells))


def _pair_up(cell: Part, part: Part, values: Sequence[Value], found: Alignment) -> None:
    olds = cell.of_kind(values[0].kind)
    if len(olds) == len(values):
        pairs = list(zip(olds, values, strict=True))
    else:
        pairs = list(_pair_unevenly(olds, part, values, found))
    found.repeated += [was for was, now in pairs if was.same_as(now)]
    found.changes += [(was, now) for was, now in pairs if not was.same_as(now)]


def _pair_unevenly(
    olds: Sequence[Value], part: Part, values: Sequence[Value], found: Alignment
) -> Iterator[tuple[Value, Value]]:
    fresh = [value for value in values if not any(map(value.same_as, olds))]
    yield from ((was, was) for was in olds if any(map(was.same_as, values)))
    if len(values) == len(fresh) == 1 and values[0].kind == Kind.TIME:
        yield hours.time_meant(olds, values[0], part), values[0]
    else:
        (found.unclear if len(olds) > len(values) else found.added).extend(fresh)
