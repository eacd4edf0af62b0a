"""Turn a fact's text into words that compare across wordings and languages."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shoplore_fact_memory.text.lexical import Kind, Value, find_values, language_of, sentence_spans

from .lexicon import Lexicon, load_lexicon, normalize
from .names import find_names

_NUMBERED_SUBJECT = re.compile(r"(?P<subject>[^\W\d]{3,}) (?P<number>\d+) [^\W\d]+ \w")
_CLAUSE_ENDS = frozenset({"STOP", "QUESTION", "BREAK", "COMMA"})
_AFTER_A_LABEL = frozenset(
    {"BE", "COLON", "STOP", "VALUE", "PRICE", "OPEN", "END", "LAST", "NEED", "OFFER", "NOT"}
)
_AFTER_A_HEAD = frozenset({"FOR", "OF", "WITH", "WITHOUT", "TO", "IN"})


class Word(NamedTuple):
    # A topic's stem in lower case, a placeholder, or a mark in capitals such as PRICE, NOT or VALUE.
    token: str
    value: Value | None = None
    is_name: bool = False
    # The topic that this one describes: "croissant" for "almond".
    head: str = ""

    @property
    def is_placeholder(self) -> bool:
        return self.token.startswith("[")

    @property
    def is_topic(self) -> bool:
        return not self.token.isupper() and not self.is_placeholder


def read(text: str, language: str | None) -> list[Word]:
    """Each sentence ends with STOP or QUESTION."""
    language = language_of(text, language)
    lexicon, values = load_lexicon(language), find_values(text, language)
    words: list[Word] = []
    for start, end in sentence_spans(text):
        words += _sentence(text, start, end, values, lexicon)
        words.append(Word("QUESTION" if text[end - 1] == "?" else "STOP"))
    words = list(_in_context(list(_resolve_negations(words))))
    return list(_with_heads(words, modifiers_follow=lexicon.modifiers_follow))


def _sentence(text: str, start: int, end: int, values: Sequence[Value], lexicon: Lexicon) -> Iterator[Word]:
    sentence = text[start:end]
    pieces = lexicon.split(sentence)
    spans = [(start + piece.start(), start + piece.end()) for piece in pieces]
    value_at = _values_by_position(spans, values)
    plain = tuple(normalize(piece[0]) for piece in pieces)
    written = ["0" if at in value_at else piece[0] for at, piece in enumerate(pieces)]
    # Capitals say nothing where every word has one. A short row, such as "Bread: Rye", is such a text too.
    names = set() if sentence.isupper() or sentence.istitle() else find_names(written, plain, lexicon)
    at = 0
    while at < len(pieces):
        tokens, length = lexicon.read_at(plain, at)
        last = at + length - 1
        if last in value_at and (at in value_at or value_at.get(last + 1) is value_at[last]):
            # A phrase may hold a value ("first come first served"), but may not cut one.
            tokens, last = lexicon.word_tokens(plain[at]), at
        if at == last and (value := value_at.get(at)):
            if value_at.get(at - 1) is not value:
                yield (
                    Word(f"#{value.amounts[0]:g}")
                    if _is_part_of_a_word(value, text) or _numbers_the_subject(value, text, lexicon)
                    else Word("VALUE", value)
                )
        elif (
            at == last and at and len(written[at]) == 1 and written[at].isupper() and _is_a_label(written, at)
        ):
            yield Word(f"#{plain[at]}")
        elif at == last and at in names:
            is_topic = len(tokens) == 1 and tokens[0].islower()
            yield Word(tokens[0] if is_topic else lexicon.stem(plain[at]), is_name=True)
        else:
            yield from map(Word, tokens)
        at = last + 1


def _values_by_position(spans: Sequence[tuple[int, int]], values: Sequence[Value]) -> dict[int, Value]:
    found, at = {}, 0
    for position, (start, end) in enumerate(spans):
        while at < len(values) and values[at].end <= start:
            at += 1
        if at < len(values) and values[at].start < end:
            found[position] = values[at]
    return found


def _is_part_of_a_word(value: Value, text: str) -> bool:
    """True of the numbers in "one-off" and "two-bed", which tell things apart."""
    around = text[max(value.start - 1, 0) : value.end + 1]
    return value.kind == Kind.NUMBER and (around.startswith("-") or around.endswith("-"))


def _numbers_the_subject(value: Value, text: str, lexicon: Lexicon) -> bool:
    """True in "Shelf 2 holds tins", but not in "Serves 4 people" or "Maximum 8 people per class"."""
    found = _NUMBERED_SUBJECT.match(text)
    if not found or value.kind != Kind.NUMBER or found.span("number") != (value.start, value.end):
        return False
    return any(Word(token).is_topic for token in lexicon.word_tokens(normalize(found["subject"])))


def _is_a_label(written: Sequence[str], at: int) -> bool:
    """Whether a capital letter tells things apart, as in "zone A" and "class B"."""
    return written[at] != "I" and written[at - 1].isalpha() and not written[at - 1].isupper()


def _resolve_negations(words: list[Word]) -> Iterator[Word]:
    """Make one NOT of a clause's NEGATION tokens ("ne ... pas"), and a CHANGE of a negated ANYMORE."""
    has_negation = is_negated = False
    for at, word in enumerate(words):
        if word.token == "NEGATION":
            if not has_negation:
                yield Word("NOT")
            has_negation = is_negated = True
        elif word.token != "ANYMORE":
            is_negated = word.token not in _CLAUSE_ENDS and (is_negated or word.token == "NOT")
            has_negation &= is_negated and word.token != "AND"
            yield word
        elif is_negated:
            yield Word("CHANGE")
        elif any(each.value for each in words[at + 1 : at + 3]):
            yield Word("OVER")
        elif at == 0:
            # As French has it in a note: "Plus de chèques".
            yield from (Word("NOT"), Word("CHANGE"))


