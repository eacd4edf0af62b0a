"""Values that are not amounts: who does it, who supplies it, where it is, which number to ring."""

from shoplore_fact_memory.text.search.related_words import load_related_words

from .differences import compare
from .statements import Statement
from .subjects import Pair
from .topics import EITHER, QUALIFIERS

# Marks of a question that has one answer.
_ONE_ANSWER = frozenset({"PLACE", "SOURCE", "ROLE", "USE"})
# In search's table of related words, which ties rivals as well as synonyms.
_MIN_STRENGTH = 0.45


def gives_another_answer(pair: Pair) -> bool:
    return _names_another_answer(pair) and not compare(pair.old, pair.new).changes


def _names_another_answer(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if old.is_denied or new.is_denied or "ALSO" in new.marks:
        return False
    # One says where, and the other who: "works at" and "manages".
    if (
        old.marks & _ONE_ANSWER
        and new.marks & _ONE_ANSWER
        and not (old.marks & new.marks & _ONE_ANSWER or new.is_news)
    ):
        return False
    if fields := _own_contacts(old, new) & _own_contacts(new, old):
        return _is_another_contact(pair, fields)
    one, other = pair.old_side.own, pair.new_side.own
    if not (pair.subject or pair.old_side.shared & old.names) or not (other or "ROLE" in new.marks):
        return False
    if new.is_news:
        return pair.is_reworded and bool(one) and _announces_another_answer(pair)
    has_only_names = (
        bool(one & old.names and other & new.names) and len((one | other) - old.names - new.names) <= 1
    )
    return bool(pair.subject) and has_only_names and old.answers_with_a_name and new.answers_with_a_name


def _announces_another_answer(pair: Pair) -> bool:
    old, new, one, other = pair.old, pair.new, pair.old_side.own, pair.new_side.own
    if one & old.names and (other & new.names or "CHANGE" in new.marks) and not new.kinds - old.kinds:
        return True
    if old.kinds != new.kinds or (
        pair.old_side.narrowing & QUALIFIERS and pair.new_side.narrowing & QUALIFIERS
    ):
        return False
    return bool(
        new.marks & {"CHANGE", "ONLY", "ROLE"} or old.marks & new.marks & _ONE_ANSWER
    ) or _are_of_a_sort(one, other)


def _are_of_a_sort(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether they name two of a sort: two colours, two posts, or two kinds of wax."""
    related = (
        each for topic in one for each, _ in load_related_words().closely_related(topic, _MIN_STRENGTH)
    )
    return any(one & group and other & group for group in EITHER) or not other.isdisjoint(related)


def _is_another_contact(pair: Pair, fields: set[str]) -> bool:
    old, new = pair.old, pair.new
    if pair.old_side.unshared and pair.new_side.unshared and not new.is_news:
        return False
    if "person" not in fields:
        return True
    # Two people may both work on Saturdays, and each has a phone.
    has_one_holder = old.answers_with_a_name or new.answers_with_a_name or "ROLE" in old.marks | new.marks
    return len(fields) == 1 and not pair.has_own_topics and (new.is_news or has_one_holder or bool(old.label))


def _own_contacts(one: Statement, other: Statement) -> set[str]:
    """The fields, such as "phone", in which the first refers to a contact that the second does not."""
    return {each[1:].partition(":")[0] for each in one.contacts if ":" in each and each not in other.contacts}
