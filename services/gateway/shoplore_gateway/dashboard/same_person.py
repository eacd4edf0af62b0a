"""Which names may be one person's: "Tom Becker", "Tom", "T. Becker" and "Becker"."""

import re
from collections.abc import Sequence
from itertools import combinations

from slugify import slugify

from shoplore_common.contracts.contacts import Contact

# A longer name is no person's, and has too many parts to try.
_MAX_WORDS = 8


def fuller_names(names: Sequence[str], contacts: Sequence[Contact]) -> dict[str, str]:
    """For each name that fits exactly one other person, that person's name. Saved contacts come first."""
    fullest: list[str] = []
    same: dict[str, str] = {}
    for name in sorted(names, key=lambda name: (-len(_words(name)), -len(name), not name.istitle())):
        people = [each.name for each in namesakes(name, contacts)]
        people += [other for other in fullest if _is_short_for(name, other)]
        if len(people) == 1 and people != [name]:
            same[name] = people[0]
        elif not people:
            fullest.append(name)
    return same


def namesakes(name: str, contacts: Sequence[Contact]) -> list[Contact]:
    """The contacts who have this name, or a longer or shorter form of it."""
    return [
        contact
        for contact in contacts
        if _is_short_for(contact.name, name)
        or any(_is_short_for(name, known) for known in (contact.name, *contact.other_names))
    ]


def _is_short_for(name: str, fuller: str) -> bool:
    words, all_words = _words(name), _words(fuller)[:_MAX_WORDS]
    return bool(words) and any(
        all(word in (other, other[0]) for word, other in zip(words, some, strict=True))
        for some in combinations(all_words, len(words))
    )


def _words(name: str) -> list[str]:
    """Without letter case and accents."""
    return [slugify(word) or word for word in re.findall(r"[^\W_]+", name)]
