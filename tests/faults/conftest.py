import pytest

from tests.faults.outages import wait_for_recovery
from tests.harness.callers import sign_up
from tests.harness.stack import Stack


@pytest.fixture(scope="session")
def _breakable():
    with Stack({"RATE_LIMIT": 60_000}) as running:
        yield running


@pytest.fixture
def victim(_breakable):
    """A stack with servers of its own. Tests share it, so each finds it as the last outage left it."""
    wait_for_recovery(_breakable)
    return _breakable


@pytest.fixture
def owner(victim):
    return sign_up(victim.url).new_business(facts=True)
