"""Which things are kinds of others, so that "I'm allergic to nuts" finds the almond biscuits.

The related-words table ties these too, but no more strongly than rivals such as "almond" and "raisin".
"""

from collections import defaultdict
from functools import cache

from shoplore_fact_memory.text.languages import data_file, read_entries

from .grammar import ENGLISH

# A fact about almonds is about nuts. One about dogs answers for a spaniel, but less surely.
_A_KIND_OF_IT = 0.85
_ITS_GENERAL_WORD = 0.6


@cache
def load_kinds() -> dict[str, dict[str, float]]:
    """For each English stem, its kinds and its general words, with the strength of each match."""
    ties: dict[str, dict[str, float]] = defaultdict(dict)
    for left, right in read_entries(data_file("en", "kinds.txt")):
        general = ENGLISH.stem(left)
        for kind in map(ENGLISH.stem, right.split(", ")):
            ties[general][kind] = _A_KIND_OF_IT
            ties[kind].setdefault(general, _ITS_GENERAL_WORD)
    return dict(ties)
