import pytest

from tests.harness.callers import sign_up
from tests.harness.connecting import usual_app


@pytest.fixture(scope="module")
def person(stack):
    return sign_up(stack.url)


@pytest.fixture
def owner(person):
    return person.new_business(facts=True)


@pytest.fixture
def ai(owner):
    return owner.key(facts=True)


@pytest.fixture
def app(stack):
    return usual_app(stack.url)
