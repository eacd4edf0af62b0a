"""How topics relate to each other, from `languages/en/conflict_topics.txt`."""

from collections.abc import Iterator

from shoplore_fact_memory.text.languages import data_file, read_entries
from shoplore_fact_memory.text.search.grammar import ENGLISH


def _groups(relation: str) -> list[list[str]]:
    entries = read_entries(data_file("en", "conflict_topics.txt"))
    return [list(map(ENGLISH.stem, topics.split())) for name, topics in entries if name == relation]


def _topics(relation: str) -> frozenset[str]:
    return frozenset(topic for group in _groups(relation) for topic in group)


LIGHT = _topics("light")
CATEGORIES = _topics("category")
QUALIFIERS = _topics("qualifier")
TIMES_OF_DAY = _topics("time of day")
EITHER = [frozenset(group) for group in _groups("either")]
COVERED_BY = {topic: group[0] for group in _groups("covers") for topic in group[1:]}

_MIN_STEM_LENGTH = 4
_MAX_ENDING_LENGTH = 4


def broader_forms(topic: str) -> Iterator[str]:
    """What covers it ("pet" for "dog"), and stems that the stemmer left apart ("consign" for "consignor")."""
    if topic in COVERED_BY:
        yield COVERED_BY[topic]
    lengths = range(max(_MIN_STEM_LENGTH, len(topic) - _MAX_ENDING_LENGTH), len(topic))
    yield from filter(str.isalpha, (topic[:length] for length in lengths))
