"""Shows a cell's value as its Excel number format does: £3.20, 20% or 7:45.

A workbook does not store its owner's region, so the decimal mark is a point and months are in English.
"""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|am/pm|a/p|y+|m+|d+|h+|s+|[#0?][#0?,.]*(?:e[+-]0+)?|\.[0#]+|.',
    re.IGNORECASE | re.DOTALL,
)
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])*')
_CONDITION = re.compile(r"\[([<>]=?|<>|=) ?(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_QUOTED = re.compile(r'"[^"]*"')
_FRACTION = re.compile(r"[?#]/[?#\d]")
# Thousands that are set apart by a typed space or apostrophe, as in "# ##0.00", up to the last "0" or "#".
_TYPED_THOUSANDS = re.compile(r"""#+(?:[\\"]?([ \xa0\u202f'’])"?#{2,3})+(?=0|#\.)""")
# Excel shows these in the reader's regional order, which is unknown here.
_REGIONAL = {
    "mm-dd-yy": "yyyy-mm-dd",
    "m/d/yy": "yyyy-mm-dd",
    "m/d/yy h:mm": "yyyy-mm-dd h:mm",
    "General": "",
}
_MIDNIGHT = datetime.fromisoformat("1900-01-01")


def displayed(value: object, code: str) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, int | float):
        return " ".join(_number(value, code).split())
    if isinstance(value, date | time | timedelta):
        return " ".join(_moment(value, _REGIONAL.get(code, code)).split())
    # The fourth section is for text. ";;;" leaves it empty, which hides the cell.
    return "" if _sections(code)[3:] == [[]] else str(value)


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    """Splits a format into its sections for positive, negative and zero values, and those into tokens."""
    sections, start = [], 0
    while start <= len(code) and (section := _SECTION.match(code, start)):
        sections.append(_TOKEN.findall(section[0]))
        start = section.end() + 1
    return sections


def _literal(token: str) -> str:
    if token[0] == "[":
        # "[$€-407]" is a currency sign and a region. Other brackets hold a colour or a condition.
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) > 1 and token[0] in '"\\_*':
        return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": ""}[token[0]]
    return token


def _general(value: float) -> str:
    return str(int(value)) if value == int(value) and abs(value) < 1e16 else f"{value:.10g}"


def _number(value: float, code: str) -> str:
    # "# ##0.00" is read as "#,##0.00", or its "#" would be taken for the whole number and lose the cents.
    thousands = typed[1] if (typed := _TYPED_THOUSANDS.search(code)) else ","
    sections = _sections(_TYPED_THOUSANDS.sub("#,##", code))
    sign = "-" if value < 0 else ""
    tokens = sections[0]
    if "[<" in code or "[>" in code or "[=" in code:
        tokens = next((section for section in sections if _applies(section, value)), tokens)
    elif (
        len(sections) > 1
        and not sections[min(_section_for(value), len(sections) - 1)]
        and (value or len(sections) > 2)
    ):
        return ""
    elif value < 0 and len(sections) > 1:
        tokens, sign = sections[1], "" if {"-", "\\-", "(", "\\("} & set(sections[1]) else "-"
    elif (
        value == 0
        and len(sections) > 2
        and any(token[0] in "0#" or token[1:-1].isalpha() for token in sections[2])
    ):
        tokens = sections[2]
    patterns = [token for token in tokens if token[0] in "#0?" or (token[0] == "." and len(token) > 1)]
    if _FRACTION.search(_QUOTED.sub("", code)):
        whole, part = divmod(Fraction(abs(value)).limit_denominator(64), 1)
        # The unit, as in '# ?/? "kg"', stands before the first digit or after the last.
        digits = [at for at, token in enumerate(tokens) if token in patterns or token.isdigit()] or [0]
        before, after = (
            "".join(map(_literal, each)) for each in (tokens[: digits[0]], tokens[digits[-1] + 1 :])
        )
        return sign + before + (f"{whole or ''} {part or ''}".strip() or "0") + after
    if abs(value) >= 1e15 or "@" in tokens or any("e" in pattern.lower() for pattern in patterns):
        return _general(value)
    if len(patterns) > 1 and not any("." in pattern or "," in pattern for pattern in patterns):
        return _spread(str(round(abs(value))), tokens)
    amount = Decimal(f"{abs(value):.15g}") * (100 if "%" in tokens else 1)
    shown = [
        _general(abs(value))
        if token.lower() == "general"
        else _literal(token)
        if token not in patterns
        else _digits(amount, token).replace(",", thousands)
        if token is patterns[0]
        else ""
        for token in tokens
    ]
    return sign + "".join(shown) if tokens else _general(value)


