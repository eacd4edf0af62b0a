"""Numbers and codes that belong to the business, however much they look like a phone, an id or a secret."""

import re

from ..language_data import any_word
from ..spans import Span

_LABEL_REACH = 64
_NUMBER_WORD = rf"(?:[ .-]{{0,2}}(?:{any_word('number')}|codes?))"
_REFERENCE_LABEL = re.compile(
    rf"\b(?:(?:(?P<part>{any_word('part_labels')})|{any_word('order_labels')})(?P<number>{_NUMBER_WORD}{{1,2}})?"
    rf"|(?P<device>{any_word('devices')}(?:'s)?{_NUMBER_WORD}{{1,2}}|{any_word('device_labels')}{_NUMBER_WORD}?)"
    rf"(?: {any_word('for')}(?: [^\W\d]+){{1,4}})?)\.?(?: {any_word('is')})?[ :#]{{0,3}}$",
    re.I,
)
_INVITATION = re.compile(rf"\b{any_word('in_order_to')}(?: \w+){{0,2}} $", re.I)
_WRITTEN_LIKE_PHONE = re.compile(
    r"[+(].*|0[\d ./-]{9,}|\d{2,5}(?: \d{2,8}){1,5}|(?:\d{1,4}[.-]){0,2}\d{3}[.-]\d{4}\D*"
)

_DAY = r"(?:[0-2]?\d|3[01])"
_TIME = r"(?:[01]?\d|2[0-4])(?::[0-5]\d|\.?(?:[03]0|[14]5))"
_DATE_TIME_OR_PRICE = re.compile(
    rf"20\d\d-[01]\d-{_DAY}|{_DAY}([./-]){_DAY}\1(?:19|20)\d\d|{_DAY}([./]){_DAY}\2\d\d|20\d\d[-/](?:20)?\d\d"
    rf"|{_TIME} ?- ?{_TIME}|\d\d?[:h]\d\d|\d\d?(?:[.:]\d\d)? ?[ap]m"
    r"|[$£€₹][\d.,]+k?|[\d.,]+ ?[%€]|\d{1,4}[.,]\d\d|#(?=\d*[a-f]|\d{6})[\da-f]{6}",
    re.I,
)
_SERIES = re.compile(r"(?<![\d+])(?<!\d )[1-9]\d{0,3}(?: [1-9]\d{0,3}){2,12}(?!\d)")
_UNIT = re.compile(r" ?(?:[cm]m|m|k?g|[mc]?l|k?w|btu|gsm|rpm|lit(?:re|er)s?|watts?)\b", re.I)


def is_date_time_or_price(value: str) -> bool:
    """Also true of a range of years and of a colour's code."""
    return bool(_DATE_TIME_OR_PRICE.fullmatch(value))


def is_series(text: str, span: Span) -> bool:
    """Whether it is rising sizes or times, set apart by spaces: "400 600 1200 mm", "915 945 1030"."""
    nearby = _SERIES.finditer(text, max(0, span.start - _LABEL_REACH), span.end + _LABEL_REACH)
    series = next((each for each in nearby if each.start() <= span.start and span.end <= each.end()), None)
    if series is None:
        return False
    numbers = list(map(int, series[0].split()))
    are_round = all(number % 10 == 0 or number % 100 in (15, 25, 45, 75) for number in numbers)
    return numbers == sorted(set(numbers)) and (are_round or bool(_UNIT.match(text, series.end())))


def is_reference_number(text: str, span: Span) -> bool:
    """Whether a currency sign, or a label such as "order" or "SKU", makes the span the business's own.

    A label saves a plain reference number, never one that is written like a phone's. The one exception is a
    part's label before digits and hyphens, as in "part no. 212-245-7781".
    """
    if text.endswith(("$", "£", "€", "₹"), 0, span.start):
        return True
    label = _REFERENCE_LABEL.search(text, max(0, span.start - _LABEL_REACH), span.start)
    if label is None:
        return False
    value = text[span.start : span.end]
    if span.kind != "phone" or ((label["part"] or label["device"]) and re.fullmatch(r"[\d-]+", value)):
        return True
    invited = _INVITATION.search(text, max(0, label.start() - _LABEL_REACH), label.start())
    return not _WRITTEN_LIKE_PHONE.fullmatch(value) and not (invited and not label["number"])
