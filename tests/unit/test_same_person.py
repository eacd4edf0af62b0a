import pytest

from shoplore_gateway.dashboard.same_person import fuller_names


@pytest.mark.parametrize(
    ("names", "same"),
    [
        (["T. Becker", "TOM BECKER", "Tom Becker"], {"TOM BECKER": "Tom Becker", "T. Becker": "Tom Becker"}),
        (["Jose", "José María Ruiz", "José Ruiz"], dict.fromkeys(["Jose", "José Ruiz"], "José María Ruiz")),
        (["Tom", "Tom Becker", "Tom Ellis", "Ellis"], {"Ellis": "Tom Ellis"}),
        (["Tom Becker", "Anna Becker", "Tomas"], {}),
    ],
)
def test_a_name_is_proposed_as_the_only_fuller_one_that_it_fits(names, same):
    assert fuller_names(names, []) == same
