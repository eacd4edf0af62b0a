"""Finds the opening hours among a page's lines, and gives them in the page's own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from shoplore_fact_memory.text.lexical import fold, weekday_named
from shoplore_fact_memory.text.outline.shapes import MONEY, has_words

from . import whereabouts

# These are matched without accents or capitals.
_HEADING = re.compile(
    r"\b(?:hours|open|opening|offnungszeit\w*|geoffnet|horaires?|ouvert\w*|horarios?|horaris?|abiertos?|abrimos"
    r"|orari[o]?|apert[oi]|apertura|openings\w+|geopend|funcionamento|aberto|atendimento)\b"
)
_OTHER_HOURS = re.compile(r"happy|deliver|liefer|livraison|kitchen|kuche|cocina|class|kurs|brunch|quiz|event")
_CLOSED = re.compile(
    r"\b(?:closed|geschlossen|ruhetage?|fermee?s?|fermeture|cerrados?|descanso|chius[oa]|gesloten"
    r"|fechados?|encerrados?|tancat|appointment|vereinbarung|rendez-vous)\b"
)
_MANY_DAYS = re.compile(
    r"\b(?:daily|every ?day|7 days|weekdays|weekends?|taglich|tous les jours|7j/7|todos los dias"
    r"|tutti i giorni|dagelijks|elke dag|todos os dias)\b"
)
_HOLIDAYS = re.compile(r"holiday|feiertag|ferie|festiv|feestdag|feriado")
_CLOCK = r"\d{1,2}(?:[:.h]\d\d)? ?(?:[ap]\.?m\b\.?|h\b|hs\b|hrs\b|uhr|u\b|uur)?"
_TIMES = re.compile(
    rf"(?<![\d/.-])(?:{_CLOCK}|noon) ?(?:[-–—]|to|till?|until|bis|a|as|al|alle|tot|ate|hasta)(?: las)? ?"
    rf"(?:{_CLOCK}(?![\d/-])|noon|midnight|minuit|late|close)"
    r"|\b(?:from|ab|des|desde|dalle|vanaf|partir d\w+) \d{1,2}(?:[:.h]\d\d| ?(?:[ap]m|h|uhr|u)\b)"
)
_WORD = re.compile(r"[^\W\d_]+")
_RANGE_WORD = re.compile(r"\W*(?:[-–—]|to|thru|through|bis|au?|al|tot|t/m|ate)\W*")
_FILLER = re.compile(
    r"book(?: now)?|boeken|buchen|reserv\w+|prenota|today|heute|aujourd.hui|hoy|oggi|vandaag|hoje"
    r"|and|und|et|y|e|en"
    # A part of the day, which its times tell too.
    r"|(?:morning|afternoon|evening|lunch|dinner|(?:vor|nach)?mittag|abend|matin|(?:apres-)?midi|soir|manana"
    r"|mediodia|tarde|noche|mattina|pranzo|cena|sera|ochtend|middag|avond|manha|almoco|jantar)s?"
    # "Kitchen until 22:00"
    r"|\W?(?:(?:warme )?kuche|kitchen|last orders?|cuisine|cocina|cucina|keuken|cozinha)"
    r"\D{1,25}[\d:.h]+\D{0,6}"
)
_NEXT_SENTENCE = re.compile(r"(?<=[.!]) (?=[A-ZÀ-Þ]\w* \w+ \w)")
_MAX_LINE = 200
# "Monday to Friday from 9 to 5" has three. With more, a line needs a word such as "open".
_MAX_OTHER_WORDS = 5
_LINES_BELOW_HEADING = 3
# Without a heading, fewer days than this may be a class or an offer.
_MOST_OF_A_WEEK = 4


@dataclass(frozen=True)
class _Line:
    text: str
    days: frozenset[int]
    has_times: bool
    # It names days, or gives times, or both, and says little else.
    belongs: bool


def find(pages: Sequence[Sequence[str]]) -> list[str]:
    """The run of such lines that covers the most days. One under a heading such as "Hours" comes first."""
    runs = [run for lines in pages for run in _runs(lines)]
    return max(runs, key=lambda run: run[0])[1] if runs else []


def is_heading(line: str) -> bool:
    return _HEADING.search(fold(line)) is not None


def differ(shown: Sequence[str], given: Sequence[str]) -> bool:
    """Whether the page shows most of a week, and that is not the week of its schema.org data."""
    on_page, in_data = _times_by_day(shown), _times_by_day(given)
    if len(on_page) < _MOST_OF_A_WEEK:
        return False
    for day, times in on_page.items():
        given_times = in_data.get(day, set())
        if not times <= given_times or (given_times and not times):
            return True
    # The page may give Saturday's other times somewhere else, but not a day with the same times.
    return any(times and times in on_page.values() for day, times in in_data.items() if day not in on_page)


def other_closed_days(shown: Sequence[str], given: Sequence[str]) -> list[str]:
    """The page's lines for the days that its data leaves out, as data does with a day that is closed."""
    named = _times_by_day(given).keys()
    return [
        line
        for line in shown
        if (days := _times_by_day([line])) and not any(days.values()) and named.isdisjoint(days)
    ]


def _times_by_day(lines: Sequence[str]) -> dict[int, set[tuple[int, int]]]:
    """A closed day has no times."""
    found: dict[int, set[tuple[int, int]]] = {}
    for line in filter(lambda each: _TIMES.search(each) or _CLOSED.search(each), map(fold, lines)):
        for day in _days_in(line):
            found.setdefault(day, set()).update(_dial_times([line]))
    return found


