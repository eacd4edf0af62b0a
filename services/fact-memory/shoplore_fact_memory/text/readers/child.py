"""Parses a file in a short-lived process, so that a hostile or huge one cannot harm the service.

The file goes in and the result comes out through pipes. The process may not write to a file.
"""

import io
import os
import pickle
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import date

from . import contents, formats, limits
from .contents import CellSpan, Contents, Unreadable

_RESULT_TYPES = (
    {
        (contents.__name__, name)
        for name in (
            "Contents",
            "Row",
            "Skip",
            "Block",
            "Notice",
            "InterviewAnswer",
            "Unreadable",
            "NotFacts",
        )
    }
    | {(CellSpan.__module__, "CellSpan")}
    | {("datetime", name) for name in ("date", "datetime", "timezone", "timedelta")}
)
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")
_NICENESS = 10
_DAMAGED = "The file is damaged or cut off. Open it, save it again, and send the new copy."


def parse(data: bytes | bytearray, today: date) -> Contents:
    program = f"from {__name__} import main; main()"
    command = [sys.executable, "-B", "-P", "-c", program, today.isoformat(), str(limits.MAX_CPU_SECONDS)]
    # The service's own environment holds its passwords.
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    try:
        finished = subprocess.run(
            [*command, str(limits.MAX_MEMORY_BYTES)],
            input=data,
            stdout=subprocess.PIPE,
            # A library's error message may quote the file.
            stderr=subprocess.DEVNULL,
            env=environment | {"OPENBLAS_NUM_THREADS": "1"},
            timeout=limits.TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise _too_slow() from None
    if finished.returncode == -signal.SIGXCPU:
        raise _too_slow()
    if finished.returncode == -signal.SIGKILL:
        raise _out_of_memory()
    if finished.returncode < 0:
        raise Unreadable(_DAMAGED)
    if finished.returncode:
        raise RuntimeError(f"The process that reads files exited with status {finished.returncode}.")
    result = _ResultUnpickler(io.BytesIO(finished.stdout)).load()
    if isinstance(result, Contents):
        return result
    raise result


class _ResultUnpickler(pickle.Unpickler):
    """Loads only a result's plain types, because the child has handled an untrusted file."""

    def find_class(self, module: str, name: str) -> object:
        if (module, name) not in _RESULT_TYPES:
            raise pickle.UnpicklingError("The result holds an unexpected type.")
        return super().find_class(module, name)


def _too_slow() -> Unreadable:
    return limits.too_large("The file takes too long to read.")


def _out_of_memory() -> Unreadable:
    return limits.too_large("The file takes too much memory to read.")


def main() -> None:
    """Runs in the child. Its arguments are today's date and the limits on processor time and memory."""
    today, seconds, memory = date.fromisoformat(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    os.nice(_NICENESS)
    for limit, soft, hard in (
        (resource.RLIMIT_CPU, seconds, seconds + 5),
        (resource.RLIMIT_AS, memory, memory),
        (resource.RLIMIT_FSIZE, 0, 0),
        (resource.RLIMIT_CORE, 0, 0),
    ):
        # Refused if the service already runs under a lower limit, and for memory on macOS.
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (soft, hard))
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    pickle.dump(_result(today), output)
    output.flush()


def _result(today: date) -> Contents | Unreadable:
    try:
        return formats.parse(sys.stdin.buffer.read(), today)
    except Unreadable as refusal:
        return refusal
    except MemoryError:
        return _out_of_memory()
    except ImportError:
        raise
    except Exception:
        # Each library has errors of its own for a damaged file, and raises the built-in ones too.
        return Unreadable(_DAMAGED)
