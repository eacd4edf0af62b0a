"""Parses a file in a short-lived process, so that a hostile or huge one cannot harm the service.

The file goes in and the result comes out through pipes. The process may not write to a file.
"""

import gc
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone

from shoplore_common import i18n
from shoplore_common.i18n import _

from . import contents, formats, limits
from .contents import Contents, Unreadable
from .progress import Progress

_RESULT_TYPES = {
    (each.__module__, each.__name__)
    for each in (
        *vars(contents).values(),
        date,
        datetime,
        timedelta,
        timezone,
        i18n.Template,
        i18n.Translatable,
    )
    if isinstance(each, type) and each.__module__.startswith(("shoplore_", "datetime"))
}
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")
# Requests come first. Any lower, and a busy machine would never finish a picture.
_NICENESS = 10
# A file's cells all live until the end, and at Python's 700 the collector walks them over and over.
_OBJECTS_PER_COLLECTION = 50_000
_DAMAGED = _("The file is damaged or cut off. Open it, save it again, and send the new copy.")


def parse(data: bytes | bytearray, today: date, progress: Progress | None = None) -> Contents:
    program = f"from {__name__} import main; main()"
    command = [sys.executable, "-B", "-P", "-c", program, today.isoformat(), str(limits.MAX_CPU_SECONDS)]
    # The service's own environment holds its passwords.
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    with subprocess.Popen(
        [*command, str(limits.MAX_MEMORY_BYTES)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # A library's error message may quote the file.
        stderr=subprocess.DEVNULL,
        env=environment | {"OPENBLAS_NUM_THREADS": "1"},
    ) as process:
        try:
            result = _exchange(process, data, progress)
        finally:
            process.kill()
    if isinstance(result, Contents):
        return result
    raise result


def _exchange(
    process: subprocess.Popen[bytes], data: bytes | bytearray, progress: Progress | None
) -> Contents | Unreadable:
    """Sends the file. The child answers with a number before each picture that it reads, then the result."""
    assert process.stdin
    assert process.stdout
    for _message in range(limits.MAX_PICTURES + 1):
        timer = threading.Timer(limits.TIMEOUT_SECONDS, process.send_signal, [signal.SIGXCPU])
        timer.start()
        try:
            if not process.stdin.closed:
                with suppress(BrokenPipeError), process.stdin:
                    process.stdin.write(data)
            message = _ResultUnpickler(process.stdout).load()
        except (EOFError, pickle.UnpicklingError):
            return _cause_of_end(process.wait())
        finally:
            timer.cancel()
        if isinstance(message, Contents | Unreadable):
            return message
        if progress:
            progress(float(message))
    return _too_slow()


def _cause_of_end(status: int) -> Unreadable:
    if status == -signal.SIGXCPU:
        return _too_slow()
    if status == -signal.SIGKILL:
        return _out_of_memory()
    if status < 0:
        return Unreadable(_DAMAGED)
    raise RuntimeError(f"The process that reads files exited with status {status}.")


class _ResultUnpickler(pickle.Unpickler):
    """Loads only a result's plain types, because the child has handled an untrusted file."""

    def find_class(self, module: str, name: str) -> object:
        if (module, name) not in _RESULT_TYPES:
            raise pickle.UnpicklingError("The result holds an unexpected type.")
        return super().find_class(module, name)


def _too_slow() -> Unreadable:
    return limits.too_large(_("The file takes too long to read."))


def _out_of_memory() -> Unreadable:
    return limits.too_large(_("The file takes too much memory to read."))


def main() -> None:
    """Runs in the child. Its arguments are today's date and the limits on processor time and memory."""
    today, seconds, memory = date.fromisoformat(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    os.nice(_NICENESS)
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    for limit, soft, hard in (
        (resource.RLIMIT_CPU, seconds, seconds + limits.MAX_PICTURES * limits.PICTURE_CPU_SECONDS + 5),
        (resource.RLIMIT_AS, memory, memory),
        (resource.RLIMIT_FSIZE, 0, 0),
        (resource.RLIMIT_CORE, 0, 0),
    ):
        # Refused if the service already runs under a lower limit, and for memory on macOS.
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (soft, hard))
    output, sys.stdout = sys.stdout.buffer, sys.stderr

    def send(message: float | Contents | Unreadable) -> None:
        pickle.dump(message, output)
        output.flush()

    def start_picture(done: float) -> None:
        soft, hard = resource.getrlimit(resource.RLIMIT_CPU)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CPU, (soft + limits.PICTURE_CPU_SECONDS, hard))
        send(done)

    send(_result(today, start_picture))


def _result(today: date, progress: Progress) -> Contents | Unreadable:
    try:
        return formats.parse(sys.stdin.buffer.read(), today, progress)
    except Unreadable as refusal:
        return refusal
    except MemoryError:
        return _out_of_memory()
    except ImportError:
        raise
    except Exception:
        # Each library has errors of its own for a damaged file, and raises the built-in ones too.
        return Unreadable(_DAMAGED)
