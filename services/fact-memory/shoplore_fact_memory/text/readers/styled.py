"""Text as a word processor or a spreadsheet stores it: in runs, some of which a reader does not see."""

from collections.abc import Iterable
from dataclasses import dataclass

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.marks import with_raised

HIDDEN = _("It is hidden.")
STRUCK = _("It is struck out.")
PICTURE = _("It is a picture or a chart. If it has words, send it as a picture of its own.")


@dataclass(frozen=True, slots=True)
class Look:
    bold: bool = False
    italic: bool = False
    # In points, or 0 if the format does not say.
    size: float = 0
    raised: bool = False
    # Why text with this look is left out, such as `HIDDEN`. Empty if it is kept.
    omitted: str = ""


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    look: Look = Look()
    # Its text is a footnote or a comment on the words before it.
    is_note: bool = False


def shown_text(runs: Iterable[Run]) -> str:
    """Joins the runs that are neither hidden nor struck out, keeping raised characters apart from digits."""
    text = raised = ""
    for run in runs:
        if run.look.omitted:
            continue
        if run.look.raised and "\n" not in run.text:
            raised += run.text
        else:
            text = (with_raised(text, raised) if raised else text) + run.text
            raised = ""
    return with_raised(text, raised) if raised else text


def omissions(runs: Iterable[Run]) -> list[str]:
    """Returns the reasons for which some of the runs are not stored."""
    return sorted({run.look.omitted for run in runs if run.look.omitted and run.text.strip()})


def partly(reason: str) -> str:
    """Gives "Part of it is hidden." for "It is hidden."."""
    return _PARTLY.get(reason, reason)


_PARTLY: dict[str, str] = {HIDDEN: _("Part of it is hidden."), STRUCK: _("Part of it is struck out.")}
