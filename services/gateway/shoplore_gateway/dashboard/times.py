"""Dates and times in the business's time zone, written in the reader's way."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from jinja2 import pass_context
from jinja2.runtime import Context as Template

from shoplore_common.errors import Refusal
from shoplore_common.i18n import _
from shoplore_gateway import translation
from shoplore_gateway.runtime.context import Context


@pass_context
def local(template: Template, at: datetime) -> datetime:
    return at.astimezone(ZoneInfo(template["workspace"].timezone))


@pass_context
def day(template: Template, at: date) -> str:
    return translation.translate(local(template, at).date() if isinstance(at, datetime) else at)


@pass_context
def time_of_day(template: Template, at: datetime) -> str:
    return translation.current().write_time(local(template, at).time())


@pass_context
def moment(template: Template, at: datetime) -> str:
    return f"{day(template, at)}, {time_of_day(template, at)}"


def moment_in_utc(at: datetime) -> str:
    """For a page that is under no business, and so has no time zone."""
    at = at.astimezone(UTC)
    return f"{translation.translate(at.date())}, {translation.current().write_time(at.time())} UTC"


def is_past(at: datetime | None) -> bool:
    return at is not None and at <= datetime.now(UTC)


def day_of(context: Context, at: datetime | None) -> date | None:
    return at.astimezone(ZoneInfo(context.workspace.timezone)).date() if at else None


def end_of(context: Context, field: str, typed: str) -> datetime | None:
    """Returns the last second of the day typed into a form's field, or None if it is blank."""
    if not typed:
        return None
    try:
        return datetime.combine(
            date.fromisoformat(typed), time(23, 59, 59), ZoneInfo(context.workspace.timezone)
        )
    except ValueError:
        raise Refusal.of_field(field, _("Give a real day, as YYYY-MM-DD.")) from None
