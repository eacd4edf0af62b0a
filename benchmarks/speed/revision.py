"""An earlier revision of Shoplore, run beside today's code and on today's packages."""

import compileall
import os
import pickle
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.speed import seeding
from tests.harness.callers import Caller
from tests.harness.stack import Stack

LAST_RELEASE = "1364b97"
_REPOSITORY = Path(__file__).parents[2]
# Seeding writes straight to the store, whose tables differ by revision. So each revision's own code does it.
_SEED = """
import pickle, sys, types
from benchmarks.speed import seeding
url, environment, facts = pickle.load(sys.stdin.buffer)
stack = types.SimpleNamespace(url=url, service_env=lambda service: environment)
shop = seeding.shop(stack, facts)
pickle.dump([vars(shop.owner), vars(shop.key)], sys.stdout.buffer)
"""


class Revision:
    def __init__(self, name: str) -> None:
        self.name = name
        self._folder = Path()
        self._import_path: dict[str, str] = {}

    @contextmanager
    def checked_out(self) -> Iterator[None]:
        """In a temporary folder. Raises LookupError if git does not know the revision."""
        archive = subprocess.run(["git", "archive", self.name], cwd=_REPOSITORY, capture_output=True)
        if archive.returncode:
            raise LookupError(f"git cannot check out {self.name}: {archive.stderr.decode().strip()}")
        with tempfile.TemporaryDirectory(prefix="shoplore-revision-") as folder:
            self._folder = Path(folder)
            subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
            project = tomllib.loads((self._folder / "pyproject.toml").read_text())
            wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
            packages = [self._folder / package for package in wheel["packages"]]
            for package in packages:
                # The process that reads a file saves no bytecode, and would compile the readers each time.
                compileall.compile_dir(package, quiet=1)
            self._import_path = {"PYTHONPATH": os.pathsep.join(str(each.parent) for each in packages)}
            yield

    def stack(self) -> Stack:
        stack = Stack(seeding.SETTINGS)
        stack.env |= self._import_path
        return stack

    def shop(self, stack: Stack, facts: int) -> seeding.Shop:
        seeded = subprocess.run(
            [sys.executable, "-c", _SEED],
            input=pickle.dumps((stack.url, stack.service_env("fact-memory"), facts)),
            stdout=subprocess.PIPE,
            cwd=self._folder,
            env=os.environ | self._import_path,
            check=True,
        )
        return seeding.Shop(*(Caller(**each) for each in pickle.loads(seeded.stdout)))
