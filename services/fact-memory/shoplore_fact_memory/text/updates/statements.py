"""Reads a text as the statements that it makes: a row's cells, a list's items, a paragraph's sentences."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise

from shoplore_fact_memory.text.languages import data_file
from shoplore_fact_memory.text.lexical import PLACEHOLDER, Kind, Value, fold, sentence_spans
from shoplore_fact_memory.text.lexical.tokenizer import language_of, load_tokenizer
from shoplore_fact_memory.text.lexical.tokens import Name, Token
from shoplore_fact_memory.text.lexical.values import read_values
from shoplore_fact_memory.text.lexical.word_lists import stop_words
from shoplore_fact_memory.text.search.grammar import ENGLISH

# Headings or a question before the statements, which go with all of them. A list's bullet does too.
_LEAD_IN = re.compile(r"(?:[-*•]\s+)?(?:[^\d.:?\n]{1,120}[:?]\s+)?")
_ASIDE = re.compile(r"\(([^()]*)\)")
_WORD = re.compile(r"[^\W\d_]+")
# Stems are compared by their start, so "consult" is "consultations", in any language.
_STEM_LENGTH = 5
_HALF_A_DAY = 720
# Statements are compared pair by pair, so a text with more than these is left as it is.
MAX_STATEMENTS = 60
# These say when or how often, and so belong to the value beside them: "Saturday 9 to 5", "£40 per hour".
_QUALIFYING_KINDS = (Kind.WEEKDAY, Kind.FREQUENCY, Kind.ORDINAL, Kind.YEAR)


@dataclass(frozen=True, eq=False)
class Part:
    """A stretch of a text."""

    start: int
    end: int
    values: tuple[Value, ...]
    # The stem of each word that says what it is about, with where that word starts and ends.
    stems: tuple[tuple[str, int, int], ...]
    says_open: bool
    says_closed: bool
    denies: bool
    # "Orders over £40" gives a limit, and not a price.
    is_threshold: bool
    # The stems of neighbouring words written as one, so that "take away" meets "takeaway".
    compounds: frozenset[str]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(stem for stem, _, _ in self.stems)

    def words_shared_with(self, other: "Part") -> frozenset[str]:
        return self.words & (other.words | other.compounds) | self.compounds & other.words

    def of_kind(self, kind: Kind) -> list[Value]:
        return [value for value in self.values if value.kind == kind]

    def holds(self, value: Value) -> bool:
        return any(map(value.same_as, self.values))

    @property
    def has_value(self) -> bool:
        is_closed_day = self.says_closed and bool(self.of_kind(Kind.WEEKDAY))
        return is_closed_day or any(value.kind not in _QUALIFYING_KINDS for value in self.values)


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    language: str
    whole: Part
    lead_in: Part
    statements: tuple[Part, ...]
    # The statements cut further, at every comma and "and".
    pieces: tuple[Part, ...]

    def written(self, part: Part) -> str:
        return self.text[part.start : part.end]

    @cached_property
    def is_row(self) -> bool:
        """Whether it is an item and then labelled cells, as in "Bun. Takeaway: £3.90. Eat in: £4.50"."""
        return any(": " in self.written(cell) for cell in self.statements[1:])

    @cached_property
    def name(self) -> Part:
        """The part that names what the whole text is about."""
        first = self.statements[0] if self.statements else self.whole
        return first if first.words else self.lead_in

    @cached_property
    def amounts(self) -> frozenset[float]:
        """The amounts of its values. Times are on a twelve-hour dial, where "5" meets "5pm"."""
        values = self.whole.values
        return frozenset(a % _HALF_A_DAY if v.kind == Kind.TIME else a for v in values for a in v.amounts)

    @cached_property
    def has_hours(self) -> bool:
        return bool(self.whole.of_kind(Kind.TIME)) or self.whole.says_closed

    @cached_property
    def labels(self) -> frozenset[str]:
        """The words of its later statements, such as a row's columns."""
        return frozenset().union(*(part.words for part in self.statements[1:])) - self.name.words

    def subject(self, part: Part, *, beside: "Reading") -> frozenset[str]:
        """What a statement is about. "Cat £68" in "Dog booster £64, cat £68" is about boosters too, which
        shows beside a row that has a column for cats."""
        is_only_a_label = part.words <= beside.labels and not self.starts_sentence(part)
        borrows = self.is_row or not part.words or is_only_a_label or self.starts_with_pronoun(part)
        return part.words | self.lead_in.words | (self.name.words if borrows else frozenset())

    def naming(self, part: Part) -> frozenset[str]:
        """The words of which another text needs one, to be about this statement. A row's heading or
        column is not enough: "Dog grooming" is not about the booster's cell for dogs."""
        if self.is_row:
            return self.name.words
        leans_on_first = not part.words or self.starts_with_pronoun(part)
        return part.words | self.lead_in.words | (self.name.words if leans_on_first else frozenset())

    def starts_sentence(self, part: Part) -> bool:
        before = self.text[self.lead_in.end : part.start].rstrip(" ")
        return not before or before.endswith(tuple(".!?;\n|·•"))

    def starts_with_pronoun(self, part: Part) -> bool:
        first = _WORD.match(self.written(part))
        return bool(first and fold(first[0]) in listed("pronouns", self.language))

    def holding(self, value: Value) -> Part:
        return next((part for part in self.statements if value in part.values), self.whole)


