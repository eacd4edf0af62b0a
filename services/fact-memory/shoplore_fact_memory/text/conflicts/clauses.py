"""Cut a fact into the clauses that each say one thing: a list's items, a row's cells, a sentence's halves."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass

from shoplore_fact_memory.text.lexical import Kind

from .reading import Word

CALENDAR = frozenset({Kind.WEEKDAY, Kind.DATE, Kind.MONTH})

# What a clause without a verb takes over from the one before: "We open Monday 9 to 5 and Friday 9 to 1".
_CARRIED = frozenset({"OPEN", "END", "START", "ALLOW", "OFFER", "NEED", "PRICE"})
_VERBS = _CARRIED | {"BE", "FREE", "INCLUDE", "USE", "SOURCE", "ROLE", "LAST", "NOT"}
# These make a statement even without a verb: "Scones £2".
_TELLING_KINDS = frozenset({Kind.MONEY, Kind.TIME, Kind.PERCENT})
_JOINERS = frozenset({"COMMA", "AND", "BREAK"})
_MAX_HEADING_WORDS = 14


@dataclass(frozen=True, slots=True)
class Clause:
    words: Sequence[Word]
    # What it takes from earlier in the fact: the row's item, or the subject of its sentence.
    inherited: Sequence[Word] = ()
    # The headings above it, which another fact may name or leave out.
    headings: Sequence[Word] = ()
    # Its column's name, in a row such as "Croissant. Eat in: £3.80".
    label: Sequence[Word] = ()


def clauses(words: Sequence[Word]) -> Iterator[Clause]:
    sentences = list(_sentences(words))
    headings: list[Word] = []
    # The first part of a row, or a question: what the sentences after it are about.
    item: list[Word] = []
    # What the sentence before gave a price for.
    priced: list[Word] = []
    for position, (sentence, is_question) in enumerate(sentences):
        if is_question:
            item, headings = [word for word in sentence if word.token != "NOT"], []
            continue
        label, body = _label_and_body(sentence, is_cell=bool(item), is_alone=len(sentences) == 1)
        if not item and label:
            headings, label = label, []
        # "Opening hours", "Not allowed" and "Saturday" hold for all that stands below them.
        from_headings = [
            word for word in headings if word.token in _CARRIED or word.token == "NOT" or word.value
        ]
        if position == 0 and len(sentences) > 1 and _only_names_an_item(body, has_heading=bool(headings)):
            item = body
            yield Clause((), [*from_headings, *item], headings)
            continue
        # In "Roast beef: £14. Sundays only.", the days are the roast's, and not the opening hours.
        if not (item or label) and _only_names_days(body):
            from_headings += priced
        priced = [word for word in _subject(body) if word.is_topic] if Kind.MONEY in _kinds(body) else []
        is_about_item = bool(label) or not _has_topic(_subject(body))
        for part, subject in _parts_with_subjects(body):
            if is_about_item:
                yield Clause(part, [*from_headings, *item, *subject], headings, label)
            else:
                yield Clause(part, [*from_headings, *subject], [*headings, *item])


def _sentences(words: Sequence[Word]) -> Iterator[tuple[list[Word], bool]]:
    """Each sentence or cell, and whether it asks. A comma ends the first cell of "Item: Cut, Price: $30"."""
    sentence: list[Word] = []
    has_label, comma = False, 0
    for word in words:
        if word.token in ("STOP", "QUESTION"):
            if sentence:
                yield sentence, word.token == "QUESTION"
            sentence, has_label, comma = [], False, 0
            continue
        if word.token == "COLON":
            if comma:
                yield sentence[:comma], False
                sentence = sentence[comma + 1 :]
            has_label, comma = True, 0
        elif word.token == "COMMA" and has_label:
            comma = len(sentence)
        sentence.append(word)


def _label_and_body(sentence: list[Word], *, is_cell: bool, is_alone: bool) -> tuple[list[Word], list[Word]]:
    colons = [at for at, word in enumerate(sentence[:_MAX_HEADING_WORDS]) if word.token == "COLON"]
    # In "Fees: Diagnostics: £60" the last label is no heading, but the thing itself.
    rest = sentence[colons[-1] + 1 :] if colons and not is_cell else []
    if rest and not _has_topic(_subject(rest)) and (is_alone or _is_complete(rest)):
        colons.pop()
    return (sentence[: colons[-1]], sentence[colons[-1] + 1 :]) if colons else ([], sentence)


def _only_names_an_item(body: Sequence[Word], *, has_heading: bool) -> bool:
    """True of a row's first part: "Croissant", "Room 2", "Monday"."""
    return not (_kinds(body) & _TELLING_KINDS or _has(body, {"BE", "NOT"} if has_heading else _VERBS))


