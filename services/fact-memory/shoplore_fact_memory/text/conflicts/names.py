"""Find the names of suppliers, brands and places, as positions in a list of words."""

from collections.abc import Sequence
from itertools import groupby

from .lexicon import Lexicon

_SENTENCE_ENDS = frozenset(".!?:\n")


def find_names(written: Sequence[str], words: Sequence[str], lexicon: Lexicon) -> set[int]:
    find = _by_preceding_word if "before a name" in lexicon.name_lists else _by_capitals
    return find(written, words, lexicon)


def _by_capitals(written: Sequence[str], words: Sequence[str], lexicon: Lexicon) -> set[int]:
    """Each run of capitalised words that holds a word which the lexicon does not know."""
    names: set[int] = set()
    joiners, never_names = (lexicon.name_lists.get(name, ()) for name in ("inside a name", "never a name"))
    capitals = [at for at, word in enumerate(written) if word[0].isupper() or word in joiners]
    for _, run in groupby(enumerate(capitals), lambda pair: pair[1] - pair[0]):
        positions = [at for _, at in run if words[at] not in never_names]
        if len(positions) == 1 and _only_opens_a_sentence(words, positions[0], lexicon):
            continue
        if not all(lexicon.knows(words[at]) for at in positions):
            names.update(positions)
    return names


def _by_preceding_word(written: Sequence[str], words: Sequence[str], lexicon: Lexicon) -> set[int]:
    """For a language that gives every noun a capital, where a name shows only by what leads up to it."""
    titles, articles = lexicon.name_lists["titles"], lexicon.name_lists["articles"]
    before_a_name = titles + lexicon.name_lists["before a name"]
    names: set[int] = set()
    is_expected = False
    for at, word in enumerate(words):
        if is_expected and written[at][0].isupper():
            if words[at - 1] in titles or not lexicon.knows(word):
                names.add(at)
        else:
            is_expected = word in before_a_name or (is_expected and word in articles)
    return names


def _only_opens_a_sentence(words: Sequence[str], at: int, lexicon: Lexicon) -> bool:
    opens = at == 0 or words[at - 1] in _SENTENCE_ENDS
    following = " ".join(words[at + 1 : at + 3]) + " "
    return opens and not any(
        following.startswith(f"{verb} ") for verb in lexicon.name_lists.get("after a name", ())
    )
