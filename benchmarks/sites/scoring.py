"""When a draft's hours, address and contact count as right."""

import re
from collections.abc import Sequence
from typing import Literal

from benchmarks.documents.scoring import holds

Verdict = Literal["right", "incomplete", "wrong"]

# "8:30", "8.30", "8h30", "8h", "8am", "8 Uhr", and both ends of "8-17".
_CLOCK = re.compile(
    r"(?<![\d:.])(\d{1,2})(?:[:.h](\d\d)|(?= ?(?:[ap]\.?m|h|u|[-–] ?\d))|(?<=[-–]\d\d))(?!\d)", re.IGNORECASE
)


def hours(drafted: str, true: str) -> Verdict:
    """Compares the times alone. Whether each stands with its days is for a reader of the draft to see."""
    given, known = _dial_times(drafted), _dial_times(true)
    return "right" if given == known else "incomplete" if given < known else "wrong"


def address(drafted: str, parts: Sequence[str]) -> Verdict:
    """The first part is the street."""
    if drafted and not (parts and holds(drafted, parts[:1])):
        return "wrong"
    return "right" if holds(drafted, parts) else "incomplete"


def contact(drafted: str, true: Sequence[str]) -> Verdict:
    """It needs one of the site's phone numbers and one of its email addresses, and nothing else."""
    given, known = set(map(_detail, drafted.splitlines())), set(map(_detail, true))
    if not given <= known:
        return "wrong"
    return "right" if {"@" in each for each in given} == {"@" in each for each in known} else "incomplete"


def _dial_times(text: str) -> set[str]:
    """On a twelve-hour dial, where "5pm" meets "17:00"."""
    return {f"{int(hour) % 12}:{minute or '00'}" for hour, minute in _CLOCK.findall(text)}


def _detail(line: str) -> str:
    """A number's last digits are the same with and without its country's code."""
    return line.strip().lower() if "@" in line else re.sub(r"\D", "", line)[-7:]
