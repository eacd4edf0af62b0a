import pytest

from tests.harness.callers import sign_up


@pytest.fixture
def owner(stack):
    """The owner of a new business, with facts off."""
    return sign_up(stack.url).new_business()