def _dial_times(lines: Sequence[str]) -> set[tuple[int, int]]:
    """On a twelve-hour dial, where "5pm" meets "17:00"."""
    spans = " ".join(found[0] for line in lines for found in _TIMES.finditer(fold(line)))
    clocks = re.findall(r"(\d{1,2})(?:[:.h](\d\d))?", spans)
    return {(int(hour) % 12, int(minute or 0)) for hour, minute in clocks}


def _runs(texts: Sequence[str]) -> Iterator[tuple[tuple[bool, int], list[str]]]:
    for belongs, group in groupby(_without_fillers(texts), key=lambda each: each[1].belongs):
        numbered = list(group)
        start, lines = numbered[0][0], [line for _, line in numbered]
        if not belongs or not any(_TIMES.search(fold(line.text)) for line in lines):
            continue
        above = texts[max(start - _LINES_BELOW_HEADING, 0) : start]
        # What follows its first time is a remark, as in "Mon-Fri 10 to 22 (kitchen until 21)".
        own_label = re.split(r"\d", lines[0].text)[0] if lines[0].days else lines[0].text
        labels = [fold(text) for text in (*(each for each in above if len(each) < 60), own_label)]
        label = next(
            (each for each in reversed(labels) if _HEADING.search(each) or _OTHER_HOURS.search(each)), ""
        )
        is_headed = bool(label) and not _OTHER_HOURS.search(label)
        days = len(frozenset().union(*(line.days for line in lines)))
        if days and (is_headed or (days >= _MOST_OF_A_WEEK and not label)):
            yield (is_headed, days), _paired(lines)


def _without_fillers(texts: Sequence[str]) -> Iterator[tuple[int, _Line]]:
    """Numbers the lines, and drops what only stands between one day and the next, such as "+" or "Book"."""
    lines = list(map(_read, texts))
    for at, line in enumerate(lines):
        is_between = 0 < at < len(lines) - 1 and lines[at - 1].belongs and lines[at + 1].belongs
        is_filler = not has_words(line.text) or _FILLER.fullmatch(fold(line.text).rstrip(": "))
        if not (is_between and is_filler):
            yield at, line


def _about_hours(text: str) -> str:
    """Without a next sentence on something else, as in "Open daily 8 to 4. Dogs are welcome."."""
    first, *later = _NEXT_SENTENCE.split(text)
    while later and not (_TIMES.search(last := fold(later[-1])) or _CLOSED.search(last) or _days_in(last)):
        later.pop()
    return " ".join([first, *later])


def _read(text: str) -> _Line:
    text = _about_hours(whereabouts.before_details(text)) if len(text) <= _MAX_LINE else text
    if len(text) > _MAX_LINE or MONEY.search(text):
        return _Line(text, frozenset(), has_times=False, belongs=False)
    folded = fold(text)
    days, has_times = _days_in(folded), bool(_TIMES.search(folded) or _CLOSED.search(folded))
    others = [word for word in _WORD.findall(_TIMES.sub(" ", folded)) if _weekday(word) is None]
    if has_times and (days or _HOLIDAYS.search(folded)):
        belongs = len(others) <= _MAX_OTHER_WORDS or bool(_HEADING.search(folded) or _CLOSED.search(folded))
    else:
        belongs = bool(days or has_times or _HOLIDAYS.search(folded)) and len(others) <= 3
    return _Line(text, days, has_times, belongs)


def _weekday(word: str) -> int | None:
    day = weekday_named(word)
    return weekday_named(word.removesuffix("s")) if day is None else day


def _days_in(folded: str) -> frozenset[int]:
    if _MANY_DAYS.search(folded):
        return frozenset((5, 6) if "weekend" in folded and "weekday" not in folded else range(7))
    days: list[int] = []
    end, folded = 0, folded.replace("-feira", "")
    for word in _WORD.finditer(folded):
        if (day := _weekday(word[0])) is not None:
            if days and _RANGE_WORD.fullmatch(folded[end : word.start()]):
                days += [(days[-1] + step) % 7 for step in range((day - days[-1]) % 7)]
            days.append(day)
            end = word.end()
    return frozenset(days)


def _paired(lines: Sequence[_Line]) -> list[str]:
    """Puts each day's times on its line, as a table or two columns show them."""
    only_days = [line for line in lines if not line.has_times]
    rest = lines[len(only_days) :]
    if len(only_days) == len(rest) > 1 and all(line.has_times and not line.days for line in rest):
        return [
            f"{days.text.rstrip(': ')}: {times.text}" for days, times in zip(only_days, rest, strict=True)
        ]
    if lines[0].has_times and not lines[0].days and not lines[-1].has_times:
        # The times stand above their days.
        return [line.text for line in lines]
    paired: list[str] = []
    previous = None
    for line in lines:
        if previous and line.has_times and not line.days and not _HOLIDAYS.search(fold(line.text)):
            paired[-1] = f"{paired[-1].rstrip(':, ')}{',' if previous.has_times else ':'} {line.text}"
        else:
            paired.append(line.text)
        previous = line
    if previous and not previous.has_times:
        paired.pop()
    # A page may have them twice, for wide and narrow screens.
    return list(dict.fromkeys(paired))