def _only_names_days(body: Sequence[Word]) -> bool:
    return _kinds(body) == {Kind.WEEKDAY} and not _has_topic(body) and not _has(body, _VERBS)


def _parts_with_subjects(body: Sequence[Word]) -> Iterator[tuple[Sequence[Word], list[Word]]]:
    """Each part, with what it takes from before: "tea" in "Tea is £24 and needs booking"."""
    subject: list[Word] = []
    verbs: list[Word] = []
    days: list[Word] = []
    for position, part in enumerate(_parts(body)):
        if position and not _has_topic(_subject(part)):
            carried = subject if _has(part, _VERBS) else subject + verbs
            yield part, carried + days if _kinds(part) == {Kind.TIME} else carried
        else:
            yield part, []
            subject = [word for word in _subject(part) if not word.token.isupper()]
            verbs = [word for word in part if word.token in _CARRIED and not _has(part, {"NOT"})]
        days = [word for word in part if word.value and word.value.kind == Kind.WEEKDAY] or days


def _parts(body: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Two for "Scones £2, buns £3", and one for "Scones, buns and rolls are £2"."""
    pieces: list[list[Word]] = []
    for word in body:
        # "£140 including a trial" says two things.
        is_afterthought = word.token == "INCLUDE" and bool(pieces) and Kind.MONEY in _kinds(pieces[-1][-2:])
        if word.token in _JOINERS or is_afterthought or not pieces:
            pieces.append([])
        pieces[-1].append(word)
    part: list[Word] = []
    for at, piece in enumerate(pieces):
        if part and _starts_a_part(part, piece, pieces[at + 1 : at + 4]):
            yield part
            part = []
        part += piece[1:] if not part and piece[0].token in _JOINERS else piece
    if part:
        yield part


def _starts_a_part(part: Sequence[Word], piece: Sequence[Word], later: Sequence[Sequence[Word]]) -> bool:
    if piece[0].token == "BREAK":
        return True
    if not _is_complete(part):
        return False
    if _has(piece, _VERBS | {"MINIMUM", "MAXIMUM"}):
        return True
    kinds, earlier = _kinds(piece), _kinds(part)
    if not _has_topic(piece):
        # Not in "9 to 12 and 2 to 6", nor in "9 to 5, Monday to Friday".
        return bool(kinds & earlier & CALENDAR)
    if earlier <= CALENDAR and not kinds - CALENDAR:
        # "We take cash, cards and cheques".
        return False
    return piece[0].token == "COMMA" or any(map(_is_complete, (piece, *later)))


def _is_complete(words: Sequence[Word]) -> bool:
    return bool(_kinds(words) - CALENDAR) or _has(words, _VERBS)


def _subject(words: Sequence[Word]) -> Iterator[Word]:
    """The words before the verb or the value. "A 30-minute massage" starts with a value of its own."""
    has_topic = False
    for word in words:
        if word.token in _VERBS or (word.value and (has_topic or word.value.kind in _TELLING_KINDS)):
            return
        has_topic |= word.is_topic
        yield word


def _kinds(words: Iterable[Word]) -> set[Kind]:
    return {word.value.kind for word in words if word.value}


def _has(words: Iterable[Word], tokens: Set[str]) -> bool:
    return any(word.token in tokens for word in words)


def _has_topic(words: Iterable[Word]) -> bool:
    return any(word.is_topic for word in words)
