"""Opening hours, day by day, so that "closed on Mondays" takes just Monday out of "Mon-Fri 9 to 5"."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from babel.dates import get_day_names

from shoplore_fact_memory.text.lexical import Kind, Value, language_of, weekday_named
from shoplore_fact_memory.text.lexical.tokenizer import load_tokenizer
from shoplore_fact_memory.text.lexical.tokens import Name

from .statements import Part, Reading, listed, read, replaced, stem, without

_EVERY_DAY = frozenset(range(7))
_MINUTES_IN_A_DAY = 1440
# "Thurs" is a short name, and "Friday" a full one.
_LONGEST_SHORT_NAME = 5


@dataclass(frozen=True)
class Hours:
    """What one statement says of its days. With no times, they are closed."""

    source: Reading
    part: Part
    times: tuple[Value, ...]

    def agrees_with(self, other: "Hours") -> bool:
        """ "Open until 5" agrees with "9 to 5"."""
        fewer, more = sorted((self.times, other.times), key=len)
        return bool(fewer) == bool(more) and all(any(map(time.same_as, more)) for time in fewer)


Week = dict[int, Hours]


def is_about_opening(text: str, language: str | None) -> bool:
    """Whether it says when the whole business is open or closed, as "Closed on 8 January" does."""
    # Every new fact is asked this, and nearly all are ruled out without the cost of reading them.
    tokens = load_tokenizer(language_of(text, language)).tokenize(text)
    if not any(token.name in (Name.OPEN, Name.CLOSED) for token in tokens):
        return False
    whole = (reading := read(text, language)).whole
    says_when = any(whole.of_kind(kind) for kind in (Kind.DATE, Kind.WEEKDAY))
    return says_when and not _subject_before_verb(reading)


def are_opening_hours(reading: Reading) -> bool:
    """Whether it gives the whole business's hours for some days of every week."""
    week = week_of(reading)
    return bool(week) and not reading.whole.of_kind(Kind.DATE) and not any(map(_own_subject, week.values()))


def subject_of(part: Part, language: str) -> frozenset[str]:
    """Its words, without those that only say that these are the business's hours."""
    is_hours = part.says_open or part.says_closed or part.of_kind(Kind.TIME)
    return particular(part.words, language) if is_hours else part.words


def particular(words: frozenset[str], language: str) -> frozenset[str]:
    return words - set(map(stem, listed("opening_hours", language)))


def days_of(part: Part) -> frozenset[int]:
    if any(value.amounts == (_MINUTES_IN_A_DAY,) for value in part.of_kind(Kind.FREQUENCY)):
        return _EVERY_DAY - {int(day) for value in part.of_kind(Kind.WEEKDAY) for day in value.amounts}
    return frozenset(int(day) for value in part.of_kind(Kind.WEEKDAY) for day in value.amounts)


def week_of(reading: Reading) -> Week:
    week: Week = {}
    for part in reading.statements:
        times = tuple(part.of_kind(Kind.TIME))
        if times or (part.says_closed != part.denies and (part.says_closed or part.says_open)):
            week |= dict.fromkeys(days_of(part), Hours(reading, part, times))
    return week


def days_differ(old: Reading, new: Reading) -> bool:
    """Whether `new` speaks of only some of the days of one of the statements of `old`."""
    days = frozenset(week_of(new))
    return any(days & days_of(part) and days_of(part) - days for part in old.statements)


def time_meant(times: Sequence[Value], new: Value, part: Part) -> Value:
    """Which of "9am to 5pm" a single new time stands for."""
    if part.says_closed and not part.says_open:
        return times[-1]
    # "Open until 6" and "open at 8" both say open, so the nearer time decides.
    return min(times, key=lambda time: abs(_of_business_day(time) - _of_business_day(new)))


def remainder(old: Reading, new: Reading) -> str | None:
    """`old` without the days whose hours `new` gives in full. None unless both give hours for one day."""
    theirs, ours = week_of(new), week_of(old)
    if not ours.keys() & theirs.keys():
        return None
    # "We close at 8pm on Thursdays" does not say when Thursday starts, so that stays.
    partial = {
        day: each
        for day, each in theirs.items()
        if day in ours and len(each.times) == 1 < len(ours[day].times)
    }
    return _with_days(old, dict.fromkeys(theirs) | partial)


def agreeing(text: Reading, fact: Reading) -> str | None:
    """`text` with the hours that `fact` gives. None unless both give the same thing's hours for one day."""
    ours, theirs = week_of(text), week_of(fact)
    shared = {day for day in ours.keys() & theirs.keys() if _same_subject(ours[day], theirs[day])}
    if not shared:
        return None
    return _with_days(text, {day: theirs[day] for day in shared if not ours[day].agrees_with(theirs[day])})


def following(text: Reading, former: Reading, successors: Sequence[Reading]) -> str:
    """`text` after a change to `former`, on each day for which it gave the former hours."""
    ours, before = week_of(text), week_of(former)
    after: Week = {}
    for successor in reversed(successors):
        after |= week_of(successor)
    changed: dict[int, Hours | None] = {
        day: after.get(day)
        for day, hours in ours.items()
        if day in before
        and hours.agrees_with(before[day])
        and _same_subject(hours, before[day])
        and not (day in after and hours.agrees_with(after[day]))
    }
    # "Closed on Sundays" becomes "closed on Mondays": the same hours, on days that neither had.
    moved = {day: hours for day, hours in after.items() if day not in before}
    if changed and moved and all(hours.agrees_with(before[min(changed)]) for hours in moved.values()):
        changed |= {
            day: hours for day, hours in moved.items() if day not in ours or not hours.agrees_with(ours[day])
        }
    return _with_days(text, changed)