def read(text: str, business_language: str | None) -> Reading:
    language = language_of(text, business_language)
    tokens = load_tokenizer(language).tokenize(text)
    cutter = _Cutter(text, language, tokens, read_values(tokens))
    lead_in = cutter.part(0, found.end() if (found := _LEAD_IN.match(text)) else 0)
    if lead_in.of_kind(Kind.WEEKDAY):
        # The day of "Saturday: 9 to 5" belongs to its hours.
        lead_in = cutter.part(0, 0)
    sentences = [cutter.pieces(start, end) for start, end in cutter.sentences(lead_in.end)]
    statements = [cutter.part(*span) for pieces in sentences for span in cutter.statements(pieces)]
    statements = cutter.with_hours_joined(statements)
    pieces = [piece for each in sentences for piece in each]
    return Reading(text, language, cutter.part(0, len(text)), lead_in, tuple(statements), tuple(pieces))


def stem(word: str) -> str:
    return ENGLISH.stem(fold(word))[:_STEM_LENGTH]


@cache
def listed(kind: str, language: str) -> frozenset[str]:
    """A list of `statements.toml`, in this language and in English, folded."""
    return frozenset(word for code in {language, "en"} for word in fold(_lists(code)[kind]).split())


@cache
def _lists(language: str) -> dict[str, str]:
    return tomllib.loads(data_file(language, "statements.toml").read_text(encoding="utf-8"))


def warm_up(business_language: str | None) -> None:
    """Reads a language's files, which its first text would otherwise do on the event loop."""
    for language in {business_language, "en"}:
        _lists(read("Monday: 9 to 5. Tea is £2.", language).language)


