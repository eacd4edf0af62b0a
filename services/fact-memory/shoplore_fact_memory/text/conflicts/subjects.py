"""Whether two statements are about the same thing."""

from functools import cached_property

from shoplore_fact_memory.text.lexical import Kind

from .statements import Statement
from .topics import CATEGORIES, LIGHT, QUALIFIERS, TIMES_OF_DAY

# Marks that can be a statement's whole subject: "The minimum is $20", "The notice period is a month".
_TERMS = frozenset({"MINIMUM", "MAXIMUM", "DUE", "NOTICE"})
# People word a change afresh: "All legal work has moved to Dunn & Reid". More new topics are another matter.
_MAX_FRESH_TOPICS = 3


class Side:
    """One statement's topics, beside another's. The properties are lazy, as most pairs need none."""

    def __init__(self, one: Statement, other: Statement) -> None:
        self._one, self._other = one, other
        # Two topics match if they are equal, or one is a broader form of the other.
        self.shared = one.topics & other.mentioned_or_broader
        for broader in other.mentioned.intersection(one.by_broader_form):
            self.shared = self.shared.union(one.by_broader_form[broader])
        self.unshared = one.topics - self.shared
        # The unshared ones that matter: a fact may leave out "room" or, after "sourdough", "loaf".
        self.own = self.unshared - LIGHT
        if not self.shared <= LIGHT:
            self.own -= CATEGORIES
        if (one.is_news or other.is_news) and Kind.WEEKDAY in one.kinds:
            # "Monday mornings" can move to "Thursday".
            self.own -= TIMES_OF_DAY

    @cached_property
    def beside(self) -> frozenset[str]:
        """Those of its own that may make a special case, by standing in a phrase with a shared topic."""
        phrases = (phrase for phrase in self._one.phrases if not self.shared.isdisjoint(phrase))
        return self.own & {topic for phrase in phrases for topic in phrase} | self.narrowing

    @cached_property
    def narrowing(self) -> frozenset[str]:
        """Those that surely do: "almond" in "almond croissants", "children" and "room 2" anywhere."""
        uncounted = self.own - {detail.counts for detail in self._one.details}
        anywhere = frozenset(topic for topic in uncounted if topic in QUALIFIERS or topic.startswith("#"))
        return anywhere | self.own & {word for word, head in self._one.modifiers if head in self.shared}

    @property
    def leads_with_own(self) -> bool:
        """Whether it opens with a thing of its own, as "Suits are dry cleaned for $7" does beside shirts."""
        first = self._one.phrases[0] if self.own else ()
        shared = self.shared - self._one.names - self._other.names
        return not self.own.isdisjoint(first) and shared.isdisjoint(first)


class Pair:
    """An older and a newer statement, with what their topics have in common."""

    def __init__(self, old: Statement, new: Statement) -> None:
        self.old, self.new = old, new
        self.old_side, self.new_side = Side(old, new), Side(new, old)
        # A name that both hold, such as the business's own, is no subject.
        self.subject = (self.old_side.shared | self.new_side.shared) - LIGHT - old.names - new.names

    @property
    def has_own_topics(self) -> bool:
        return bool(self.old_side.own or self.new_side.own)

    @property
    def is_related(self) -> bool:
        """Whether they share a subject, and are not two entries of a list or table."""
        old, new, one, other = self.old, self.new, self.old_side, self.new_side
        if self._are_other_entries():
            return False
        if self.subject:
            # "Carrot cake" is not "carrot soup", although either may be called "the carrot".
            return not (one.unshared & CATEGORIES and other.unshared & CATEGORIES)
        # All that is left to share is a light topic, a name, a term or a contact.
        shares_a_little = bool(one.shared or old.marks & new.marks & _TERMS)
        if new.is_news and shares_a_little and not (one.beside or other.beside):
            return True
        if self.has_own_topics or (one.unshared and other.unshared):
            return False
        has_same_contact = not set(old.contacts).isdisjoint(new.contacts)
        has_same_words = old.outline == new.outline and len(old.outline) > 1
        return shares_a_little or "OPEN" in old.marks & new.marks or has_same_contact or has_same_words

    def _are_other_entries(self) -> bool:
        old, new = self.old, self.new
        if not (old.headings or old.label or new.headings or new.label):
            return False
        if old.label and new.label and old.label != new.label:
            return True
        # "Dogs: Booster" and "Cats: Booster".
        if all(
            one.headings - other.headings - other.topics - LIGHT for one, other in ((old, new), (new, old))
        ):
            return True
        # "Vaping" and "Candles" under "Not allowed".
        if old.headings and new.headings and self.has_own_topics and not new.is_news:
            return True
        # A heading or a column is not enough: "Vaccinations: Rabies. Dog: £85" is no booster for a dog.
        sides = (old, self.old_side), (new, self.new_side)
        return any(side.own and not side.shared and (each.headings or each.label) for each, side in sides)

    @property
    def is_same_thing(self) -> bool:
        """Whether two related statements are about one thing: neither is a special case, nor a sibling."""
        old, new = self.old_side, self.new_side
        if self._are_siblings():
            return False
        if self.new.is_news and "ALSO" not in self.new.marks and not new.narrowing:
            # People shorten a name when they announce a change: "The wheel course is now $360".
            is_shortened = not new.beside and old.narrowing.isdisjoint(QUALIFIERS)
            return self.is_reworded and (is_shortened or not old.narrowing)
        if self.old.is_prose or self.new.is_prose:
            return not self.has_own_topics
        # People word a correction afresh, and copy a sentence for the next item on a list.
        if old.narrowing or new.narrowing:
            is_qualified = not (old.narrowing | new.narrowing).isdisjoint(QUALIFIERS)
            return self.shares_much and not is_qualified and not self._are_built_alike()
        if old.beside or new.beside or (old.own and new.own):
            return not self._are_built_alike() and (self.shares_much or not (old.own and new.own))
        return True

    @property
    def shares_much(self) -> bool:
        return len(self.new_side.shared & self.subject) > 1

    def _are_siblings(self) -> bool:
        """True of "oak logs" and "birch logs", and of "Shirts are ironed" and "Suits are ironed"."""
        old, new = self.old_side, self.new_side
        old_heads, new_heads = (
            {
                head
                for modifier, head in statement.modifiers
                if modifier in side.unshared and head in side.shared
            }
            for statement, side in ((self.old, old), (self.new, new))
        )
        return bool(
            old_heads & new_heads
            or (old.narrowing and new.narrowing)
            or (old.leads_with_own and new.leads_with_own)
        )

    def _are_built_alike(self) -> bool:
        """Whether the shared topics and the values come in the same order, around the same verbs."""
        old, new = (
            [token for token in statement.outline if token not in side.unshared]
            for statement, side in ((self.old, self.old_side), (self.new, self.new_side))
        )
        return old == new

    @property
    def is_reworded(self) -> bool:
        """Whether the new one announces a change, and its own topics could just be other words for it."""
        old, new = self.old_side, self.new_side
        are_siblings = old.leads_with_own and new.leads_with_own
        return self.new.is_news and not are_siblings and len(new.own - self.new.names) <= _MAX_FRESH_TOPICS
