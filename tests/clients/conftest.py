import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.harness.stack import TIMEOUT

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


@pytest.fixture
def owner(person):
    return person.new_business(facts=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("client")


@pytest.fixture(scope="module")
def run(stack, folder):
    """Runs a command in the client's folder, and returns what it printed."""

    def run_command(*command, **variables):
        env = os.environ | {"SHOPLORE_URL": stack.url, "NO_PROXY": "127.0.0.1"} | variables
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=TIMEOUT)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run_command


@pytest.fixture(scope="session")
def manual_example():
    """`manual_example("python")` gives the manual's code, and the lines that its comments say it prints."""

    def read(language):
        [code] = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)
        printed = re.findall(r" (?:#|//) (.+)", code)
        assert printed
        return code, printed

    return read
