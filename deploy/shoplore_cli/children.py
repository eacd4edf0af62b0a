"""A child process, with its output kept in a log of bounded size."""

import ctypes
import os
import pwd
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from shoplore_cli.home import open_private
from shoplore_cli.problem import Problem

LOG_BYTES = 5_000_000
_PR_SET_PDEATHSIG = 1


class LogFile:
    """NAME.log and, once that is full, the one before it as NAME.log.1."""

    def __init__(self, path: Path, limit: int = LOG_BYTES) -> None:
        self.path = path
        self._limit = limit

    def write(self, lines: bytes) -> None:
        # A full disk must not stop the reading of a pipe: that would freeze the child.
        with suppress(OSError):
            with open_private(self.path) as file:
                file.write(lines)
                full = file.tell() >= self._limit
            if full:
                self.path.replace(f"{self.path}.1")


@dataclass(eq=False)
class Child:
    name: str
    command: Sequence[str | Path]
    environment: dict[str, str]
    log: LogFile
    is_ready: Callable[[], bool]
    stop_signal: signal.Signals = signal.SIGTERM
    before_start: Callable[[], None] = lambda: None
    standard_input: bytes = b""
    options: dict[str, Any] = field(default_factory=dict)

    pid: int | None = field(default=None, init=False)
    started: float | None = field(default=None, init=False)
    _process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _reader: threading.Thread | None = field(default=None, init=False)
    _tail: bytes = field(default=b"", init=False)

    def start(self) -> None:
        self.before_start()
        self._tail = b""
        self._process = process = spawn(
            self.command, self.stop_signal, env=self.environment, stdin=subprocess.PIPE, **self.options
        )
        self.pid, self.started = process.pid, psutil.Process(process.pid).create_time()
        self._reader = threading.Thread(target=self._keep_output, args=[process], daemon=True)
        self._reader.start()
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(self.standard_input)

    def exit_status(self) -> int | None:
        return self._process.poll() if self._process else None

    def last_words(self) -> str:
        if self._reader:
            self._reader.join(timeout=2)
        return self._tail.decode(errors="replace").strip().rpartition("\n")[2]

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.send_signal(self.stop_signal)

    def wait_or_kill(self, deadline: float) -> None:
        if not (self._process and self._reader):
            return
        try:
            self._process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._reader.join(timeout=2)

    def _keep_output(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        unfinished = b""
        with process.stdout as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self._tail = (self._tail + chunk)[-4096:]
                lines, newline, unfinished = (unfinished + chunk).rpartition(b"\n")
                self.log.write(lines + newline)
                # Let lines gather, so that a busy service does not wake this process for each one.
                time.sleep(0.01)


def spawn(
    command: Sequence[str | Path], stop_signal: signal.Signals, **options: Any
) -> subprocess.Popen[bytes]:
    """Start a process in its own session, so that Ctrl-C reaches only us and we choose the order."""
    try:
        return subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            preexec_fn=when_parent_dies(stop_signal),
            umask=0o077,
            **options,
        )
    except OSError as error:
        if "user" in options:
            raise Problem(
                f"The user nobody cannot run {command[0]} ({error.strerror}): "
                "name a folder that every user can read in SHOPLORE_CACHE."
            ) from None
        raise Problem(f"Cannot run {command[0]} ({error.strerror}).") from None


def when_parent_dies(send: signal.Signals) -> Callable[[], object] | None:
    """A `preexec_fn` by which Linux signals the child if its parent is killed outright."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, int(send))


def unprivileged() -> dict[str, Any]:
    """Options for `spawn` that give up root, which PostgreSQL insists on and Valkey deserves."""
    if os.geteuid() != 0:
        return {"cwd": "/"}
    try:
        nobody = pwd.getpwnam("nobody")
    except KeyError:
        raise Problem(
            "There is no user nobody to run PostgreSQL as: run Shoplore as an ordinary user."
        ) from None
    return {"cwd": "/", "user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def living(pid: int | None, started: float | None = None) -> psutil.Process | None:
    """The process with this id, unless it has ended or the id has passed to one started at another time."""
    if pid is None:
        return None
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        same = started is None or abs(process.create_time() - started) < 0.01
        # A killed process shows as a zombie while its other threads still hold its sockets.
        if same and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1):
            return process
    return None
