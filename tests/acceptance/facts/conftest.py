import pytest

from tests.harness.callers import sign_up


@pytest.fixture(scope="module")
def person(stack):
    return sign_up(stack.url)


@pytest.fixture
def owner(person):
    """The owner of a new business with facts on."""
    return person.new_business(facts=True)


@pytest.fixture
def agent(owner):
    return owner.agent()
