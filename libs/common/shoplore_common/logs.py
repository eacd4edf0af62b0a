"""JSON logs that hold ids and counts, never anyone's words."""

import json
import logging
import traceback
from collections import deque
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

import structlog
from structlog.typing import EventDict, FilteringBoundLogger, WrappedLogger

log: FilteringBoundLogger = structlog.get_logger()

# What `/logs` serves.
recent: deque[dict[str, Any]] = deque(maxlen=5000)

LEVELS = {name.lower(): number for name, number in logging.getLevelNamesMapping().items()}

# A field that is not named here is dropped, so a careless call cannot leak.
_FIELDS = {
    *("time", "level", "service", "event", "requestId", "workspace", "actor"),
    *("method", "route", "status", "code", "ms", "count", "port"),
    *("task", "part", "migration", "logger", "error", "cause", "sqlstate", "frames"),
}
_to_json = json.JSONEncoder(default=str).encode


def configure(service: str, level: str) -> None:
    def render(_logger: WrappedLogger, method: str, entry: EventDict) -> str:
        line = {"service": service} | {name: value for name, value in entry.items() if name in _FIELDS}
        line |= {"level": method, "time": datetime.now(UTC).isoformat().replace("+00:00", "Z")}
        recent.append(line)
        return _to_json(line)

    structlog.configure(
        # Every request writes a line, and one step costs half as much as structlog's own four.
        processors=[structlog.contextvars.merge_contextvars, render],
        wrapper_class=structlog.make_filtering_bound_logger(LEVELS[level]),
        logger_factory=structlog.WriteLoggerFactory(),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(handlers=[_WithoutMessages()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


def describe(error: BaseException) -> dict[str, Any]:
    """Gives an exception's class, cause and frames. Its message is left out: libraries put values there."""
    frames = [
        f"{'/'.join(PurePath(frame.f_code.co_filename).parts[-2:])}:{line} {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return {"error": type(error).__name__, **describe_cause(error), "frames": frames}


def describe_cause(error: BaseException) -> dict[str, str]:
    """Gives the class of the exception that `error` was raised from, and PostgreSQL's code for the fault."""
    cause = error.__cause__
    fields = {"cause": type(cause).__name__} if cause else {}
    if sqlstate := getattr(error, "sqlstate", None) or getattr(cause, "sqlstate", None):
        fields["sqlstate"] = sqlstate
    return fields


class _WithoutMessages(logging.Handler):
    """Logs that a library wrote a message, and from where, without the message's text."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        where = describe(error) if error else {"frames": [f"{record.filename}:{record.lineno}"]}
        log.log(record.levelno, "library.message", logger=record.name, **where)