def _in_context(words: list[Word]) -> Iterator[Word]:
    """Settle the words whose part depends on their neighbours. The last word is a STOP."""
    for at, word in enumerate(words):
        before, after = words[at - 1], words[(at + 1) % len(words)]
        if word.value:
            yield _value_in_context(word.value, before, after, is_last=at == len(words) - 2)
        elif settled := _word_in_context(word, before, after):
            yield settled


def _word_in_context(word: Word, before: Word, after: Word) -> Word | None:
    if word.is_topic:
        # "Pasta without gluten" and "soy-free milk" are about neither gluten nor soy.
        return Word(f"no {word.token}") if before.token == "WITHOUT" or after.token == "FREE_OF" else word
    match word.token:
        case "NOT" | "BE" if (before.token, after.token) == ("STOP", "COMMA"):
            # "No, we don't" says it twice.
            return None
        case "CHANGE" if before.token == "MAY_BE":
            # "Can be moved" is a rule, and no news.
            return None
        case "MAY_BE":
            return Word("BE")
        case "FREE_OF":
            return None
        case "OFF":
            # "10% off", but not "drop off".
            return (
                Word("discount") if before.value and before.value.kind in (Kind.MONEY, Kind.PERCENT) else None
            )
        case "UP_TO":
            # A limit in "up to 10 people", and a rise in "we put cuts up to £49".
            is_rise = after.value and after.value.kind == Kind.MONEY and before.is_topic
            return Word("CHANGE" if is_rise else "UNDER")
        case _:
            return word


def _value_in_context(value: Value, before: Word, after: Word, *, is_last: bool) -> Word:
    if value.kind == Kind.TIME and _is_a_count(value, before, after):
        return Word("VALUE", Value(Kind.NUMBER, value.start, value.end, (value.amounts[0] / 60,)))
    # "The first visit" and "a half head of foils" only tell things apart.
    is_half = value.kind == Kind.PERCENT and bool(value.unit) and before.token == "A"
    if after.is_topic and (value.kind == Kind.ORDINAL or is_half):
        return Word(f"#{value.amounts[0]:g}th")
    # So does the number in "room 2 is £90", but not that in "callout 110".
    if value.kind == Kind.NUMBER and before.is_topic and after.token in _AFTER_A_LABEL and not is_last:
        return Word(f"#{value.amounts[0]:g}")
    # "From 1 March a latte is £4".
    if before.token in ("FROM", "NOW") and _is_a_start(value) and after.token not in ("TO", "UNTIL", "AT"):
        return Word("CHANGE")
    return Word("VALUE", value)


def _is_a_count(time: Value, before: Word, after: Word) -> bool:
    """True in "capped at 8" and "hasta 10 alumnos", where a bare number only looks like a time."""
    is_bare = time.amounts[0] % 60 == 0 and not time.edge and bool(time.unit)
    return is_bare and (
        before.token in ("MAXIMUM", "MINIMUM") or (before.token == "UNTIL" and after.is_topic)
    )


def _is_a_start(value: Value) -> bool:
    """Whether the value is one day or one month."""
    if len(value.days) != 1:
        return False
    first, last = value.days[0]
    return first == last or (value.kind == Kind.MONTH and first.month == last.month)


def _with_heads(words: list[Word], *, modifiers_follow: bool) -> Iterator[Word]:
    """Link each topic to the one that it describes: "almond croissant", "croissant with almonds"."""
    is_verb = False
    for at, word in enumerate(words):
        head = None
        if word.is_topic:
            before = words[at - 1]
            if before.token in _AFTER_A_HEAD:
                head = words[at - 2]
            if modifiers_follow:
                head = head or before
            elif words[at + 1].is_topic and not is_verb:
                head = words[at + 1]
        yield word._replace(head=head.token) if head and head.is_topic else word
        # "Treat" in "we no longer treat cats" describes nothing.
        is_verb = word.token == "WE" or (is_verb and word.token in ("NOT", "NOW"))
