"""Turns the model's word-by-word tags into spans of whole names, addresses, numbers and secrets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..lexical import month_named
from .folding import ALNUM, LETTER, UNSPACED, is_unspaced
from .language_data import any_word
from .lexicon import ANY_NAME, ORDINARY, Listed
from .result import SURE
from .rules.business_values import is_date_time_or_price, is_reference_number, is_series
from .rules.cards import is_called_card
from .rules.links import SOCIAL_SITE, file_names_in, links_in
from .signs import MONEY
from .spans import Kind, Span
from .tagger import Tag

# A word this likely is taken along when it stands next to a likelier one: half a name is still a leak.
_NEIGHBOUR_PROBABILITY = 0.05
# For a word that dictionaries have and no list of names does: "abre" in "abre Marta".
_PLAIN_NEIGHBOUR_PROBABILITY = 0.35
_PLAIN = Listed.ENGLISH_WORD | Listed.FOOD
# A word that is listed as a name, and as none of these, needs this much less probability.
_NO_PERSON = _PLAIN | Listed.BRAND | Listed.IN_PART
_ALLOWANCE_FOR_NAMES = 0.2
# So does an unusual word after "ask" or "tell", which in capitals has little else to show that it is a name.
_ASKED = re.compile(rf"\b{any_word('only_before_people')} $", re.I)
_ALLOWANCE_FOR_THOSE_ASKED = 0.33
_CODE_KINDS = {"phone", "card", "id", "secret"}
_MIN_DIGITS: dict[Kind, int] = {"phone": 5, "card": 4, "birthdate": 1}
_MAX_GROWTH = 64
# As a spreadsheet or JSON writes them. The lists have "True" as a name.
_TRUTH_VALUES = {"true", "false", "null"}

# Portuguese puts an article before a name, which looks like an initial.
_TITLES = re.compile(rf"(?:[AO] (?=\w\w))?(?:{any_word('titles')}(?:\. ?| |$))*", re.I)
_HYPHENATED_FIRST_HALF = re.compile(r"(?<![\w-])(?!Ex-|Co-)[A-Z][a-zà-ÿ]{1,6}-$")
_START_OF_HANDLE = re.compile(r"(?<!\w)@[\w.]*$")
_PASSWORD_DESCRIPTION = re.compile(rf"{any_word('password_descriptions')}(?![\w-])", re.I)
_LABEL_AND_VALUE = re.compile(
    rf"({any_word('phone_labels', 'phone_verbs', 'id_labels')})[.: ]{{1,3}}\[(?:phone|id)\]", re.I
)
_POSSESSIVE = re.compile(r"'s?$", re.I)
# What may stand between two parts of one name: "Su-Yin", "O'Neill", "J. Smith", "Marijke van der Zee".
_NAME_GAP = re.compile(rf" ?|[-'_・·]|(?<=\b\w)\. ?| {any_word('name_particles')} ", re.I)
_REST_OF_CODE = re.compile(rf"(?:{ALNUM}|(?<={ALNUM})[-_](?={ALNUM})|(?<=\d)[./](?=\d))*")
_REST_OF: dict[Kind, re.Pattern[str]] = {
    "person": re.compile(rf"(?:{LETTER}|(?<={LETTER})'(?={LETTER}{{3}}))*"),
    "secret": re.compile(rf"""[^\s:="(),;\[\]{UNSPACED}]*"""),
    "handle": re.compile(r"(?:[\w@]|[.-](?=\w))*"),
}


def decode(text: str, tags: Sequence[Tag], threshold: float) -> Iterator[tuple[Span, float]]:
    """Yields each span whose likeliest word reaches the threshold, with that word's probability."""
    if all(tag.probability < _NEIGHBOUR_PROBABILITY for tag in tags):
        return
    found = [(run, max(tag.probability for tag in run)) for run in _runs(text, tags)]
    found = [
        (run, probability) for run, probability in found if probability >= _needed(text, run, tags, threshold)
    ]
    if not found:
        return
    links, file_names = links_in(text), file_names_in(text)
    for run, probability in found:
        votes = Counter[Kind]()
        for tag in run:
            votes[tag.kind] += tag.end - tag.start
        span = _grow(text, Span(run[0].start, run[-1].end, votes.most_common(1)[0][0]))
        if links.touches(span.end - 1, span.end) and span.kind != "email":
            if handle := _handle_in_link(text, span):
                yield handle, probability
        elif _is_plausible(text, span) and (
            span.kind == "person" or not file_names.holds(span.start, span.end)
        ):
            yield span, probability


def _needed(text: str, run: Sequence[Tag], tags: Sequence[Tag], threshold: float) -> float:
    """The probability that the run needs, by what the lists say of its words."""
    if any(tag.kind != "person" for tag in run):
        return threshold
    # A text of one word is a document's or a sheet's name: "Rota", "Jan".
    is_title = len(tags) == 1
    names = (Listed.COMMON_GIVEN_NAME if is_title else ANY_NAME) | Listed.IN_PART
    if all(tag.listed & _PLAIN and not tag.listed & names for tag in run) or (is_title and month_named(text)):
        return SURE
    is_unusual = any(not tag.listed & Listed.ENGLISH_WORD or tag.listed & Listed.IN_PART for tag in run)
    is_firm = all(tag.listed & Listed.BRAND and not tag.listed & ANY_NAME for tag in run)
    if is_unusual and not is_firm and _ASKED.search(text, max(0, run[0].start - _MAX_GROWTH), run[0].start):
        return threshold - _ALLOWANCE_FOR_THOSE_ASKED
    is_name = any(tag.listed & ANY_NAME and not tag.listed & _NO_PERSON for tag in run)
    return threshold - _ALLOWANCE_FOR_NAMES if is_name else threshold


