"""The one error shape. A message says what to do and never repeats the rejected text."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from shoplore_common.i18n import Phrase, Translatable, _, ngettext

Code = Literal[
    "bad_request",
    "workspace_required",
    "unauthenticated",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "conflict",
    "memory_off",
    "memory_unavailable",
    "superseded",
    "memory_full",
    "too_large",
    "invalid",
    "looks_like_records",
    "unknown_format",
    "rate_limited",
    "internal",
    "unavailable",
]

STATUS: dict[Code, int] = {
    "bad_request": 400,
    "workspace_required": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "memory_off": 409,
    "memory_unavailable": 409,
    "superseded": 409,
    "memory_full": 409,
    "too_large": 413,
    "invalid": 422,
    "looks_like_records": 422,
    "unknown_format": 422,
    "rate_limited": 429,
    "internal": 500,
    "unavailable": 503,
}

_MAX_FIELDS = 50
_MAX_KEY_LENGTH = 64
_ADVICE = {
    "missing": _("This is required."),
    "extra_forbidden": "This name is not known. Check its spelling, or leave it out.",
    "model_type": "This must be an object.",
    "string_unicode": "Remove the character that is not text (half of a surrogate pair).",
}
_UNREACHABLE = {
    "business-memory": _("Shoplore cannot reach your Business page. Try again in a moment."),
    "fact-memory": _("Shoplore cannot reach your facts. Try again in a moment."),
    "activity-log": _("Shoplore cannot reach your activity. Try again in a moment."),
}
_GONE = _("That is no longer there. It may have been removed while this page was open.")
_BUSY = _("Shoplore is busy. Try again in a moment.")


class FieldProblem(BaseModel):
    field: str
    message: Phrase


class Problem(BaseModel):
    code: Code
    message: Phrase
    fields: list[FieldProblem]


class ErrorReply(BaseModel):
    error: Problem


class Refusal(Exception):
    """A request that is answered with an error, on purpose."""

    def __init__(
        self, code: Code, message: str, *, fields: Sequence[FieldProblem] = (), retry_after: int | None = None
    ) -> None:
        super().__init__(code)
        self.problem = Problem(code=code, message=message, fields=list(fields))
        self.retry_after = retry_after

    @property
    def status(self) -> int:
        return STATUS[self.problem.code]

    @classmethod
    def of_field(cls, field: str, message: str, code: Code = "invalid") -> Self:
        return cls(code, message, fields=[FieldProblem(field=field, message=message)])

    @classmethod
    def invalid(cls, error: ValidationError) -> Self:
        fields = [_field_problem(each) for each in error.errors(include_input=False)[:_MAX_FIELDS]]
        summary = " ".join(f"{each.field}: {each.message}" for each in fields)
        return cls("invalid", f"Nothing was changed. {summary}", fields=fields)

    @classmethod
    def not_found(cls, thing: str, shown: Translatable = _GONE) -> Self:
        """A program is told which `thing` is missing. A person with an old page open reads `shown`."""
        return cls("not_found", shown.for_programs(f"There is no such {thing}."))

    @classmethod
    def memory_off(cls) -> Self:
        return cls("memory_off", _("Business memory is off. The owner can turn it on, on the Memory page."))

    @classmethod
    def unavailable(cls, part: str) -> Self:
        shown = _UNREACHABLE.get(part) or _("A part of Shoplore is not answering. Try again in a moment.")
        message = shown.for_programs(f"Shoplore cannot reach {part}. Try again in a moment.")
        return cls("unavailable", message, retry_after=2)

    @classmethod
    def busy(cls, part: str) -> Self:
        message = _BUSY.for_programs(f"There is too much work for {part}. Try again in a moment.")
        return cls("unavailable", message, retry_after=2)

    @classmethod
    def over_share(cls, part: str) -> Self:
        message = f"This business has too many requests waiting for {part}. Send fewer at once."
        return cls("unavailable", _BUSY.for_programs(message), retry_after=2)

    @classmethod
    def internal(cls) -> Self:
        return cls("internal", _("Something went wrong in Shoplore. Tell its operator."))


class StartupError(Exception):
    """Something that the operator must fix before the service can start, said in one sentence."""


def _field_problem(error: ErrorDetails) -> FieldProblem:
    field = ".".join(str(part)[:_MAX_KEY_LENGTH] for part in error["loc"]) or "body"
    return FieldProblem(field=field, message=_advice(error))


def _advice(error: ErrorDetails) -> str:
    details = error.get("ctx", {})
    if isinstance(raised := details.get("error"), ValueError) and raised.args:
        own: object = raised.args[0]
        if isinstance(own, Translatable):
            return own
    english = _ADVICE.get(error["type"]) or error["msg"].removeprefix("Value error, ").rstrip(".") + "."
    if isinstance(english, Translatable):
        return english
    return _in_plain_words(error["type"], details).for_programs(english)


def _in_plain_words(kind: str, details: Mapping[str, Any]) -> Translatable:
    """Says what pydantic's own message says, for someone who is filling in a form."""
    match kind, details:
        case "string_too_short", {"min_length": least}:
            return ngettext("Use at least %(count)s character.", "Use at least %(count)s characters.", least)
        case "string_too_long", {"max_length": most}:
            return ngettext("Use at most %(count)s character.", "Use at most %(count)s characters.", most)
        case "too_short", {"min_length": least}:
            return _("Give at least %(limit)s.", limit=least)
        case "too_long", {"max_length": most}:
            return _("Give at most %(limit)s.", limit=most)
        case "greater_than_equal", {"ge": int(least)}:
            return _("Type a number that is %(limit)s or more.", limit=least)
        case "less_than_equal", {"le": int(most)}:
            return _("Type a number that is %(limit)s or less.", limit=most)
    if kind in ("int_parsing", "int_type", "int_from_float"):
        return _("Type a whole number.")
    if kind in ("literal_error", "enum"):
        return _("Choose one of those offered.")
    return _("This cannot be used as it is. Check it, and try again.")