def _section_for(value: float) -> int:
    return 0 if value > 0 else 1 if value < 0 else 2


def _applies(section: list[str], value: float) -> bool:
    """Says whether a section such as '[<10]0.00' is for this value. One without a condition is."""
    conditions = filter(None, map(_CONDITION.fullmatch, section))
    return "@" not in section and all(_COMPARISONS[each[1]](value, float(each[2])) for each in conditions)


def _digits(amount: Decimal, pattern: str) -> str:
    if pattern.strip("?") == "":
        return "" if not amount else str(round(amount))
    amount /= 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    whole, _, decimals = pattern.rstrip(",").partition(".")
    places = min(len(decimals), 10)
    rounded = amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    before, _, after = f"{rounded:{',' if ',' in whole else ''}f}".partition(".")
    after = after.rstrip("0").ljust(min(decimals.count("0"), places), "0")
    return before.rjust(whole.count("0"), "0") + (f".{after}" if after else "")


def _spread(digits: str, tokens: list[str]) -> str:
    """Fills a format such as `(000) 000-0000` from the right."""
    slots = [at for at, token in enumerate(tokens) if token[0] in "#0?"]
    shown = [_literal(token) for token in tokens]
    for at in reversed(slots):
        cut = 0 if at == slots[0] else max(0, len(digits) - len(tokens[at]))
        digits, shown[at] = digits[:cut], digits[cut:].rjust(tokens[at].count("0"), "0")
    return "".join(shown)


def _moment(value: date | time | timedelta, code: str) -> str:
    if isinstance(value, timedelta):
        moment = _MIDNIGHT + timedelta(seconds=round(abs(value.total_seconds())))
    elif isinstance(value, time):
        moment = datetime.combine(_MIDNIGHT, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    # Stored as a fraction of a day, 7:45 can come back as 7:44:59.999.
    moment += timedelta(milliseconds=500) if moment.year < 9999 else timedelta()
    tokens = _sections(code or ("yyyy-mm-dd" if isinstance(value, date) else "h:mm"))[0]
    fields = [(at, token.lower().strip("[]")[:1]) for at, token in enumerate(tokens) if _is_field(token)]
    twelve_hours = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    shown = [
        moment.strftime("%p") if token.lower() in ("am/pm", "a/p") else _literal(token) for token in tokens
    ]
    for position, (at, letter) in enumerate(fields):
        before = fields[position - 1][1] if position else ""
        after = fields[position + 1][1] if position + 1 < len(fields) else ""
        is_minutes = letter == "m" and (before == "h" or after == "s" or tokens[at][0] == "[")
        shown[at] = _field(moment, "n" if is_minutes else letter, tokens[at], twelve_hours)
    return "".join(shown)


def _is_field(token: str) -> bool:
    return re.fullmatch(r"y+|m+|d+|h+|s+|\[(?:h+|m+)\]", token, re.IGNORECASE) is not None


def _field(moment: datetime, letter: str, token: str, twelve_hours: bool) -> str:
    width = len(token.strip("[]"))
    if token[0] == "[":
        return str((moment - _MIDNIGHT) // timedelta(minutes=60 if letter == "h" else 1)).zfill(width)
    if letter == "y":
        return moment.strftime("%Y" if width > 2 else "%y")
    if width > 2 and letter in "md":
        return moment.strftime({"m": ("%b", "%B"), "d": ("%a", "%A")}[letter][width > 3])
    hour = (moment.hour % 12 or 12) if twelve_hours else moment.hour
    number = {"m": moment.month, "d": moment.day, "h": hour, "n": moment.minute, "s": moment.second}[letter]
    return str(number).zfill(min(width, 2))
