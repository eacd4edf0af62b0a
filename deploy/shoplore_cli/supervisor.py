"""Starting a home's children, restarting those that die, and stopping them in order."""

import json
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NoReturn

import psutil

from shoplore_cli.children import Child, LogFile, living
from shoplore_cli.home import Home, Part
from shoplore_cli.problem import Problem

START_SECONDS = 180
START_FAILURES = 4
STOP_SECONDS = 30
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 15.0
STEADY_SECONDS = 10
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass
class _Watch:
    since: float
    failures: int = 0
    restart_at: float | None = None


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home
        # Ports and open folders that the children need until they have stopped.
        self.held = ExitStack()
        self._log = LogFile(home.logs / "up.log")
        self._parts: dict[str, Part] = {}
        self._groups: list[list[Child]] = []
        self._watches: dict[Child, _Watch] = {}

    def describe(self, name: str, url: str, settings: dict[str, str] | None = None) -> None:
        """Make a part known to `status` and the other commands."""
        self._parts[name] = Part(url, settings or {})
        self.home.save_parts(self._parts)

    def start(self, *group: Child) -> None:
        """Start children side by side and wait until all are ready. Groups stop in reverse order."""
        self._groups.append(list(group))
        for child in group:
            self._watches[child] = _Watch(time.monotonic())
            self._launch(child)
        deadline = time.monotonic() + START_SECONDS
        waiting = list(group)
        while waiting := [child for child in waiting if not child.is_ready()]:
            for child in waiting:
                if self._watches[child].failures >= START_FAILURES or time.monotonic() > deadline:
                    raise Problem(f"{child.name} did not start: its log is {child.log.path}.")
            self._tend()

    def watch(self) -> NoReturn:
        while True:
            self._tend()

    def stop(self) -> None:
        for group in reversed(self._groups):
            for child in group:
                child.ask_to_stop()
            deadline = time.monotonic() + STOP_SECONDS
            for child in group:
                child.wait_or_kill(deadline)
        self.held.close()
        self.home.forget_parts()

    def _tend(self) -> None:
        time.sleep(0.1)
        for child, watch in self._watches.items():
            if watch.restart_at is None:
                if (status := child.exit_status()) is not None:
                    self._plan_restart(child, watch, status)
            elif time.monotonic() >= watch.restart_at:
                watch.since, watch.restart_at = time.monotonic(), None
                self._launch(child)

    def _plan_restart(self, child: Child, watch: _Watch, status: int) -> None:
        if status == os.EX_CONFIG:
            raise Problem(child.last_words())
        if time.monotonic() - watch.since > STEADY_SECONDS:
            watch.failures = 0
        pause = min(FIRST_PAUSE * 2 ** min(watch.failures, 10), LONGEST_PAUSE)
        watch.failures += 1
        watch.restart_at = time.monotonic() + pause
        self._note("warning", "child.ended", child=child.name, status=status, restartIn=pause)
        how = f"signal {-status}" if status < 0 else f"status {status}"
        # The terminal may be gone, and that is no reason to stop serving.
        with suppress(OSError):
            print(f"{child.name} ended with {how}; starting it again in {pause:g} s.", file=sys.stderr)

    def _launch(self, child: Child) -> None:
        child.start()
        self._parts[child.name] = replace(self._parts[child.name], pid=child.pid, started=child.started)
        self._note("info", "child.started", child=child.name, pid=child.pid)
        # Nor is a full disk.
        with suppress(OSError):
            self.home.save_parts(self._parts)

    def _note(self, level: str, event: str, **fields: object) -> None:
        record = {"time": datetime.now(UTC).isoformat(), "level": level, "event": event, **fields}
        self._log.write(json.dumps(record).encode() + b"\n")


@contextmanager
def supervising(home: Home) -> Iterator[Supervisor]:
    """Claim a home. Inside, a request to stop raises KeyboardInterrupt; on the way out, all children end."""
    with home.claimed():
        _end_orphans(home)
        supervisor = Supervisor(home)
        interrupt_on_stop_signals()
        try:
            yield supervisor
        finally:
            _let_stop_finish()
            supervisor.stop()


def interrupt_on_stop_signals() -> None:
    def interrupt(*_: object) -> None:
        _let_stop_finish()
        raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, interrupt)


def _let_stop_finish() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)


def _end_orphans(home: Home) -> None:
    """End what a killed `up` left running. We hold the home's lock, so none of it has an owner."""
    parts = home.parts().values()
    for number, seconds in [(signal.SIGINT, 10), (signal.SIGKILL, 5)]:
        for part in parts:
            if orphan := living(part.pid, part.started):
                with suppress(psutil.Error):
                    orphan.send_signal(number)
        deadline = time.monotonic() + seconds
        while any(living(part.pid, part.started) for part in parts) and time.monotonic() < deadline:
            time.sleep(0.05)
    home.forget_parts()
