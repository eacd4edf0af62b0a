"""Find kinds of value in a fact, so that "how much" can find a price and "when" a time.

A kind is indexed as "#price", which no word can be mistaken for. Kinds depend only on a text's shape, which
is the names of its tokens, so that is all that is read: "from 9 euros" is FROM HOUR_NUMBER CURRENCY.
"""

from collections.abc import Iterator, Sequence

from shoplore_fact_memory.text.lexical import Kind
from shoplore_fact_memory.text.lexical.grammar import match_values
from shoplore_fact_memory.text.lexical.tokens import NUMBER_NAMES, Name

_TERMS = {
    Kind.MONEY: "#price",
    Kind.PERCENT: "#percent",
    Kind.TIME: "#time",
    Kind.AGE: "#age",
    Kind.FREQUENCY: "#often",
    Kind.DURATION: "#duration",
    Kind.WEEKDAY: "#day",
    **dict.fromkeys((Kind.DATE, Kind.MONTH, Kind.YEAR), "#date"),
    **dict.fromkeys((Kind.MEASURE, Kind.SIZE, Kind.NUMBER), "#number"),
}
KINDS = [*dict.fromkeys(_TERMS.values()), "#distance"]
UNIT_NAMES = NUMBER_NAMES | {
    *(Name.CURRENCY, Name.CENT, Name.PERCENT, Name.AM, Name.PM, Name.OCLOCK, Name.HOUR_WORD),
    *(Name.PERIOD, Name.MEASURE, Name.DISTANCE, Name.PEOPLE),
}
# The "per hour" of a price says nothing of how often, and "half" or "a day" is seldom an answer.
_NO_ANSWER = tuple(map(str, (Name.PER, Name.SLASH, Name.TO, Name.ARTICLE, Name.SHARE)))


def shape_of(names: Sequence[Name]) -> str:
    """The shape of a run of text without spaces. A line break ends it."""
    return (" ".join(names) or Name.WORD) + "\n"


def find_kinds(shape: str) -> Iterator[tuple[int, int]]:
    """For each chunk of each value: the position of its kind in KINDS, and the chunk's own position.

    `shape` is the chunks' shapes, joined.
    """
    chunk = counted = 0
    for kind, start, end in match_values(shape):
        if kind in _TERMS and not shape.startswith(_NO_ANSWER, start):
            chunk += shape.count("\n", counted, start)
            counted = start
            term = "#distance" if shape.endswith(Name.DISTANCE, start, end - 1) else _TERMS[kind]
            for offset in range(shape.count("\n", start, end - 1) + 1):
                yield KINDS.index(term), chunk + offset
