"""What is left of a fact that says several things, without the part that another fact makes out of date."""

from shoplore_fact_memory.text.conflicts import contradicts
from shoplore_fact_memory.text.lexical import Value

from . import hours
from .mentions import without_denied
from .rows import Alignment, align, with_changes
from .statements import MAX_STATEMENTS, Part, Reading, read, without


def remainder(old: str, new: str, language: str | None = None) -> str | None:
    """None if nothing would be left, or the outdated part cannot be told."""
    before, after = read(old, language), read(new, language)
    if (left := hours.remainder(before, after)) is not None:
        return left or None
    has_a_list = len(before.pieces) > len(before.statements) and not before.is_row
    if has_a_list and (left := without_denied(before, after)) not in ("", old):
        return left
    if not 1 < len(before.statements) <= MAX_STATEMENTS:
        return None
    found = align(before, after)
    outdated = _outdated(before, after, found, language)
    # A statement whose subject or other values are still needed takes the new value instead of going.
    staying = [part for part in outdated if _is_needed(before, part, outdated, found)]
    changes = [(was, now) for was, now in found.changes if before.holding(was) in staying]
    if not outdated or len({before.holding(was) for was, _ in changes}) < len(staying):
        return None
    edited = read(with_changes(before, after, changes), language)
    if len(edited.statements) != len(before.statements):
        return None
    pairs = zip(before.statements, edited.statements, strict=True)
    left = without(
        edited, [(now.start, now.end) for was, now in pairs if was in outdated and was not in staying]
    )
    only_the_item_is_left = before.is_row and len(before.statements) - len(outdated) + len(staying) == 1
    if not left or (only_the_item_is_left and not before.name.has_value) or contradicts(left, new, language):
        return None
    return left


def _outdated(old: Reading, new: Reading, found: Alignment, language: str | None) -> list[Part]:
    changed = {old.holding(was) for was, _ in found.changes}
    if not new.whole.denies and changed:
        # What the new fact repeats need not be said twice.
        repeated = map(old.holding, found.repeated)
        changed |= {part for part in repeated if part.has_value and _is_restated(part, found)}
        return [part for part in old.statements if part in changed]
    if denied := [part for part in old.statements if contradicts(old.written(part), new.text, language)]:
        return denied
    # A row's item alone is named, so any of its prices may be the one.
    kinds = {value.kind for value in found.unclear}
    names_the_item = not old.name.has_value and old.name.words & new.whole.words
    return [part for part in old.statements if names_the_item and any(map(part.of_kind, kinds))]


def _is_needed(old: Reading, part: Part, outdated: list[Part], found: Alignment) -> bool:
    if any(old.holding(was) is part for was, _ in found.changes) and not _is_restated(part, found):
        return True
    following = next((each for each in old.statements if each not in outdated), None)
    if part is not old.statements[0] or following is None:
        return False
    # Cutting "Delivery costs £5" would orphan "It is free over £40", and "Dog booster £64" its "cat £68".
    in_one_sentence = not old.starts_sentence(following)
    is_cell = ": " in old.written(following) and ": " not in old.written(part)
    borrows = old.starts_with_pronoun(part) or len(following.words) < len(part.words) > 1 >= len(
        following.words
    )
    is_aside = old.text[: following.start].endswith("(")
    return is_cell or is_aside or old.starts_with_pronoun(following) or (in_one_sentence and borrows)


def _is_restated(part: Part, found: Alignment) -> bool:
    restated: list[Value] = [*found.repeated, *(was for was, _ in found.changes)]
    return all(value in restated for value in part.values)
