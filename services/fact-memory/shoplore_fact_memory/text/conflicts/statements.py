"""What each clause of a fact says: of which thing, with which values, and whether it denies."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from math import inf

from shoplore_fact_memory.text.lexical import EVERY_DAY, MINUTES, Kind, Value

from .clauses import CALENDAR, Clause, clauses
from .reading import Word, read
from .topics import LIGHT, QUALIFIERS, broader_forms

# A price that is charged but not named. It disagrees with "free" and with nothing else.
SOME_PRICE = (-1.0,)
FREE = (0.0,)

# Only this many of a fact's clauses, and of a clause's values, are compared, which bounds the work.
_MAX_STATEMENTS = 40
_MAX_DETAILS = 12
# In a longer text, a word such as "now" or "replaced" is mostly just prose.
_MAX_WORDS_OF_NEWS = 24
_MAX_TOPICS_OF_A_NOTE = 14
# The same facts are compared again and again in a run of adds. A longer text's statements take much memory.
_MAX_REMEMBERED_TEXTS = 500
_MAX_REMEMBERED_LENGTH = 300
# Small words that keep a phrase going: "tickets at the door".
_LINKS = frozenset(
    {"OF", "FOR", "AT", "IN", "WITH", "TO", "FROM", "A", "WITHOUT", "COLON", "ONLY", "ALL", "AND"}
)
_SKIPPED_BEFORE_A_VALUE = frozenset({"A", "BE", "OF", "AT", "NOW", "IN"})
_BARE_MARKS = _LINKS | {"VALUE", "WE", "BE", "NOT", "NOW", "CHANGE", "ALSO"}
_NOT_IN_AN_OUTLINE = _BARE_MARKS - {"VALUE"} | {"PRICE", "COMMA"}
_EDGES = {"OPEN": "from", "START": "from", "FROM": "from", "OVER": "from", "END": "until", "UNTIL": "until"}
_LIMITS = {"UNDER": "under", "UNTIL": "under", "MAXIMUM": "under", "OVER": "over", "MINIMUM": "over"}
# A name after one of these answers a question that has one answer: "by DPD", "our bank is Starling".
_BEFORE_AN_ANSWER = frozenset({"BE", "WITH", "SOURCE", "USE", "PLACE", "ROLE"})


@dataclass(frozen=True, slots=True)
class Detail:
    """A value, and the part that it plays."""

    value: Value
    # "from" or "until" for a time, "under" or "over" for a limit, "rate" for the "per hour" of a price.
    role: str = ""
    # What a plain number counts, or what is included.
    counts: str = ""
    # It says which thing is meant, as the "800g" of a row's item and the "Monday" of a heading do.
    is_identity: bool = False
    # A price that is only implied, by "included" or "we charge".
    is_implied: bool = False


@dataclass(frozen=True)
class Statement:
    # The topics of each phrase: "Wedding cakes are ordered by email" has (wedding, cake) and (order, email).
    phrases: tuple[tuple[str, ...], ...]
    topics: frozenset[str]
    # Each topic that describes another, with that other: (wedding, cake).
    modifiers: tuple[tuple[str, str], ...]
    # Its topics, verbs and values in order.
    outline: tuple[str, ...]
    # The topics of its headings and of its column's name, which another fact may leave out.
    headings: frozenset[str]
    label: frozenset[str]
    # The topics that are names, and whether a name or contact is the answer that the statement gives.
    names: frozenset[str]
    answers_with_a_name: bool
    marks: frozenset[str]
    details: tuple[Detail, ...]
    # Placeholders, and references to contacts such as "[person:3fa9c2d1]".
    contacts: tuple[str, ...]
    is_denied: bool
    # Whether the fact presents itself as a change: "now", "no longer", "from 1 March".
    is_news: bool
    # Whether the fact is a long text, some clause of which may fit another fact by chance.
    is_prose: bool

    # These are worked out once, since two long facts make hundreds of pairs of statements.

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(detail.value.kind for detail in self.details)

    @cached_property
    def mentioned(self) -> frozenset[str]:
        return self.topics | self.headings | self.label

    @cached_property
    def mentioned_or_broader(self) -> frozenset[str]:
        return self.mentioned.union(self.by_broader_form, *map(broader_forms, self.mentioned - self.topics))

    @cached_property
    def by_broader_form(self) -> dict[str, list[str]]:
        """Its topics under each of their broader forms: {"pet": ["dog", "cat"]}."""
        topics: dict[str, list[str]] = {}
        for topic in self.topics:
            for form in broader_forms(topic):
                topics.setdefault(form, []).append(topic)
        return topics

    def values(self, kind: Kind) -> list[Value]:
        return [detail.value for detail in self.details if detail.value.kind == kind]


def parse(text: str, language: str | None = None) -> Sequence[Statement]:
    return (_parse_remembered if len(text) <= _MAX_REMEMBERED_LENGTH else _parse)(text, language)


def forget_texts() -> None:
    """Call this often, so that a fact which is erased leaves the process too."""
    _parse_remembered.cache_clear()


def _parse(text: str, language: str | None) -> Sequence[Statement]:
    words = read(text, language)
    marks = {word.token for word in words}
    is_news = bool(marks & {"CHANGE", "NOW"}) and len(words) <= _MAX_WORDS_OF_NEWS
    is_prose = sum(word.is_topic for word in words) > _MAX_TOPICS_OF_A_NOTE and not any(
        word.value and word.value.kind == Kind.MONEY for word in words
    )
    found = (clause for clause in clauses(words) if clause.words or clause.inherited)
    return [
        _statement(clause, is_news=is_news, is_prose=is_prose) for clause in islice(found, _MAX_STATEMENTS)
    ]


_parse_remembered = lru_cache(_MAX_REMEMBERED_TEXTS)(_parse)


def _statement(clause: Clause, *, is_news: bool, is_prose: bool) -> Statement:
    words = [*clause.inherited, *clause.label, *clause.words]
    phrases = [*_phrases(clause.inherited), *_phrases(clause.words)]
    # "Children: Haircut £12" means something else without its heading.
    phrases += [(topic,) for topic in _topics(clause.headings) & QUALIFIERS]
    topics = frozenset(topic for phrase in phrases for topic in phrase)
    marks = {word.token for word in words if word.token.isupper()}
    details = list(islice(_details(words, len(clause.inherited), is_news=is_news), _MAX_DETAILS))
    kinds = {detail.value.kind for detail in details}
    is_denied = sum(word.token == "NOT" for word in words) % 2 == 1

    if "END" in marks and Kind.TIME not in kinds and kinds & CALENDAR and topics <= LIGHT:
        # "We close Mondays".
        marks, is_denied = marks - {"END"} | {"OPEN"}, not is_denied
    elif (Kind.TIME in kinds and ("END" in marks or not topics)) or (
        kinds == {Kind.WEEKDAY} and marks <= _BARE_MARKS and not topics
    ):
        # "Saturday 9 to 5", "We don't work on Sundays".
        marks.add("OPEN")
    if "OPEN" in marks and Kind.WEEKDAY not in kinds:
        details = list(map(_daily_as_weekdays, details))
    if price := _price_in_words([word.token for word in words], details, is_denied=is_denied):
        details, is_denied = [*details, price], False

    return Statement(
        phrases=tuple(phrases),
        topics=topics,
        modifiers=tuple((word.token, word.head) for word in words if word.head),
        outline=tuple(word.token for word in words if word.token not in _NOT_IN_AN_OUTLINE),
        headings=_topics(clause.headings),
        label=frozenset(word.token for word in clause.label if not word.value) - _LINKS,
        names=_topics(word for word in words if word.is_name),
        answers_with_a_name=_answers_with_a_name(clause.words),
        marks=frozenset(marks),
        details=tuple(details),
        contacts=tuple(word.token for word in words if word.is_placeholder),
        is_denied=is_denied,
        is_news=is_news,
        is_prose=is_prose,
    )


def _topics(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.token for word in words if word.is_topic)


def _phrases(words: Sequence[Word]) -> Iterator[tuple[str, ...]]:
    phrase: list[str] = []
    for word in words:
        if word.is_topic:
            phrase.append(word.token)
        elif phrase and word.token not in _LINKS:
            yield tuple(phrase)
            phrase = []
    if phrase:
        yield tuple(phrase)


def _answers_with_a_name(words: Sequence[Word]) -> bool:
    first = next((at for at, word in enumerate(words) if word.is_name or word.is_placeholder), 0)
    before = [word.token for word in words[:first] if word.token != "WE"]
    # "From" alone may lead to one of many: "We translate from Polish".
    return bool(before) and (
        before[-1] in _BEFORE_AN_ANSWER or (before[-1] == "FROM" and bool({"BE", "SOURCE"} & set(before)))
    )


def _details(words: Sequence[Word], inherited: int, *, is_news: bool) -> Iterator[Detail]:
    tokens = [word.token for word in words]
    for at, word in enumerate(words):
        if word.token == "FOREVER":
            yield Detail(Value(Kind.DURATION, 0, 0, (inf,)))
        elif word.token == "ALWAYS":
            # Open around the clock differs from any time of opening or closing.
            yield from (
                Detail(Value(Kind.TIME, 0, 0, (-1,)), edge, is_implied=True) for edge in ("from", "until")
            )
        elif value := word.value:
            after = tokens[at + 1] if at + 1 < len(words) else ""
            if is_news and (tokens[at - 1], after) == ("FROM", "TO") and not value.edge:
                # The old value in "raised from £5 to £6".
                continue
            counts = after if value.kind == Kind.NUMBER and after and words[at + 1].is_topic else ""
            if value.kind == Kind.NUMBER and "END" in tokens and not (counts or value.unit):
                # "Last orders 10.30".
                value = value.as_time() or value
            yield Detail(value, _role(value, words[:at], words[at + 1 :]), counts, is_identity=at < inherited)


def _role(value: Value, before: Sequence[Word], after: Sequence[Word]) -> str:
    nearest_first = [word.token for word in reversed(before) if word.token not in _SKIPPED_BEFORE_A_VALUE]
    following = [word.token for word in after]
    if value.kind == Kind.TIME:
        edges = (_EDGES[token] for token in (*nearest_first, *following) if token in _EDGES)
        return value.edge or next(edges, "")
    if value.kind == Kind.FREQUENCY:
        return (
            "rate" if any(word.value and word.value.kind == Kind.MONEY for word in (*before, *after)) else ""
        )
    if nearest_first and nearest_first[0] in _LIMITS:
        return _LIMITS[nearest_first[0]]
    # "18 or older", and "spend $80 for free shipping".
    is_threshold = value.kind == Kind.MONEY and "FREE" in (*nearest_first, *following)
    return "over" if following[:1] == ["OVER"] or is_threshold else ""


def _daily_as_weekdays(detail: Detail) -> Detail:
    value = detail.value
    if value.kind == Kind.FREQUENCY and value.amounts == (MINUTES["day"],):
        return Detail(replace(value, kind=Kind.WEEKDAY, amounts=EVERY_DAY, unit=""))
    return detail


def _price_in_words(tokens: Sequence[str], details: Sequence[Detail], *, is_denied: bool) -> Detail | None:
    """The price in "free", "no charge" and "included", which is none, or in "guests pay", which is some."""
    if any(detail.value.kind == Kind.MONEY and not detail.role for detail in details):
        return None
    free, charged = (Value(Kind.MONEY, 0, 0, amounts) for amounts in (FREE, SOME_PRICE))
    if "FREE" in tokens:
        return Detail(charged, is_implied=True) if is_denied else Detail(free)
    if any(detail.value.kind != Kind.FREQUENCY for detail in details):
        return None
    if "INCLUDE" in tokens:
        # "Breakfast is included" gives the price of breakfast, and "A cut includes a wash" that of a wash.
        at = tokens.index("INCLUDE")
        included = [] if "BE" in tokens[:at] else [token for token in tokens[at:] if token.islower()]
        return None if is_denied else Detail(free, counts=included[0] if included else "", is_implied=True)
    # "Pay by card" says how, and not whether.
    if "PRICE" in tokens and ("PRICE", "WITH") not in pairwise(tokens):
        return Detail(free if is_denied else charged, is_implied=True)
    return None