def _runs(text: str, tags: Sequence[Tag]) -> Iterator[list[Tag]]:
    """Groups the likely words, without their marks, into one run for each value."""
    run: list[Tag] = []
    is_unbroken = False  # Whether everything since the run's last word was likely too.
    for tag in tags:
        if tag.probability < _neighbour_probability(text, tag) or text[tag.start] == "\n":
            is_unbroken = False
        elif text[tag.start].isalnum():
            if run and not _belong_together(text, run[-1], tag, is_unbroken):
                yield run
                run = []
            run.append(tag)
            is_unbroken = True
    if run:
        yield run


def _neighbour_probability(text: str, tag: Tag) -> float:
    is_plain = tag.listed & ORDINARY and not tag.listed & ANY_NAME and not is_unspaced(text[tag.start])
    return _PLAIN_NEIGHBOUR_PROBABILITY if is_plain and tag.kind == "person" else _NEIGHBOUR_PROBABILITY


def _belong_together(text: str, first: Tag, second: Tag, is_unbroken: bool) -> bool:
    kinds = {first.kind, second.kind}
    if kinds == {"person"}:
        # An initial after a particle is a title, and starts another name: "o carro da D. Rosa".
        starts_anew = second.end - second.start == 1 and second.start - first.end > len(". ")
        return not starts_anew and bool(_NAME_GAP.fullmatch(text, first.end, second.start))
    is_one_word = " " not in text[first.end : second.start]
    return is_unbroken and (len(kinds) == 1 or kinds <= _CODE_KINDS or is_one_word)


def _grow(text: str, span: Span) -> Span:
    """Extends the span to the ends of its word or code, and leaves out a title, possessive or price."""
    start, end, kind = span
    if kind == "person" and _START_OF_HANDLE.search(text, max(0, start - _MAX_GROWTH), start):
        kind = "handle"
    rest = _REST_OF.get(kind, _REST_OF_CODE)
    if kind == "person":
        if title := _TITLES.match(text, start, end):
            start = title.end()
        if possessive := _POSSESSIVE.search(text, start, end):
            end = possessive.start()
        if first_half := _HYPHENATED_FIRST_HALF.search(text, max(0, start - _MAX_GROWTH), start):
            start = first_half.start()
    elif before := rest.match(text[max(0, start - _MAX_GROWTH) : start + 1][::-1], 1):
        start -= len(before[0].rstrip("'"))
    if kind == "address" and (price := MONEY.search(text, start, end + _MAX_GROWTH)) and price.start() < end:
        return Span(start, start + len(text[start : price.start()].rstrip(" ,:-")), kind)
    if after := rest.match(text, end, end + _MAX_GROWTH):
        end += len(after[0].rstrip(".'?"))
    if kind == "phone" and text.endswith(("+", "(") if ")" in text[start:end] else "+", 0, start):
        start -= 1
    return Span(start, end, kind)


def _handle_in_link(text: str, span: Span) -> Span | None:
    """Narrows the span to an account's name on a social site: the model may take no other part of a link."""
    if span.kind != "handle":
        return None
    site = SOCIAL_SITE.search(text, max(0, span.start - 24), span.end)
    return Span(max(site.end(), span.start), span.end, "handle") if site and site.end() < span.end else None


def _is_plausible(text: str, span: Span) -> bool:
    value = text[span.start : span.end]
    if span.kind == "person":
        if value.lower() in _TRUTH_VALUES:
            return False
        label = _LABEL_AND_VALUE.match(text, span.start)
        # A Chinese or Japanese surname may be one character.
        return bool(re.search(rf"[^\W\d]{{2}}|[{UNSPACED}]", value)) and not (label and label[1] == value)
    if span.kind == "email":
        return bool(re.search(r"@|\W\w+\W", value))
    if span.kind == "secret" and _is_password_description(text, span):
        return False
    if span.kind in _CODE_KINDS and (
        is_date_time_or_price(value) or is_reference_number(text, span) or is_series(text, span)
    ):
        return False
    # The rules know a whole card by its form, so this is a barcode or a device's number.
    if (
        span.kind == "card"
        and value.isdigit()
        and value[11:]
        and not is_called_card(text, span.start, span.end)
    ):
        return False
    digits = sum(map(str.isdigit, value))
    return len(value) >= (3 if digits else 4) and digits >= _MIN_DIGITS.get(span.kind, 0)


def _is_password_description(text: str, span: Span) -> bool:
    """Whether the span lies within words such as "case sensitive"."""
    matches = _PASSWORD_DESCRIPTION.finditer(text, max(0, span.start - _MAX_GROWTH), span.end + _MAX_GROWTH)
    return any(match.start() <= span.start and span.end <= match.end() for match in matches)