def replaced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with other words between each start and end."""
    for start, end, words in sorted(set(edits), reverse=True):
        text = text[:start] + words + text[end:]
    return text


def without(reading: Reading, spans: Sequence[tuple[int, int]]) -> str:
    """The text without these statements or items of a list. Empty if only its lead-in would be left."""
    text, lead_in = reading.text, reading.lead_in.end
    for start, end in sorted(spans, reverse=True):
        text = text[:lead_in] + without_item(text[lead_in:], start - lead_in, end - lead_in, reading.language)
    if not re.search(r"\w", text[lead_in:]):
        return ""
    return (text[0].upper() + text[1:] if reading.text[0].isupper() else text).strip()


def without_item(text: str, start: int, end: int, language: str) -> str:
    link = _link(language).pattern
    before, after = text[:start], text[end:]
    if before.endswith("(") and after.startswith(")"):
        return before[:-1].rstrip() + after[1:]
    link_before, link_after = re.search(rf"(?:{link})\Z", before), re.match(link, after)
    if link_before and link_after:
        # "a, b and c" without b keeps its "and".
        return before[: link_before.start()] + after
    if link_before:
        # Without c, its "and" moves forward.
        before = before[: link_before.start()]
        is_and = any(map(str.isalpha, link_before[0]))
        return (re.sub(r", (?=[^,.;]*\Z)", link_before[0].lstrip(","), before) if is_and else before) + after
    rest = after[link_after.end() :] if link_after else re.sub(r"\A[.!?;|·•\s]+", "", after)
    if not rest:
        return before.rstrip(".;|·• \n") + after.strip()
    return before + rest


@cache
def _link(language: str) -> re.Pattern[str]:
    conjunction = "|".join(sorted(listed("conjunction", language)))
    return re.compile(rf",\s+(?:(?:{conjunction})\s+)?|\s(?:{conjunction})\s")


@dataclass(frozen=True)
class _Cutter:
    text: str
    language: str
    tokens: Sequence[Token]
    values: Sequence[Value]

    def part(self, start: int, end: int) -> Part:
        names = {token.name for token in self.tokens if start <= token.start < end}
        words = [word for word in self._words if start <= word[1] < end]
        values = tuple(value for value in self.values if start <= value.start < end)
        has_price = any(value.kind in (Kind.MONEY, Kind.PERCENT) for value in values)
        denials = listed("denials", self.language) | (
            set() if has_price else listed("endings", self.language)
        )
        return Part(
            start,
            end,
            values,
            tuple((stem(word), first, last) for word, first, last in words if self._is_subject(word)),
            says_open=Name.OPEN in names,
            says_closed=Name.CLOSED in names,
            denies=any(word in denials for word, _, _ in words),
            is_threshold=Name.UNDER_OVER in names,
            compounds=frozenset(
                stem(one[0] + other[0]) for one, other in pairwise(words) if len(one[0]) < _STEM_LENGTH
            ),
        )

    def sentences(self, offset: int) -> Iterator[tuple[int, int]]:
        """Where each starts and ends, without its final stop."""
        for start, end in sentence_spans(self.text[offset:]):
            sentence = _ASIDE.sub(
                partial(self._set_apart, offset + start), self.text[offset + start : offset + end]
            )
            for found in re.finditer(r"[^;\n|·•]+", sentence):
                if words := found[0].strip().rstrip(".!"):
                    first = offset + start + found.start() + found[0].index(words)
                    yield first, first + len(words)

    def _set_apart(self, offset: int, aside: re.Match[str]) -> str:
        """The brackets of "£38 (members £30)" hold a statement of their own, so they read as breaks."""
        prices = [value.start - offset for value in self.values if value.kind == Kind.MONEY]
        follows_a_price = any(0 <= at < aside.start() for at in prices)
        has_a_price = any(aside.start() < at < aside.end() for at in prices)
        return f";{aside[1]};" if follows_a_price and has_a_price else aside[0]

    def pieces(self, start: int, end: int) -> list[Part]:
        links = [
            found.span()
            for found in _link(self.language).finditer(self.text, start, end)
            if not any(value.start < found.end() and found.start() < value.end for value in self.values)
            and self.text.count("(", start, found.start()) <= self.text.count(")", start, found.start())
        ]
        edges = pairwise([(start, start), *links, (end, end)])
        return [self.part(before[1], after[0]) for before, after in edges]

    def statements(self, pieces: Sequence[Part]) -> Iterator[tuple[int, int]]:
        """ "Scones, buns and rolls are £2" is one statement. "Scones £2, buns £3" is two."""
        start, has_value = pieces[0].start, False
        for at, (last, piece) in enumerate(pairwise(pieces), start=1):
            has_value |= last.has_value
            if has_value and self._starts_statement(pieces[at:]):
                yield start, last.end
                start, has_value = piece.start, False
        yield start, pieces[-1].end

    def with_hours_joined(self, statements: Sequence[Part]) -> list[Part]:
        """A table's "Saturday. Opens: 9:00. Closes: 13:00" is one statement."""
        joined: list[Part] = []
        has_lone_day = False
        for part in statements:
            days, is_hours = part.of_kind(Kind.WEEKDAY), part.of_kind(Kind.TIME) or part.says_closed
            if has_lone_day and is_hours and not days:
                joined[-1] = self.part(joined[-1].start, part.end)
            else:
                joined.append(part)
                has_lone_day = bool(days) and not part.has_value and not part.words
        return joined

    def _starts_statement(self, rest: Sequence[Part]) -> bool:
        """The first piece has a value, or leads up to one, as in "Sat, 9 to 1" or "buns and rolls £2"."""
        if rest[0].has_value or len(rest) == 1:
            return rest[0].has_value
        leads_up = rest[0].values or "," not in self.text[rest[0].end : rest[1].start]
        return bool(leads_up) and self._starts_statement(rest[1:])

    @cached_property
    def _words(self) -> list[tuple[str, int, int]]:
        """Each word outside the values, folded. A reference to a contact is one word."""
        taken = [(value.start, value.end) for value in self.values]
        taken += [(each.start, each.end) for each in self.tokens if each.name in (Name.OPEN, Name.CLOSED)]
        return [
            (found[0].strip("[]").rpartition(":")[2] if found[0][0] == "[" else fold(found[0]), *found.span())
            for found in re.finditer(rf"{PLACEHOLDER.pattern}|{_WORD.pattern}", self.text)
            if not any(start <= found.start() < end for start, end in taken)
        ]

    def _is_subject(self, word: str) -> bool:
        lists = (
            stop_words(self.language),
            *(listed(each, self.language) for each in ("fillers", "denials", "endings")),
        )
        return len(word) > 1 and not any(word in each for each in lists)