def _same_subject(one: Hours, other: Hours) -> bool:
    """The kitchen's hours are not the shop's, and a class on Monday at 7 is neither's."""
    ours, theirs = (_own_subject(each) for each in (one, other))
    return bool(ours & theirs) or not (ours or theirs)


def _own_subject(hours: Hours) -> frozenset[str]:
    reading, part = hours.source, hours.part
    if reading.lead_in.says_open:
        return frozenset()
    first_value = min(value.start for value in part.values)
    named = {word for word, start, _ in part.stems if start < first_value or len(hours.times) == 1}
    return subject_of(reading.whole, reading.language) & (named | reading.lead_in.words)


def _subject_before_verb(reading: Reading) -> frozenset[str]:
    """ "The kitchen" of "The kitchen is closed on 8 January", but not the reason that may follow."""
    first_value = min(value.start for value in reading.whole.values)
    named = {word for word, start, _ in reading.whole.stems if start < first_value}
    is_first = reading.whole.stems and not re.search(r"\w\w\w\w", reading.text[: reading.whole.stems[0][1]])
    return subject_of(reading.whole, reading.language) & named if is_first else frozenset()


def _with_days(reading: Reading, changed: Mapping[int, Hours | None]) -> str:
    """The text with other hours on some days. A day with None is left out."""
    week, edits, emptied = week_of(reading), [], []
    parts = list(dict.fromkeys(hours.part for day, hours in week.items() if day in changed))
    for part in parts:
        # A day that the text did not have joins the first statement that changes.
        days = [day for day in changed if day in days_of(part) or (day not in week and part is parts[0])]
        kept = days_of(part) - changed.keys()
        statements = [_with_day_names(reading, part, kept)] if kept else []
        for hours in dict.fromkeys(filter(None, (changed[day] for day in sorted(days)))):
            statements.append(
                _statement(reading, part, {day for day in days if changed[day] == hours}, hours)
            )
        if statements:
            edits.append(
                (part.start, part.end, ". ".join([statements[0], *map(_capitalised, statements[1:])]))
            )
        else:
            emptied.append(part)
    edited = read(replaced(reading.text, edits), reading.language)

    def shift(at: int) -> int:
        return at + sum(len(words) - (end - start) for start, end, words in edits if end <= at)

    return without(edited, [(shift(part.start), shift(part.end)) for part in emptied])


def _statement(reading: Reading, part: Part, days: Collection[int], hours: Hours) -> str:
    """The new hours for these days: in the old statement's words where they fit, else in their own."""
    times, source = part.of_kind(Kind.TIME), hours.source.text
    if len(times) == len(hours.times):
        pairs = list(zip(times, hours.times, strict=True))
    elif times and len(hours.times) == 1:
        pairs = [(time_meant(times, hours.times[0], hours.part), hours.times[0])]
    else:
        return _with_day_names(hours.source, hours.part, days)
    edits = [(was.start, was.end, now.written(source)) for was, now in pairs if not was.same_as(now)]
    return _with_day_names(reading, part, days, edits)


def _with_day_names(
    reading: Reading, part: Part, days: Collection[int], edits: Sequence[tuple[int, int, str]] = ()
) -> str:
    """The statement for these days only."""
    named = part.of_kind(Kind.WEEKDAY) or part.of_kind(Kind.FREQUENCY)
    if set(days) != days_of(part):
        start, end = named[0].start, named[-1].end
        edits = [*edits, (start, end, _day_names(days, reading.text[start:end], reading.language))]
    return replaced(reading.text[: part.end], edits)[part.start :]


def _day_names(days: Collection[int], model: str, language: str) -> str:
    """Such as "Tue - Fri", written as `model` is: with short or full names, and with its word for "to"."""
    words = [found for found in re.finditer(r"[^\W\d]+", model) if weekday_named(found[0]) is not None]
    is_short = bool(words) and all(len(word[0]) <= _LONGEST_SHORT_NAME for word in words)
    is_short &= not any(
        word[0].lower() in map(str.lower, get_day_names(locale=language).values()) for word in words
    )
    names = [
        name.rstrip(".")
        for _, name in sorted(get_day_names("abbreviated" if is_short else "wide", locale=language).items())
    ]
    if (
        len(words) == len(days) == 1
        and words[0][0].lower() == f"{names[weekday_named(words[0][0]) or 0]}s".lower()
    ):
        names = [f"{name}s" for name in names]
    between = model[words[0].end() : words[1].start()] if len(words) == 2 else ""
    is_range = between and not {*between.split()} & {",", "&", "/", *listed("conjunction", language)}
    written = []
    for _, run in groupby(enumerate(sorted(days)), key=lambda each: each[1] - each[0]):
        first, *later = (names[day] for _, day in run)
        written += (
            [f"{first}{between if is_range else '–'}{later[-1]}"] if len(later) > 1 else [first, *later]
        )
    return _capitalised(", ".join(written)) if model[0].isupper() else ", ".join(written)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _of_business_day(time: Value) -> float:
    """In minutes. A bare "5" is in the afternoon, since few open before seven."""
    minutes = time.amounts[0]
    return minutes + 12 * 60 if time.unit and minutes < 7 * 60 else minutes
